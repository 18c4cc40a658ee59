"""Puts the page into Airflow's navigation. Every Airflow process imports this, so the rest waits for a request."""

import asyncio
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from airflow.plugins_manager import AirflowPlugin

from ..tasks import preloading

if TYPE_CHECKING:
    from fastapi import FastAPI


def _icon(colour: str) -> str:
    return "data:image/svg+xml," + quote(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke="{colour}" stroke-width="2">'
        '<circle cx="4" cy="12" r="2.5"/><circle cx="20" cy="5" r="2.5"/><circle cx="20" cy="19" r="2.5"/>'
        '<path d="M6.5 12c6 0 5-7 11-7M6.5 12c6 0 5 7 11 7"/></svg>'
    )


@cache
def _application() -> "FastAPI":
    from airflow.api_fastapi.auth.managers.models.resource_details import AccessView
    from airflow.api_fastapi.core_api.security import requires_access_asset, requires_access_view

    from ..project import Project
    from .app import create_app

    # Airflow leaves a plugin's routes public. Lineage is about datasets, so it is for those who may read assets.
    guards = [requires_access_view(AccessView.WEBSITE), requires_access_asset("GET")]
    return create_app(cache(lambda: Project.in_airflow(patience=30).store), guards)


class _OnFirstRequest:
    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        application = await asyncio.to_thread(_application)  # the imports must not hold up Airflow's own requests
        await application(scope, receive, send)


class FieldlinePlugin(AirflowPlugin):
    name = "fieldline"
    listeners = [preloading]
    fastapi_apps = [{"name": "Fieldline", "app": _OnFirstRequest(), "url_prefix": "/fieldline"}]
    external_views = [
        {
            "name": "Fieldline",
            "href": "fieldline/",  # relative, so that it holds under a base URL with a path
            "destination": "nav",
            "url_route": "fieldline",
            "nav_top_level": True,
            "icon": _icon("#27272a"),
            "icon_dark_mode": _icon("#e4e4e7"),
        }
    ]
