"""Quality checks, their alerts, and the days that sources have been read for."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Id = sa.BigInteger().with_variant(sa.Integer, "sqlite")
TEXTS = ("suite", "namespace", "name", "day", "body")


def upgrade() -> None:
    op.create_table(
        "fieldline_quality_checks",
        sa.Column("id", Id, primary_key=True, autoincrement=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in (*TEXTS, "status")),
        sa.Column("checked_at", sa.Double, nullable=False),
        sa.Column("is_current", sa.Boolean, nullable=False),
        sa.Index("fieldline_quality_checks_by_table", "namespace", "name", "day"),
        sa.Index("fieldline_quality_checks_current", "is_current"),
    )
    op.create_table(
        "fieldline_quality_alerts",
        sa.Column("id", Id, primary_key=True, autoincrement=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in (*TEXTS, "channel")),
        sa.Column("sent_at", sa.Double),
        sa.Index("fieldline_quality_alerts_by_table", "namespace", "name", "day"),
        sa.Index("fieldline_quality_alerts_pending", "sent_at"),
    )
    op.create_table(
        "fieldline_source_days",
        sa.Column("source", sa.Text, primary_key=True),
        sa.Column("day", sa.Text, primary_key=True),
    )
