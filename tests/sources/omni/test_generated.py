from benchmarks.omni_instance import found_edges, generate


def test_every_true_edge_and_no_other(site):
    omni, truth = generate(dashboards=20)
    for name in ("connections", "models", "documents", "topics"):
        setattr(site.omni, name, getattr(omni, name))
    site.dialect = "snowflake"
    assert not site.sync().problems
    edges = [
        ((source.name, field), (derivation.output.name, target))
        for derivation in site.workspace.derivations()
        for source, field, target, _ in derivation.edges
        if target
    ]
    assert found_edges(edges) == truth
    assert site.sync().counts["requests"] <= 16
