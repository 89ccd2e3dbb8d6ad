# `make run`, `make build` and `make test` each install what they lack. See docs/development.md.

TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/cxxray
PORT ?= 8080
DUMPS ?= $(TOOLS)/dumps
export PATH := $(TOOLS)/bin:$(PATH):$(HOME)/.cargo/bin

WEB_CRATES := -p cxxray-page -p cxxray-wire -p cxxray-worker

.PHONY: run dev build cli site test lint test-rust test-differential test-browser bench bench-browser sample setup-build setup-test setup-bench
.NOTPARALLEL:

# Serves the explorer on loopback.
run: setup-build
	trunk serve --release --no-autoreload --port $(PORT)

# The same, quicker to compile, and reloading on each edit.
dev: setup-build
	trunk serve --port $(PORT)

build: cli site

cli: setup-build
	cargo build --locked --release -p cxxray

site: setup-build
	trunk build --release

test: lint test-rust test-browser

lint: setup-build setup-test
	cargo fmt --all --check
	cargo clippy --locked --all-targets -- -D warnings
	cargo clippy --locked --target wasm32-unknown-unknown $(WEB_CRATES) -- -D warnings
	npm --prefix e2e run lint

test-rust: setup-build setup-test
	cargo test --locked

# Compares the engine with compiled C++ on 640 random classes. `make test` does so on 40.
test-differential: setup-build setup-test
	CXXRAY_SEEDS="$(or $(SEEDS),$(shell seq -s " " 16))" cargo test --locked -p cxxray-engine --test live differential -- --nocapture

test-browser: site setup-test
	cargo build --locked -p cxxray
	npm --prefix e2e test

# See docs/benchmarks.md.
bench: bench-browser

bench-browser: site setup-bench
	npm --prefix e2e run bench -- "$(abspath $(DUMPS))"

# Remakes the sample's dump from its header.
sample: setup-test
	npm --prefix e2e run sample

setup-build:
	@scripts/setup-build "$(TOOLS)"
	@scripts/warm-build-dir

setup-test:
	@scripts/setup-test

setup-bench: setup-test
	@scripts/setup-bench "$(DUMPS)"
