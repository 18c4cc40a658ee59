"""A seeded DataLens installation of any size, in the proportions of a large company's."""

import random

from fieldline.demo import datalens_standin as build
from tests.support.datalens import Installation, reconfigured

COLUMNS = 40
DRAFTS = 0.004  # of the entries


def generated(size, seed=0):
    """Of 10,000 entries, 50 are connections, 1,000 datasets, 8,000 charts of about 25 KB and 950 dashboards."""
    chance = random.Random(seed)

    def ids(kind, share):
        return [f"{chance.getrandbits(32):08x}{kind}{number:04x}" for number in range(max(1, round(size * share)))]

    connections, datasets, charts, boards = map(ids, "ndcb", (0.005, 0.1, 0.8, 0.095))
    folders, books = ids("f", 0.006), ids("w", 0.04)
    entries = [build.connection(one, one, host=f"db-{one}", port=5432, db_name="dwh") for one in connections]
    entries += [_dataset(one, chance.choice(connections), chance) for one in datasets]
    entries += [_chart(one, chance.choice(datasets), chance.choice(connections), chance) for one in charts]
    for one in boards:
        tabs = {title: chance.choices(charts, k=4) for title in ("Overview", "Details")}
        if chance.random() < 0.02:
            tabs["Old"] = ["deleted000000"]
        entries.append(build.dashboard(one, one, tabs, [(chance.choice(datasets), "c0")]))
    teams = [f"team{number}" for number in range(30)]
    installation = Installation(
        [entry | {"workbookId": chance.choice(books), "createdBy": chance.choice(teams)} for entry in entries],
        [build.workbook(one, f"Workbook {one}", chance.choice(folders)) for one in books],
        [build.collection(one, one, folders[at // 4 - 1] if at > 3 else None) for at, one in enumerate(folders)],
        [{"sub": team, "name": team.title()} for team in teams],
    )
    wizard_charts = [entry for entry in entries if "wizard" in entry["type"]]
    for chart in chance.sample(wizard_charts, round(size * DRAFTS)):
        installation.save_draft(reconfigured(chart, filters=[]))
    return installation


def _dataset(id, connection_id, chance):
    fields = [build.column(f"c{n}", f"Field {n}", "float", "none" if n % 4 < 3 else "sum") for n in range(COLUMNS)]
    fields += [build.formula(f"f{n}", f"Formula {n}", _formula(chance)) for n in range(8)]
    listed = ", ".join(f"o.c{n}" for n in range(1, COLUMNS))
    query = f"SELECT d.c0, {listed} FROM mart.t_{id} o JOIN mart.days d ON d.id = o.day WHERE o.kind <> 'test'"
    return build.dataset(id, id, connection_id, query if chance.random() < 0.2 else f"mart.t_{id}", fields)


def _formula(chance):
    forms = ["SUM({}) / COUNTD({})", "IF {} > 10 THEN {} ELSE 0 END -- big", "RSUM(SUM({}) AMONG {})"]
    return chance.choice(forms).format(*(f"[Field {n}]" for n in chance.sample(range(COLUMNS), 2)))


def _chart(id, dataset_id, connection_id, chance):
    kind = chance.random()
    if kind < 0.02:
        return build.entry(id, id, "widget", "d3_node", {"prepare": "module.exports = {};"}, [dataset_id])
    if kind < 0.1:
        query = f"SELECT c0, sum(c3) AS total FROM mart.t_{dataset_id} WHERE c1 IN {{{{chosen}}}} GROUP BY 1"
        return build.ql_chart(id, id, connection_id, query, ["c0", "total"])
    shown = [f"c{n}" for n in chance.sample(range(COLUMNS), 3)] + [chance.choice(["f0", "f1", "own"])]
    chart = build.wizard_chart(id, id, dataset_id, shown, ["c1"], [build.formula("own", "Own", _formula(chance))])
    # Most of a stored chart is copies of fields that it does not use.
    return reconfigured(chart, datasetsPartialFields=[[build.column(f"c{n}", f"Field {n}") for n in range(115)]])
