# Each target does its own set-up. All it needs is Python 3.11+ and make.
PYTHON ?= python3
UV := $(or $(shell command -v uv),.tools/bin/uv)

# Without cached bytecode, each start of Airflow takes several times as long.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint

demo: $(UV)
	$(UV) run --quiet fieldline demo $(ARGS)

test: $(UV)
	$(UV) run pytest $(ARGS)

lint: $(UV)
	$(UV) run ruff check .
	$(UV) run ruff format --check .
	$(UV) run mypy

.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv
