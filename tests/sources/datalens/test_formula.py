import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fieldline.sources.datalens.formula import MAX_LENGTH, FormulaError, read_formula, tokens

CASES = {
    "[a]": "a:identity",
    "(([a])) -- [b]": "a:identity",
    "-[a]": "a:transformation",
    "[a] + /* [b] */ 1": "a:transformation",
    "": "",
    "'[a]' + \"[b]\"": "",
    'GEOPOINT("[" + [a] + "]")': "a:transformation",
    r"'it\'s [b]' + [a]": "a:transformation",
    r"[a] + 'C:\'": "a:transformation",
    "[it's] + [--x] + [Сумма]": "it's:transformation --x:transformation Сумма:transformation",
    "[a]\xa0>\r\n#2020-01-31# OR [b] < ##2020-01-31T10:00:00##": "a:transformation b:transformation",
    "sum([a]) / COUNTD([b])": "a:aggregation b:aggregation",
    "SUM_IF([a], [b] > 1) + COUNT_IF([c])": "a:aggregation b:conditional c:conditional",
    "IF [a] THEN [b] ELSEIF [c] THEN 1 ELSE [d] END": "a:conditional b:transformation c:conditional d:transformation",
    "if ([a] - 1) / [b] < 0 then [c] end": "a:conditional b:conditional c:transformation",
    "IF (MAX([a], 1) > 0) THEN [b] END": "a:conditional b:transformation",
    "IF([a], [b], [c], 1, [d])": "a:conditional b:transformation c:conditional d:transformation",
    "IIF([a], [b], 0)": "a:conditional b:transformation",
    "CASE [a] WHEN [b] THEN [c] ELSE [d] END": "a:conditional b:conditional c:transformation d:transformation",
    "CASE([a], [b], [c], [d])": "a:conditional b:conditional c:transformation d:transformation",
    "SUM(IF [a] IN (1, 2) THEN [b] END)": "a:conditional b:aggregation",
    "RSUM([a] AMONG [b], [c] ORDER  BY [d] DESC)": "a:aggregation b:window c:window d:window",
    "SUM([a] TOTAL) + AVG([b] FIXED) + AVG(1 INCLUDE YEAR([c]))": "a:aggregation b:aggregation c:window",
    "SUM([a] WITHIN [b] BEFORE FILTER BY [c], [d]) + [e]": "a:aggregation b:window e:transformation",
    "AGO([a], [b], 'year' IGNORE DIMENSIONS [c])": "a:transformation b:window c:window",
    "RANK([a])": "a:window",
    "NOT [a] BETWEEN 1e3 AND .5 AND [b] IS NOT NULL": "a:transformation b:transformation",
}

names = st.text(st.characters(exclude_characters="[]{}", exclude_categories=["Cs"]), min_size=1, max_size=8)
noise = st.text("[]{}()#-,\n SECRET", max_size=10).map("{}SECRET".format)
gaps = st.sampled_from([" ", "\r\n", "\xa0"]) | noise.map("/*{}*/".format) | st.just(" -- [SECRET] '\n")
leaves = st.one_of(
    names.map(lambda name: (f"[{name}]", {name})),
    noise.map(lambda text: (f"'{text}\\'\"'", set())),
    noise.map(lambda text: (f'"\'{text}"', set())),
    st.sampled_from(["7777", "7777.5e-3", "#7777-01-01#", "NULL"]).map(lambda text: (text, set())),
)
FORMS = [
    "{}_+_{}",
    "F(_{},_{})",
    "IF_({})_THEN_{}_END",
    "IF({},{},_1)",
    "SUM({}_WITHIN_{})",
    "CASE_{}_WHEN_1_THEN_{}_END",
]


def joined(form, gap, left, right):
    return form.replace("_", "{2}").replace("{}", "{0}", 1).replace("{}", "{1}").format(left[0], right[0], gap), (
        left[1] | right[1]
    )


formulas = st.recursive(leaves, lambda inner: st.builds(joined, st.sampled_from(FORMS), gaps, inner, inner))


@pytest.mark.parametrize(("text", "expected"), CASES.items())
def test_references_and_their_kinds(text, expected):
    formula = read_formula(text)
    assert (" ".join(f"{name}:{kind}" for name, kind in formula.references), formula.fault) == (expected, "")


@pytest.mark.parametrize(
    "text", ["'secret", "[a] /* secret", "[a", "[]", "SUM([a]", "[a])", "IF [a] THEN 1", "(1 END)", "secret", "[a], 1"]
)
def test_a_broken_formula_gives_a_fault_and_nothing_else(text):
    formula = read_formula(text)
    assert formula.fault
    assert "secret" not in formula.fault
    assert (formula.text, formula.references) == ("", ())


def test_depth_is_no_limit_but_length_is():
    assert read_formula("ABS(" * 50_000 + "[a]" + ")" * 50_000).references == (("a", "transformation"),)
    assert "longer than" in read_formula(" " * (MAX_LENGTH + 1)).fault


@given(formulas)
def test_exactly_the_fields_outside_strings_and_comments_are_found(generated):
    text, fields = generated
    formula = read_formula(text)
    assert ({name for name, _ in formula.references}, formula.fault) == (fields, "")


@given(formulas)
def test_redaction_keeps_the_lineage_and_no_literal(generated):
    formula = read_formula(generated[0])
    readable = re.sub(r"(\[[^\]]*\])|\?", lambda match: match[1] or "0", formula.text)
    assert read_formula(readable) == formula
    outside_fields = "".join(text for kind, text in tokens(readable) if kind != "field")
    assert "SECRET" not in outside_fields
    assert "7777" not in outside_fields


@given(st.lists(st.sampled_from([*"[]'\"\\(),#-/* \n1a", "IF ", " END", "[a]", "SUM("]) | st.text(max_size=2)))
def test_any_text_is_split_without_loss_or_refused(pieces):
    text = "".join(pieces)
    formula = read_formula(text)
    try:
        assert "".join(token.text for token in tokens(text)) == text
    except FormulaError:
        assert formula.fault
