"""The graph, its sources and its delivery state."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Id = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "fieldline_sources",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("scope", sa.Text, nullable=False),
        sa.Column("as_jobs", sa.Boolean, nullable=False),
        sa.Column("traced_at", sa.Double),
        sa.Column("report", sa.Text),
    )
    op.create_table(
        "fieldline_warehouses",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("options", sa.Text, nullable=False),
    )
    op.create_table(
        "fieldline_origins",
        sa.Column("id", Id, primary_key=True, autoincrement=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("problems", sa.Text, nullable=False),
        sa.Column("seen_at", sa.Double, nullable=False),
        sa.Index("fieldline_origins_by_name", "source", "name", unique=True),
    )
    op.create_table(
        "fieldline_datasets",
        sa.Column("id", Id, primary_key=True, autoincrement=False),
        sa.Column("namespace", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("body", sa.Text),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("changed_at", sa.Double, nullable=False),
        sa.Column("retired_at", sa.Double),
        sa.Column("reshaped_at", sa.Double),
        sa.Column("reshaped_by", sa.Text),
        sa.Column("field_tags", sa.Text),
        sa.Index("fieldline_datasets_by_name", "namespace", "name", unique=True),
    )
    op.create_table(
        "fieldline_claims",
        sa.Column("origin_id", Id, primary_key=True, autoincrement=False),
        sa.Column("dataset_id", Id, primary_key=True, autoincrement=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Index("fieldline_claims_by_dataset", "dataset_id"),
    )
    op.create_table(
        "fieldline_derivations",
        sa.Column("id", Id, primary_key=True, autoincrement=False),
        sa.Column("origin_id", Id, nullable=False),
        sa.Column("output_id", Id, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("changed_at", sa.Double, nullable=False),
        sa.Column("retired_at", sa.Double),
        sa.Index("fieldline_derivations_by_key", "origin_id", "output_id", unique=True),
        sa.Index("fieldline_derivations_by_output", "output_id"),
    )
    op.create_table(
        "fieldline_nodes",
        sa.Column("id", Id, primary_key=True, autoincrement=False),
        sa.Column("dataset_id", Id, nullable=False),
        sa.Column("field", sa.Text, nullable=False),
        sa.Index("fieldline_nodes_by_field", "dataset_id", "field", unique=True),
    )
    op.create_table(
        "fieldline_edges",
        sa.Column("derivation_id", Id, nullable=False),
        sa.Column("source_node", Id, nullable=False),
        sa.Column("target_node", Id, nullable=False),
        sa.Column("kind", sa.Text),
        sa.Index("fieldline_edges_by_derivation", "derivation_id"),
        sa.Index("fieldline_edges_downstream", "source_node", "target_node", "kind", "derivation_id"),
        sa.Index("fieldline_edges_upstream", "target_node", "source_node", "kind", "derivation_id"),
    )
    op.create_table(
        "fieldline_names",
        sa.Column("dataset_id", Id, primary_key=True, autoincrement=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("leaf", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("heading", sa.Text, nullable=False),
        sa.Column("fields", sa.Text, nullable=False),
        sa.Index("fieldline_names_by_leaf", "leaf"),
        sa.Index("fieldline_names_by_title", "title"),
        sa.Index("fieldline_names_by_kind", "kind", "dataset_id"),
    )
    op.create_table(
        "fieldline_schema_reads",
        sa.Column("source", sa.Text, primary_key=True),
        sa.Column("namespace", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
    )
    op.create_table(
        "fieldline_column_changes",
        sa.Column("dataset_id", Id, nullable=False),
        sa.Column("field", sa.Text, nullable=False),
        sa.Column("old_type", sa.Text),
        sa.Column("new_type", sa.Text),
        sa.Column("changed_at", sa.Double, nullable=False),
        sa.Column("dashboards", sa.Text, nullable=False),
        sa.Index("fieldline_column_changes_by_time", "changed_at"),
    )
    op.create_table(
        "fieldline_cache",
        sa.Column("source", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
    op.create_table(
        "fieldline_deliveries",
        sa.Column("destination", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("object_id", Id, primary_key=True, autoincrement=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("refusal", sa.Text),
        sa.Column("memo", sa.Text),
        sa.Column("strikes", sa.Integer, nullable=False),
    )
