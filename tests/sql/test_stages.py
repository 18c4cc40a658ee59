import pytest

from fieldline import trace


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        *((same, "@SHOP.RAW.LANDING") for same in ("@landing", "@Landing/", "@raw.landing", '@shop.raw."LANDING"')),
        ("'@landing/Day 1/'", "@SHOP.RAW.LANDING/Day 1"),
        ('@"Landing"/day', "@SHOP.RAW.Landing/day"),
        ("@raw.%orders", "@SHOP.RAW.%ORDERS"),
        ("@~/day/", "@~/day"),
    ],
)
def test_a_stage_has_one_name(spelling, name):
    sql = f"USE SCHEMA raw; COPY INTO a FROM {spelling}; COPY INTO b FROM (SELECT $1 FROM {spelling})"
    assert trace(sql, "snowflake", database="SHOP", schema="PUBLIC").inputs == {name}
    (write,) = trace(f"COPY INTO {spelling} FROM a", "snowflake", database="SHOP", schema="RAW").writes
    assert write.table == name
