PYTHON ?= python3
BIN := .venv/bin
PARALLEL := --numprocesses auto --maxprocesses 4 --maxschedchunk 2

.PHONY: run test quick lint browser

run: .venv/installed
	$(BIN)/netemb

test: .venv/installed-dev browser
	$(BIN)/pytest $(PARALLEL)

quick: .venv/installed-dev
	$(BIN)/pytest $(PARALLEL) -m "not slow"

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -r requirements.txt -e .
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/python -m pip install -r requirements-dev.txt
	touch $@

# The tests drive a Chromium on PATH, and otherwise Playwright's own. Root on Debian gets the system's.
browser: .venv/installed-dev
	@command -v chromium || command -v google-chrome \
		|| { [ "$$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release \
			&& apt-get update && apt-get install -y chromium; } \
		|| $(BIN)/playwright install chromium
