"""Yandex DataLens: datasets, charts and dashboards, down to warehouse columns."""
