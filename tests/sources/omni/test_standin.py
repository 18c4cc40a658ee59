"""The stand-in answers as Omni's own specification says, and the source asks only for what it offers."""

import json
import re
from urllib.parse import parse_qsl

import httpx
from jsonschema import Draft202012Validator

from fieldline.demo.omni_standin import tile
from tests.support.needs import shared


def test_requests_and_answers_follow_the_specification(site):
    specification = json.loads(shared("data/omni/openapi.json").read_text())
    site.add("--- old/t.view\n# Reference this view as old__t\nschema: old")
    site.omni.offloaded, site.omni.classic = {"old"}, {"d2"}
    site.omni.topics = {
        "Shop": {"sales": {"name": "sales", "base_view_name": "orders", "relationships": [], "views": []}}
    }
    site.dashboard(tile("T", ["old__t.id"]), folder="a/b", schedules=["0 9 * * ? *"], labels=["Verified"])
    site.dashboard(tile("T", ["orders.id"]), identifier="d2")
    site.omni.fail(r"/d2/export|/v1/documents/d2\?", 404, times=2)
    site.sync(page_size=1)

    checked = set()
    for line in {*site.omni.calls("/v1/|/unstable/")}:
        path, _, query = line.partition("?")
        (route,) = (known for known in specification["paths"] if re.fullmatch(re.sub(r"{\w+}", "[^/]+", known), path))
        operation = specification["paths"][route]["get"]
        offered = {parameter["name"]: parameter["schema"] for parameter in operation.get("parameters", [])}
        assert all(value in offered[name].get("enum", [value]) for name, value in parse_qsl(query)), line
        answer = httpx.get(site.url + line, headers={"Authorization": f"Bearer {site.omni.api_key}"})
        schema = operation["responses"]["200"]["content"]["application/json"]["schema"]
        validator = Draft202012Validator(
            {**schema, "components": specification["components"]}, format_checker=Draft202012Validator.FORMAT_CHECKER
        )
        validator.validate(answer.json())
        checked.add(route)
    assert len(checked) == 11
