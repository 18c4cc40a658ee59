import email.policy
import logging
from datetime import timedelta

import pytest

from tests.support.quality import DAY, add_dashboard

TEAM = {"team": {"type": "webhook", "conn_id": "chat"}}
IN_RANGE = {"type": "range", "column": "amount", "min": 0, "max": 987654}
NEXT_DAY = DAY + timedelta(days=1)


@pytest.fixture(autouse=True)
def orders(dwh, webhook):
    dwh.run(
        "CREATE TABLE orders (id INT, amount REAL, note TEXT, dt TEXT)",
        "INSERT INTO orders VALUES (1, -4111, 'a', '2026-03-10'), (1, 5, NULL, '2026-03-10'), "
        "(2, 5, 'b', '2026-03-11'), (2, 5, 'b', '2026-03-09')",
    )
    dwh.configure(alerts=TEAM)
    dwh.write_rules(IN_RANGE, {"type": "not_null", "column": "id"}, partition="dt = '${bizdate}'")


def test_an_alert_names_the_dashboards_of_the_failing_column(dwh, workspace, webhook):
    add_dashboard(workspace, "orders", "amount", "Revenue", ["finance", "sales"])
    add_dashboard(workspace, "orders", "id", "Order count", ["operations"])
    dwh.check_and_alert()
    (alert,) = webhook.drain()
    assert alert["text"].splitlines() == [
        "```",
        "FAIL: quality of orders on 2026-03-10",
        "",
        "FAIL range(amount): bad rows: 1 of 2 (50%)",
        "  Partition: dt = '2026-03-10'",
        "  Expected: amount is from 0 to 987654",
        """  SQL: SELECT * FROM "orders" WHERE dt = '2026-03-10' AND """
        """NOT ("amount" >= 0 AND "amount" <= 987654) LIMIT 100""",
        "",
        "Dashboards that this reaches:",
        "  Revenue (finance, sales), through amount  https://acme.omniapp.co/dashboards/amount",
        "```",
    ]
    assert alert["dashboards"][0]["owners"] == ["finance", "sales"]
    assert dwh.run(alert["results"][0]["sql"]) == [(1, -4111, "a", "2026-03-10")]

    dwh.check_and_alert(DAY + timedelta(days=9))
    (empty,) = webhook.drain()
    assert "EMPTY range(amount) and 1 more: no rows to check" in empty["text"]
    assert [dashboard["title"] for dashboard in empty["dashboards"]] == ["Order count", "Revenue"]


def test_a_retry_is_silent_and_a_recovery_is_told_once(dwh, webhook):
    def told(day, run=None):
        dwh.check_and_alert(day, run)
        return [alert["status"] for alert in webhook.drain()]

    assert told(DAY) == ["fail"]
    assert told(DAY) == []
    assert told(DAY, "another run") == ["fail"]
    assert told(DAY - timedelta(days=1)) == []  # a backfill of a good day is no recovery
    assert told(NEXT_DAY) == ["recovered"]
    assert told(NEXT_DAY) == told(NEXT_DAY, "another run") == []
    dwh.run("UPDATE orders SET amount = 1")
    assert told(DAY) == ["recovered"]


def test_a_channel_that_is_down_loses_nothing_and_the_store_holds_no_literal(dwh, workspace, webhook, caplog):
    caplog.set_level(logging.DEBUG, "httpx")
    webhook.status = 503
    (failure,) = dwh.check_and_alert().failures
    assert "answered with 503" in failure
    assert dwh.check_and_alert(NEXT_DAY).failures == [failure]
    stored = b"".join(file.read_bytes() for file in workspace.folder.glob("store.db*") if file.is_file())
    assert b"amount" in stored
    for secret in "987654", "-4111", "webhook-secret":
        assert secret.encode() not in stored
        assert secret not in failure + caplog.text

    webhook.status = 200
    assert not dwh.check_and_alert(NEXT_DAY).failures
    failed, recovered = webhook.drain()
    assert """dt = '2026-03-10' AND NOT ("amount" >= 0 AND "amount" <= 987654)""" in failed["text"]
    assert "PASS range(amount): 1 checked; it did not pass on 2026-03-10" in recovered["text"]


@pytest.mark.parametrize(
    ("rule", "recovery"), [({"type": "row_count"}, "changed or removed"), ({**IN_RANGE, "min": -5000}, "PASS range")]
)
def test_a_pending_alert_outlives_its_rule_and_never_shows_the_sql_of_another(dwh, webhook, rule, recovery):
    webhook.status = 404
    dwh.check_and_alert()
    webhook.status = 200
    dwh.write_rules(rule, partition="dt = '${bizdate}'")
    dwh.check_and_alert(NEXT_DAY)
    failed, recovered = webhook.drain()
    assert "WHERE dt = '?' AND" in failed["text"]
    assert recovery in recovered["text"]


def test_routing_by_severity_and_by_rule(dwh, workspace, webhook):
    severities = {"pager": ["fail"], "all": ["warn", "fail"], "finance": [], "rest": None}
    for name in severities:
        workspace.connect(name, f"{webhook.url}/{name}")
    channels = {name: {"type": "webhook", "conn_id": name, "severities": each} for name, each in severities.items()}
    rules = {**IN_RANGE, "channel": "finance"}, {"type": "not_null", "column": "note", "warn": 0, "channel": "gone"}
    dwh.write_rules(*rules)

    def told(run):
        dwh.check_and_alert(run=run)
        return {alert["path"]: [result["type"] for result in alert["results"]] for alert in webhook.drain()}

    dwh.configure(alerts=channels)
    assert told("first") == {"/pager": ["range"], "/all": ["range", "not_null"], "/finance": ["range"]}
    del channels["all"]
    dwh.configure(alerts=channels)
    assert told("second") == {"/pager": ["range"], "/finance": ["range"], "/rest": ["not_null"]}


def test_a_warehouse_that_is_gone_is_one_alert_and_then_a_recovery(dwh, workspace, webhook):
    dwh.check_and_alert(NEXT_DAY, "before")
    workspace.connect("dwh", conn_type="no_such_type")
    dwh.check_and_alert(NEXT_DAY, "during")
    workspace.connect("dwh", conn_type="sqlite", host=str(dwh.file))
    dwh.check_and_alert(NEXT_DAY, "after")
    error, recovered = webhook.drain()
    assert "ERROR range(amount) and 1 more: Airflow cannot make a hook" in error["text"]
    assert recovered["status"] == "recovered"


def test_names_stay_text_in_chat(dwh, workspace, webhook):
    add_dashboard(workspace, "orders", "amount", "````\n<!channel> <https://example.com|pay> &lt;", ["<@U1>"])
    dwh.check_and_alert()
    (alert,) = webhook.drain()
    assert alert["text"].count("```") == 2
    assert "&lt;!channel> &lt;https://example.com|pay> &amp;lt; (&lt;@U1>)" in alert["text"]


def test_names_stay_text_in_a_notifier(dwh, workspace, monkeypatch):
    sent = []

    class Server:
        def sendmail(self, from_addr, to_addrs, msg):
            sent.append(email.message_from_string(msg, policy=email.policy.default))

        def close(self):
            pass

    monkeypatch.setattr("airflow.providers.smtp.hooks.smtp.SmtpHook._build_client", lambda _: Server())
    workspace.connect("smtp_default", conn_type="smtp", host="127.0.0.1", extra={"disable_tls": True})
    add_dashboard(workspace, "orders", "amount", "{{ 6 * 7 }} <b>${subject}")
    arguments = {
        "to": "a@example.com",
        "from_email": "b@example.com",
        "subject": "${subject}",
        "html_content": "${text}",
    }
    notifier = "airflow.providers.smtp.notifications.smtp.SmtpNotifier"
    dwh.configure(alerts={"mail": {"type": "notifier", "class": notifier, "arguments": arguments}})
    assert not dwh.check_and_alert().failures
    (mail,) = sent
    assert mail["Subject"] == "FAIL: quality of orders on 2026-03-10"
    assert "{{ 6 * 7 }} &lt;b&gt;${subject}" in mail.get_body().get_content()


@pytest.mark.parametrize("path", ["/a/b", "/a/b/", "/a?token=secret"])
def test_a_webhook_is_called_at_its_exact_url(dwh, workspace, webhook, path):
    workspace.connect("chat", conn_type="http", host=webhook.url + path, password="key")
    dwh.check_and_alert()
    (request,) = webhook.accepted
    assert request.path + "".join(f"?{key}={value}" for key, value in request.query.items()) == path
    assert request.headers["Authorization"] == "Bearer key"


def test_a_webhook_with_a_shape_of_its_own(dwh, webhook):
    dwh.configure(alerts={"team": {**TEAM["team"], "markup": "plain", "body": {"message": {"content": "${text}"}}}})
    dwh.check_and_alert()
    (alert,) = webhook.drain()
    assert alert.keys() == {"message", "path"}
    assert alert["message"]["content"].startswith("FAIL: quality of orders")


def test_an_id_stays_when_an_alert_is_sent_again_and_differs_when_a_fault_returns(dwh, webhook, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("fieldline.store.quality.mark_sent", lambda *_: None)  # as if the process had died
        dwh.check_and_alert()
    for amount in -1, 1, -1:
        dwh.run(f"UPDATE orders SET amount = {amount}")
        dwh.check_and_alert()
    first, again, recovery, second = (alert["id"] for alert in webhook.drain())
    assert first == again
    assert len({first, recovery, second}) == 3


def test_an_alert_names_the_warehouse_where_rules_are_in_several(dwh, webhook):
    dwh.configure(alerts=TEAM, warehouses={"dwh": {"conn_id": "dwh"}, "staging": {"conn_id": "dwh"}})
    dwh.write_rules(IN_RANGE, warehouse="dwh")
    dwh.workspace.write("rules/staging.yaml", "{table: gone, warehouse: staging, rules: [{type: row_count}]}")
    dwh.check_and_alert()
    assert [alert["text"].splitlines()[1] for alert in webhook.drain()] == [
        "FAIL: quality of orders in dwh on 2026-03-10",
        "ERROR: quality of gone in staging on 2026-03-10",
    ]
