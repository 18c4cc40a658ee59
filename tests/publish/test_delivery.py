import json
import os
import signal
import subprocess
import sys
import time

import pytest

from fieldline.model import Field
from fieldline.openlineage.names import job_name
from fieldline.publish.delivery import publish
from fieldline.store import graph
from tests.support.graphs import NAMESPACE, copying, save, table
from tests.support.marquez import running_marquez
from tests.support.ports import free_port
from tests.support.receiver import column_edges


def jobs(count, column="id"):
    return [copying(f"job{number}", "raw", f"mart{number}", column) for number in range(count)]


@pytest.fixture
def use_transport(workspace):
    return lambda transport: workspace.setenv("AIRFLOW__OPENLINEAGE__TRANSPORT", json.dumps(transport))


@pytest.fixture
def marquez(use_transport):
    with running_marquez() as server:
        use_transport(server.transport)
        yield server


@pytest.fixture
def project(workspace):
    with workspace.project() as opened:
        yield opened


def assert_up_to_date(marquez, project):
    """Each job's latest event equals its derivation, and no other job has datasets."""
    with project.store.reading() as connection:
        expected = {
            job_name(source, derivation): {
                ((*edge.source, edge.source_field), (*derivation.output, edge.target_field))
                for edge in derivation.edges
            }
            for source, derivation in graph.live_derivations(connection)
        }
    received = {name: column_edges(event["outputs"][0]) for name, event in marquez.jobs().items() if event["outputs"]}
    assert received == expected


def test_only_changes_are_sent_and_retirements_too(marquez, project):
    save(project.store, "etl", *jobs(3), table("mart2", "id"), table("unread", "id"))
    assert [delivery.sent for delivery in publish(project)] == [4]
    assert [delivery.sent for delivery in publish(project)] == [0]

    save(project.store, "etl", *jobs(2), table("unread", "id"))
    assert [delivery.sent for delivery in publish(project)] == [2]
    assert marquez.dropped == {(NAMESPACE, "mart2")}
    assert_up_to_date(marquez, project)
    assert [delivery.sent for delivery in publish(project, everything=True)] == [5]


def test_edges_are_sent_again_when_a_column_gets_its_type(marquez, project):
    save(project.store, "etl", *jobs(1))
    publish(project)
    save(project.store, "catalog", table("raw", Field("id", "int4")))
    publish(project)
    (event,) = marquez.jobs().values()
    assert event["inputs"][0]["facets"]["schema"]["fields"][0]["type"] == "int4"


@pytest.mark.parametrize("fault", ["refused", 500, 503, 401, "stalling"])
def test_a_dead_destination_is_given_up_on_and_loses_nothing(fault, project, use_transport):
    port = free_port()
    use_transport({"type": "http", "url": f"http://127.0.0.1:{port}", "timeout": 0.2})
    save(project.store, "etl", *jobs(40))
    if fault == "refused":
        (delivery,) = publish(project)
    with running_marquez(port) as marquez:
        if fault != "refused":
            marquez.fault = (lambda event: time.sleep(0.4) or 503) if fault == "stalling" else lambda event: fault
            (delivery,) = publish(project)
        assert (delivery.sent, delivery.pending, delivery.refused) == (0, 40, [])
        assert "fieldline publish" in delivery.failure
        assert marquez.requests < 25

        marquez.fault = lambda event: None
        use_transport({"type": "http", "url": marquez.url})
        (delivery,) = publish(project)
        assert (delivery.sent, delivery.pending, delivery.failure) == (40, 0, "")
        assert [event["outputs"][0]["name"] for event in marquez.events] == [f"mart{number}" for number in range(40)]


def test_an_event_refused_for_good_is_set_aside_until_it_changes(marquez, project):
    marquez.fault = lambda event: 400 if ".job0." in event["job"]["name"] else None
    save(project.store, "etl", *jobs(3))
    for sent in 2, 0:
        (delivery,) = publish(project)
        assert (delivery.sent, delivery.pending, delivery.failure) == (sent, 0, "")
        assert [("job0" in reason, "answered 400" in reason) for reason in delivery.refused] == [(True, True)]
    marquez.fault = lambda event: None
    save(project.store, "etl", *jobs(3, "renamed"))
    assert publish(project)[0].refused == []
    assert_up_to_date(marquez, project)


def test_an_event_that_always_draws_a_500_blocks_nothing(marquez, project, monkeypatch):
    monkeypatch.setattr("fieldline.publish.sending.RETRY_DELAYS", ())
    marquez.fault = lambda event: 500 if ".job0." in event["job"]["name"] else None
    outcomes = []
    for count in 2, 3, 4:
        save(project.store, "etl", *jobs(count))
        (delivery,) = publish(project)
        outcomes.append((delivery.sent, delivery.pending, len(delivery.refused)))
    assert outcomes == [(1, 1, 0), (1, 1, 0), (1, 0, 1)]


def test_a_kill_in_mid_delivery_loses_nothing(marquez, project):
    save(project.store, "etl", *jobs(10))
    sender = subprocess.Popen([sys.executable, "-m", "fieldline", "publish"])
    marquez.fault = lambda event: os.kill(sender.pid, signal.SIGKILL) if marquez.requests == 5 else None
    assert sender.wait(120) == -signal.SIGKILL

    save(project.store, "etl", *jobs(10, "renamed")[2:])  # the first two went out, but were never recorded as sent
    publish(project)
    assert_up_to_date(marquez, project)


def test_each_leaf_of_a_composite_transport_has_its_own_backlog(marquez, project, use_transport, monkeypatch):
    monkeypatch.setattr("fieldline.publish.sending.RETRY_DELAYS", ())
    save(project.store, "etl", *jobs(3))
    with running_marquez() as second:
        second.fault = lambda event: 503
        leaves = {"first": marquez.transport, "second": second.transport | {"type": "async_http"}}
        use_transport({"type": "composite", "transports": leaves})
        assert [(delivery.sent, delivery.pending) for delivery in publish(project)] == [(3, 0), (0, 3)]
        second.fault = lambda event: None
        assert [(delivery.sent, delivery.pending) for delivery in publish(project)] == [(0, 0), (3, 0)]
        assert_up_to_date(second, project)


def test_a_failover_transport_needs_one_leaf_to_accept(marquez, project, use_transport):
    dead = {"type": "http", "url": f"http://127.0.0.1:{free_port()}"}
    use_transport({"type": "composite", "continue_on_success": False, "transports": [dead, marquez.transport]})
    save(project.store, "etl", *jobs(2))
    assert [(delivery.sent, delivery.pending) for delivery in publish(project)] == [(2, 0)]
    assert_up_to_date(marquez, project)


def test_a_transport_from_the_environment_as_on_astro(marquez, project, workspace):
    workspace.setenv("AIRFLOW__OPENLINEAGE__TRANSPORT", "")
    workspace.setenv("OPENLINEAGE__TRANSPORT__TYPE", "composite")
    workspace.setenv("OPENLINEAGE__TRANSPORT__TRANSPORTS__MARQUEZ__TYPE", "http")
    workspace.setenv("OPENLINEAGE__TRANSPORT__TRANSPORTS__MARQUEZ__URL", marquez.url)
    save(project.store, "etl", *jobs(2))
    publish(project)
    assert_up_to_date(marquez, project)


def test_nothing_is_sent_while_lineage_is_disabled(marquez, project, workspace):
    workspace.setenv("AIRFLOW__OPENLINEAGE__DISABLED", "true")
    save(project.store, "etl", *jobs(1))
    assert publish(project) == []
    assert not marquez.requests


def test_the_marquez_destination_hides_what_is_retired_and_keeps_tags_in_step(marquez, workspace):
    workspace.connect("marquez", marquez.url)
    workspace.configure(destinations={"marquez": {"type": "marquez", "conn_id": "marquez"}})
    with workspace.project() as project:
        save(project.store, "etl", *jobs(2), table("raw", "id", tags=("gold", "a/b")), table("mart1", "id"))
        publish(project)
        assert marquez.tags == {("raw", None, "gold"), ("raw", None, "a/b")}
        marquez.tags.add(("raw", None, "set by a person"))

        save(project.store, "etl", *jobs(1), table("raw", "id", tags=("gold",)))
        assert [delivery.failure for delivery in publish(project, ["marquez"])] == ["", ""]
        assert marquez.tags == {("raw", None, "gold"), ("raw", None, "set by a person")}
        assert marquez.hidden == {"mart1", job_name("etl", jobs(2)[1])}
        requests = marquez.requests
        publish(project)
        assert marquez.requests == requests
