"""The page and its API as one application, for Airflow's API server and for `fieldline serve`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import FileResponse
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..errors import FieldlineError
from ..impact.resolve import SHOWN_CANDIDATES, UnresolvedNameError
from ..store import Store
from . import answers, api

_STATIC = Path(__file__).parent / "static"
_FILES = {path.relative_to(_STATIC).as_posix(): path for path in _STATIC.rglob("*.*")}

# In Airflow the page could read the login token. Should outside text ever become markup, none of it would run.
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'self'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "private, no-cache",
}


def create_app(open_store: Callable[[], Store], guards: Sequence[Callable[..., Any]] = ()) -> FastAPI:
    """Every route runs the guards first, the page's own files too: a mounted folder would skip them."""
    app = FastAPI(openapi_url=None, dependencies=[Depends(guard) for guard in guards])
    app.state.open_store = open_store
    app.include_router(api.router)
    app.add_api_route("/", _page)
    app.add_api_route("/static/{name:path}", _file)
    app.add_exception_handler(FieldlineError, _explain)
    app.add_middleware(_with_headers)
    return app


def _page() -> Response:
    return _file("index.html")


def _file(name: str) -> Response:
    if name not in _FILES:
        raise HTTPException(404)
    return FileResponse(_FILES[name])


def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, UnresolvedNameError):
        candidates = list(map(answers.match, error.candidates[:SHOWN_CANDIDATES]))
        return api.json_response({"detail": error.reason, "candidates": candidates}, 404)
    return api.json_response({"detail": str(error)}, 503)


def _with_headers(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await app(scope, receive, send_with_headers)

    return guarded
