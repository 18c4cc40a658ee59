import pytest
from hypothesis import given
from hypothesis import strategies as st

from fieldline.sources.object_store.folding import File, fold

LAYOUTS = {
    "events/dt=2026-01-01/h=1/part-0.parquet events/dt=2026-01-02/h=1/part-0.parquet events/_SUCCESS": "events",
    "logs/2026/01/02/a1.json.gz logs/2026/01/03/23/a2.json.gz": "logs",
    "logs/20260102/000000_0 other/2026-01-02/export.csv": "logs other",
    "t/part-r-00000.orc t/part-m-00001.orc t/000001_0_copy_1": "t",
    "t/abcdefab-cdef-4bcd.parquet t/12345678-cdef-4bcd.parquet t/c1d2e3f4-aaaa.parquet": "t",
    "t/delta_0000001_0000001_0000/bucket_00000 t/base_0000002/bucket_00000": "t",
    "t/_delta_log/0.json t/_temporary/0/part-1.parquet t/.part-0.crc t/part-0.parquet t_$folder$": "t",
    "db/t/metadata/1.metadata.json db/t/metadata/snap-1.avro db/t/data/0101/x=1/0-a.parquet": "db/t",
    "x/orders.csv x/customers.csv x/README.md": "x/customers.csv x/orders.csv",
    "x/orders.csv": "x/orders.csv",
    "orders/orders.parquet": "orders",
    "x/orders_2026-01-01.csv x/orders_2026-01-02.csv": "x",
    "x/orders_1.csv x/orders_2.csv x/items_1.csv x/items_2.csv": "x/items_* x/orders_*",
    "raw/dt=1/orders.csv raw/dt=1/items.csv raw/dt=2/items.csv": "raw/*/items.csv raw/*/orders.csv",
    "raw/2026/01/orders/0.csv raw/2026/02/orders/0.csv raw/2026/01/items/0.csv": "raw/*/*/items raw/*/*/orders",
    "v1/t/0.csv v2/t/0.csv 123456789012/t/0.csv": "123456789012/t v1/t v2/t",
    "t/_loaded=1/0.csv pictures/a.png": "t",
}


def folded(keys):
    return fold((File("", key, 1) for key in keys), keep_partitions=True)


@pytest.mark.parametrize(("keys", "datasets"), LAYOUTS.items())
def test_layouts(keys, datasets):
    assert list(folded(keys.split())) == datasets.split()


@given(st.lists(st.sampled_from(" ".join(LAYOUTS).split()), unique=True), st.randoms())
def test_the_order_of_a_listing_does_not_matter(keys, random):
    assert folded(keys) == folded(random.sample(keys, len(keys)))


@given(st.lists(st.text(st.characters(exclude_characters="/"), max_size=8), min_size=1, max_size=5))
def test_no_partition_value_reaches_a_name(values):
    datasets = folded(f"t/k={value}/part-0.parquet" for value in values)

    assert {name: files.partition_keys for name, files in datasets.items()} == {"t": ["k"]}
