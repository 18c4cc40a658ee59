"""Serves the page on loopback, with no Airflow and no login."""

import errno
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.middleware.trustedhost import TrustedHostMiddleware

from ..errors import FieldlineError
from ..project import Project
from .app import create_app

DEFAULT_PORT = 8765
_HOST = "127.0.0.1"


@contextmanager
def serving(project: Project, port: int | None = None) -> Iterator[str]:
    """Yields the page's address. Without a port it takes the default one, or any free one if that is taken."""
    store = project.store
    # A site on the internet can point a name of its own at loopback, but its requests then carry that name.
    app = TrustedHostMiddleware(create_app(lambda: store), allowed_hosts=[_HOST, "localhost"])
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=2))
    with _listening(port) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            yield f"http://{_HOST}:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()


def _listening(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((_HOST, DEFAULT_PORT if port is None else port))
    except (OSError, OverflowError) as error:
        if port is None and getattr(error, "errno", None) == errno.EADDRINUSE:
            return _listening(0)
        raise FieldlineError(f"Cannot listen on port {port}: {error}. Choose another with --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else each small answer waits 40 ms
    return listener
