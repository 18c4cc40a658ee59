"""A place in a list of tokens, for reading what sqlglot does not."""

from collections.abc import Container

from sqlglot import ParseError, exp
from sqlglot.tokenizer_core import Token, TokenType

from ..engines import Engine
from .grammar import STRINGS, Grammar, main_grammar, word

_OPENING = (TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE)
_CLOSING = (TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE)
_ANGLED = frozenset({"ARRAY", "MAP", "STRUCT", "UNIONTYPE"})


class NoMatchError(Exception):
    """The tokens are not of the expected form."""


class Cursor:
    def __init__(self, tokens: list[Token], sql: str, engine: Engine, grammar: Grammar | None = None) -> None:
        self.tokens = tokens
        self.sql = sql
        self.engine = engine
        self.grammar = grammar or main_grammar(engine)
        self.index = 0

    def over(self, tokens: list[Token]) -> "Cursor":
        return Cursor(tokens, self.sql, self.engine, self.grammar)

    def made(self, text: str) -> list[Token]:
        """New tokens, which count as standing where these begin."""
        near = self.tokens[0]
        tokens, complete = self.grammar.tokenize(text)
        if not complete:
            raise NoMatchError
        return [Token(token.token_type, token.text, near.line, near.col, near.start, near.end) for token in tokens]

    def joined(self, *parts: str | list[Token]) -> list[Token]:
        """New words and old tokens in a row."""
        return [token for part in parts for token in (self.made(part) if isinstance(part, str) else part)]

    @property
    def done(self) -> bool:
        return self.index >= len(self.tokens)

    def peek(self, ahead: int = 0) -> str:
        index = self.index + ahead
        return word(self.tokens[index]) if 0 <= index < len(self.tokens) else ""

    def take(self) -> Token:
        if self.done:
            raise NoMatchError
        self.index += 1
        return self.tokens[self.index - 1]

    def accept(self, *phrases: str) -> str:
        """Steps over the first of these phrases that comes next. One token may hold several words."""
        for phrase in phrases:
            rest, ahead = f"{phrase} ", 0
            while rest and rest.startswith(following := f"{self.peek(ahead)} "):
                rest, ahead = rest[len(following) :], ahead + 1
            if not rest:
                self.index += ahead
                return phrase
        return ""

    def expect(self, *phrases: str) -> str:
        if found := self.accept(*phrases):
            return found
        raise NoMatchError

    def skip(self, *phrases: str) -> None:
        while self.accept(*phrases):
            pass

    def until(self, words: Container[str]) -> list[Token]:
        """The tokens before the next of these words outside brackets and CASE, or before a closing bracket or `;`."""
        start, depth, cases = self.index, 0, 0
        while not self.done:
            token = self.tokens[self.index]
            kind = token.token_type
            if kind is TokenType.SEMICOLON:
                break
            if not depth and (kind in _CLOSING or (not cases and word(token) in words and self.peek(-1) != ".")):
                break
            depth += (kind in _OPENING) - (kind in _CLOSING)
            cases += (kind is TokenType.CASE) - (cases > 0 and kind is TokenType.END)
            self.index += 1
        return self.tokens[start : self.index]

    def rest(self) -> list[Token]:
        start, self.index = self.index, len(self.tokens)
        return self.tokens[start:]

    def group(self) -> list[Token]:
        """What is inside the parentheses that come next."""
        self.expect("(")
        inside = self.until(())
        self.expect(")")
        return inside

    def items(self) -> list["Cursor"]:
        """The rest, split at commas."""
        items = [self.until((",",))]
        while self.accept(","):
            words = [word(token) for token in items[-1]]
            is_in_type = not _ANGLED.isdisjoint(words) and words.count("<") > "".join(words).count(">")
            if is_in_type:  # MAP<STRING, INT>
                items[-1] += [self.tokens[self.index - 1], *self.until((",",))]
            else:
                items.append(self.until((",",)))
        return [self.over(item) for item in items if item]

    def string(self) -> str:
        if self.done or self.tokens[self.index].token_type not in STRINGS:
            raise NoMatchError
        return self.take().text

    def name(self) -> list[Token]:
        """A dotted name: tokens that touch, or that dots join."""
        start = self.index
        previous = self.take()
        while not self.done and self.peek() not in ("(", ")", ",", ";", "=", ":="):
            token = self.tokens[self.index]
            if token.start != previous.end + 1 and TokenType.DOT not in (token.token_type, previous.token_type):
                break
            previous = self.take()
        if word(previous) == "IDENTIFIER":
            self.optional_group()
        return self.tokens[start : self.index]

    def table(self) -> exp.Expr:
        return self._as_table(self.name(), self.sql)

    def table_named(self, text: str) -> exp.Expr:
        return self._as_table(self.grammar.tokenize(text)[0], text)

    def _as_table(self, name: list[Token], sql: str) -> exp.Expr:
        try:
            table = self.grammar.parse_table(name, sql)
        except ParseError as error:
            raise NoMatchError from error
        if not isinstance(table, exp.Table):
            raise NoMatchError
        return table

    def optional_group(self) -> list[Token]:
        """The parentheses that come next and what is inside, if any do."""
        start = self.index
        if self.peek() == "(":
            self.group()
        return self.tokens[start : self.index]

    def text(self, tokens: list[Token]) -> str:
        return self.sql[tokens[0].start : tokens[-1].end + 1] if tokens else ""
