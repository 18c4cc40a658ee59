"""Runs beside DataHub's SDK. Reads proposals from standard input, and fails on any that it would not write."""

import json
import sys

from datahub.emitter import mce_builder
from datahub.emitter.aspect import ASPECT_MAP
from datahub.emitter.serialization_helper import post_json_transform, pre_json_transform
from datahub.metadata import schema_classes
from datahub.metadata.urns import DatasetUrn, SchemaFieldUrn, Urn
from datahub.specific.dataset import DatasetPatchBuilder


def is_within(given, kept):
    """The SDK adds defaults, and silently drops a misspelled field."""
    if isinstance(given, dict):
        return all(key in kept and is_within(value, kept[key]) for key, value in given.items())
    if isinstance(given, list):
        return len(given) == len(kept) and all(map(is_within, given, kept))
    return given == kept


def check_urns(value):
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            check_urns(inner)
    elif isinstance(value, str) and value.startswith("urn:"):
        urn = Urn.from_string(value)
        assert str(urn) == value, value
        if isinstance(urn, DatasetUrn):
            assert mce_builder.make_dataset_urn(urn.platform, urn.name, urn.env) == value
        if isinstance(urn, SchemaFieldUrn):
            check_urns(urn.parent)
            assert mce_builder.make_schema_field_urn(urn.parent, urn.field_path) == value


def patch_by_the_sdk(urn, operations):
    builder = DatasetPatchBuilder(urn)
    for operation in operations:
        kind, *steps = (step.replace("~1", "/").replace("~0", "~") for step in operation["path"].split("/")[1:])
        check_urns(steps)
        if kind == "upstreams" and operation["op"] == "add":
            builder.add_upstream_lineage(schema_classes.UpstreamClass.from_obj(operation["value"]))
        elif kind == "upstreams":
            builder.remove_upstream_lineage(steps[0])
        else:
            lineage = schema_classes.FineGrainedLineageClass("FIELD_SET", "FIELD", [steps[3]], [steps[1]], steps[0])
            getattr(builder, f"{operation['op']}_fine_grained_lineage")(lineage)
    return builder.build()[0].aspect


proposals = json.load(sys.stdin)
for proposal in proposals:
    urn, name, value = proposal["entityUrn"], proposal["aspectName"], json.loads(proposal["aspect"]["value"])
    check_urns([urn, value])
    assert Urn.from_string(urn).entity_type == proposal["entityType"], proposal
    assert name in schema_classes.KEY_ASPECTS[proposal["entityType"]].ASPECT_INFO["entityAspects"], proposal
    if proposal["changeType"] == "PATCH":
        theirs = patch_by_the_sdk(urn, value)
        assert (value, proposal["aspect"]["contentType"]) == (json.loads(theirs.value), theirs.contentType), proposal
    else:
        aspect = ASPECT_MAP[name].from_obj(post_json_transform(value))
        assert aspect.validate() and is_within(value, pre_json_transform(aspect.to_obj())), proposal
print(len(proposals))
