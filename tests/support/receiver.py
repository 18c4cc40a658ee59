"""A strict OpenLineage receiver. It refuses what Marquez refuses, and also what Marquez takes but loses or garbles."""

import functools
import json
import os
import re
import uuid
from collections import defaultdict
from datetime import datetime

from jsonschema import Draft202012Validator
from referencing import Registry, Resource

from .needs import SHARED, shared

END_STATES = {"COMPLETE", "FAIL", "ABORT"}
SIZE_BUDGET = 1_000_000
BI_SCHEMES = ("omni://", "datalens://")
REQUIRED_IN_FACET = {
    "jobType": ("processingType", "integration", "jobType"),
    "dataSource": ("name",),
    "symlinks": ("identifiers",),
    "documentation": ("description",),
    "sql": ("query",),
}


class RefusedError(AssertionError):
    pass


def require(condition, reason):
    if not condition:
        raise RefusedError(reason)


@functools.cache
def spec_validator(file_name, definition):
    """None for a facet that the spec does not define, or where the spec is not at hand."""
    if not (SHARED / "data/openlineage").exists() and not os.environ.get("CI"):
        return None
    files = {path.name: json.loads(path.read_text()) for path in shared("data/openlineage").rglob("*.json")}
    if file_name not in files:
        return None
    registry = Registry().with_resources((body["$id"], Resource.from_contents(body)) for body in files.values())
    target = {"$ref": f"{files[file_name]['$id']}#/$defs/{definition}"}
    return Draft202012Validator(target, registry=registry.crawl(), format_checker=Draft202012Validator.FORMAT_CHECKER)


def check_against_spec(value, schema_url):
    address, _, pointer = schema_url.partition("#")
    validator = pointer and spec_validator(address.rpartition("/")[2], pointer.rpartition("/")[2])
    error = validator and next(validator.iter_errors(value), None)
    require(not error, error and f"{schema_url} at {error.json_path}: {error.message[:300]}")


def key(named):
    return named["namespace"], named["name"]


def schema_fields(dataset):
    return dataset.get("facets", {}).get("schema", {}).get("fields", [])


def column_edges(output):
    """As `((namespace, name, field), (namespace, name, field))`: the edges that Marquez would draw."""
    fields = output.get("facets", {}).get("columnLineage", {}).get("fields", {})
    return {
        ((*key(source), source["field"]), (*key(output), name))
        for name, lineage in fields.items()
        for source in lineage["inputFields"]
    }


class Receiver:
    def __init__(self):
        self.events = []
        self.warnings = []
        self.latest = {}  # by job name: its last end event
        self.edges = set()  # every column edge ever sent, since no event removes one
        self.dropped = set()
        self._seen = set()
        self._runs = {}
        self._types = {}
        self._spellings = {}
        self._documented = set()

    def jobs(self):
        """The last event of each derivation that was sent as a job."""
        return {
            name: event
            for name, event in self.latest.items()
            if event["job"].get("facets", {}).get("jobType", {}).get("integration") == "FIELDLINE"
        }

    def of_job(self, name):
        return [event for event in self.events if event.get("job", {}).get("name") == name]

    def downstream(self, column):
        reached, frontier = set(), {column}
        while frontier:
            frontier = {target for source, target in self.edges if source in frontier} - reached
            reached |= frontier
        return reached

    def receive(self, event):
        text = json.dumps(event, sort_keys=True)
        if text in self._seen:  # a repeated delivery changes nothing
            return
        kind = event.get("schemaURL", "").rpartition("/")[2]
        require(kind in ("RunEvent", "DatasetEvent", "JobEvent"), f"unknown event kind {kind!r}")
        check_against_spec(event, event["schemaURL"])
        require(datetime.fromisoformat(event["eventTime"]).tzinfo, "eventTime has no offset")
        require(event.get("producer"), "no producer")
        require(not re.search(r"(?<!\\)(\\\\)*\\u0000", text), "a NUL character")
        self._warn_if(len(text) > SIZE_BUDGET, "an event above the size budget")
        inputs, outputs = event.get("inputs", []), event.get("outputs", [])
        mentioned = [*inputs, *outputs, *filter(None, [event.get("dataset")])]
        for holder in [event.get("run", {}), event.get("job", {}), *mentioned]:
            self._check_facets(holder)
        for dataset in mentioned:
            self._check_dataset(dataset)
            written = kind == "RunEvent" and any(dataset is output for output in outputs)
            require(written or "columnLineage" not in dataset.get("facets", {}), "column lineage off a run's output")
        if "job" in event:
            self._check_name(*key(event["job"]), ours=True)
        if kind == "RunEvent":
            self._receive_run(event, inputs, outputs)
        self._seen.add(text)
        self.events.append(event)

    def _warn_if(self, condition, warning):
        if condition:
            self.warnings.append(warning)

    def _check_facets(self, holder):
        for section in ("facets", "inputFacets", "outputFacets"):
            for name, facet in holder.get(section, {}).items():
                require(len(name) <= 255, "a facet key is too long")
                require(facet.get("_producer") and facet.get("_schemaURL"), f"facet {name} lacks its header")
                check_against_spec(facet, facet["_schemaURL"])
                require(all(part in facet for part in REQUIRED_IN_FACET.get(name, ())), f"facet {name} is incomplete")
                require(name != "sourceCodeLocation" or len(facet["url"]) <= 255, "a source URL is too long")

    def _check_name(self, namespace, name, *, ours, forbidden="#"):
        """Warehouse names must stay as they are, so they only draw a warning."""
        require(re.fullmatch(r"[A-Za-z0-9_.:/@+-]{1,255}", namespace), f"illegal namespace {namespace!r}")
        require(name.strip() and len(name) <= 255, f"a blank or overlong name in {namespace}")
        unreachable = re.match(r"[0-9]|//", name) or set(forbidden) & set(name)
        require(not (ours and unreachable), f"Marquez cannot address {name!r}")
        self._warn_if(unreachable, f"Marquez cannot address {name!r}")

    def _check_dataset(self, dataset):
        (namespace, name), facets = key(dataset), dataset.get("facets", {})
        ours = namespace.startswith(BI_SCHEMES)
        self._check_name(namespace, name, ours=ours, forbidden="#:")
        other_spelling = self._spellings.setdefault((namespace.lower(), name.lower()), (namespace, name))
        require(not ours or other_spelling == (namespace, name), f"{name} and {other_spelling} differ only by case")
        self._warn_if(other_spelling != (namespace, name), f"{name} and {other_spelling} differ only by case")
        fields = schema_fields(dataset)
        require(len({field["name"] for field in fields}) == len(fields), f"a field of {name} repeats")
        for field in fields:
            self._check_name(namespace, field["name"], ours=ours)
            require(field.get("type"), f"{name}.{field['name']} has no type")
            before = self._types.get((namespace, name, field["name"]), field["type"])
            require(before == field["type"] or before.lower() != field["type"].lower(), f"{name}: a type is respelled")
            self._warn_if(before != field["type"], f"{name}.{field['name']} has a new type")
            self._types[namespace, name, field["name"]] = field["type"]
        for link in facets.get("symlinks", {}).get("identifiers", []):
            self._check_name(*key(link), ours=False)
            self._warn_if(key(link) in self._spellings.values(), f"{name} links to a dataset that exists")
        self._warn_if(
            key(dataset) in self._documented and "documentation" not in facets, f"{name} loses its description"
        )
        if "documentation" in facets:
            self._documented.add(key(dataset))
        if facets.get("lifecycleStateChange", {}).get("lifecycleStateChange") == "DROP":
            self.dropped.add(key(dataset))
        elif key(dataset) in self.dropped:
            self.dropped.remove(key(dataset))
            self.warnings.append(f"{name} is mentioned after its drop")

    def _receive_run(self, event, inputs, outputs):
        run_id, job, state = event["run"]["runId"], key(event["job"]), event.get("eventType")
        require(str(uuid.UUID(run_id)) == run_id.lower(), "the run id is no UUID")
        run = self._runs.get(run_id) or {"job": job, "ended": False, "inputs": defaultdict(set)}
        require(run["job"] == job, f"run {run_id} belongs to two jobs")
        require(not run["ended"], f"an event of {job[1]} comes after the end of its run")
        self._check_parent(event, job)
        for dataset in inputs:
            run["inputs"][key(dataset)] |= {field["name"] for field in schema_fields(dataset)}
        for output in outputs:
            self._check_output(output, run["inputs"], state)
        self._runs[run_id] = run | {"ended": state in END_STATES}
        self._compare_with_last(event, inputs, outputs)
        self.edges.update(*map(column_edges, outputs))
        if state in END_STATES:
            self.latest[job[1]] = event

    def _check_parent(self, event, job):
        if parent := event["run"].get("facets", {}).get("parent"):
            self._check_name(*key(parent["job"]), ours=True)
            known = self._runs.get(parent["run"]["runId"])
            of_a_dag = event["job"].get("facets", {}).get("jobType", {}).get("jobType") == "TASK"
            require(of_a_dag or known, f"the parent of {job[1]} was never seen")  # `dag.test()` sends no START
            require(not known or known["job"] == key(parent["job"]), f"the parent of {job[1]} is another job's run")
            require(job[1].startswith(parent["job"]["name"] + "."), f"{job[1]} is not named after its parent")

    def _check_output(self, output, inputs, state):
        name, facets = output["name"], output.get("facets", {})
        self._warn_if("schema" not in facets, f"the output {name} has no schema")
        self._warn_if(
            "dataQualityAssertions" in facets | output.get("outputFacets", {}), f"assertions on output {name}"
        )
        lineage = facets.get("columnLineage")
        if lineage is None:
            return
        require(state not in ("FAIL", "ABORT"), f"a failed run claims column lineage for {name}")
        own = {field["name"] for field in schema_fields(output)}
        require(lineage["fields"].keys() <= own, f"{name} lacks the columns {lineage['fields'].keys() - own}")
        require(all(len(to.get("transformationType", "")) <= 255 for to in lineage["fields"].values()), "a long type")
        sources = [source for to in lineage["fields"].values() for source in to["inputFields"]]
        for source in [*sources, *lineage.get("dataset", [])]:
            require(source["field"] in inputs.get(key(source), ()), f"{name}: {source} is not among the run's inputs")

    def _compare_with_last(self, event, inputs, outputs):
        name = event["job"]["name"]
        if len(outputs) > 1:
            feeding = [{source[:2] for source, _ in column_edges(output)} for output in outputs]
            self._warn_if(any(sources != feeding[0] for sources in feeding), f"{name} joins unrelated datasets")
        if not (last := self.latest.get(name)):
            return
        before_inputs, before_outputs = last.get("inputs", []), last.get("outputs", [])
        self._warn_if((before_inputs and not inputs) or (before_outputs and not outputs), f"{name} is emptied")
        if event.get("eventType") == "COMPLETE":
            self._warn_if(len(inputs + outputs) < len(before_inputs + before_outputs), f"{name} has fewer datasets")
            self._warn_if(outputs and outputs == before_outputs, f"{name} is sent again unchanged")
            gone = set().union(*map(column_edges, before_outputs)).difference(*map(column_edges, outputs))
            self._warn_if(gone, f"{name} lost column edges, which Marquez goes on showing")


class FileReceiver(Receiver):
    """Receives what the file transport appends from now on."""

    def __init__(self, path, from_start=False):
        super().__init__()
        self.path = path
        self._offset = path.stat().st_size if path.exists() and not from_start else 0

    def drain(self):
        """The events that are new since the last call."""
        if not self.path.exists():
            return []
        with self.path.open("rb") as lines:
            lines.seek(self._offset)
            fresh = [json.loads(line) for line in lines]
            self._offset = lines.tell()
        for event in fresh:
            self.receive(event)
        return fresh
