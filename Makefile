# Every recipe installs what it needs from uv.lock. Without uv on PATH, pip puts one in .uv/.
PYTHON ?= python3
ifeq ($(shell uv --version 2>/dev/null),)
UV := .uv/bin/uv
OWN_UV := $(UV)
else
UV := uv
endif

RUN := $(UV) run --frozen
PLAY := $(RUN) --no-dev --extra play
RECIPES := demo play run quick test coverage lint bench soak docs picture setup

.PHONY: help $(RECIPES)

help:
	@sed -n 's/^\([a-z]*\): ## /make \1:/p' Makefile | awk -F: '{ printf "%-16s%s\n", $$1, $$2 }'

$(RECIPES): | $(OWN_UV)

# --target leaves the system's packages alone, so an externally managed Python allows it.
.uv/bin/uv:
	$(PYTHON) -m pip install --quiet --disable-pip-version-check --upgrade --target .uv uv

demo: ## Print a whole fight, played through the real bot
	$(PLAY) headmistress play --script examples/demo.play --seed 1 $(ARGS)

play: ## Open the offline table in a browser
	$(PLAY) headmistress play $(ARGS)

run: ## Run the bot on Discord, with the settings in .env
	$(RUN) --no-dev --extra postgres headmistress run

quick: ## Run the tests that are not marked slow, with fights in both games
	$(RUN) pytest -n auto -m "not slow" $(ARGS)

test: ## Run all the tests, which need no server or network
	$(RUN) pytest -n auto $(ARGS)

coverage: ## Run the tests, and report the lines and branches that they miss
	$(RUN) pytest -n auto --cov --cov-report=term --cov-report=html $(ARGS)

lint: ## Check style, types and layers
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports

bench: ## Measure speed and memory beside their baselines
	$(RUN) python -m benchmarks $(ARGS)

soak: ## Kill the real process again and again in busy fights
	$(RUN) python -m tests.process.soak $(ARGS)

docs: ## Write docs/reference/ from the code
	$(RUN) python -m tools.reference

picture: ## Take the README's pictures, with Chromium or Chrome
	$(RUN) --group picture python examples/picture.py

setup: ## Install everything into .venv
	$(UV) sync --frozen
