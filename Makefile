# `make run`, `make build` and `make test` each install what they lack. See docs/development.md.

TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/cxxray
PORT ?= 8080
DUMPS ?= $(TOOLS)/dumps
# macOS's make 3.81 starts a simple command itself, without the PATH below, unless the shell is not its default.
SHELL := bash
export PATH := $(TOOLS)/bin:$(PATH):$(HOME)/.cargo/bin

WEB_CRATES := cxxray-page cxxray-wire cxxray-worker
CXX_FOLDERS := engine/runtime bench/runtime bench/image fuzz/runtime.cpp
CXX_UNITS := $(addprefix engine/runtime/,cxxray.cpp tests/all.cpp example/main.cpp example/swarm.cpp example/monte_carlo/main.cpp) bench/image/main.cpp fuzz/runtime.cpp bench/runtime/boost.cpp

.PHONY: run dev build cli site package runtime-facts sample screenshot setup-build setup-site setup-test setup-bench \
	test ci lint build-tests test-rust test-differential test-browser test-compilers test-large test-install \
	accuracy fuzz bench bench-native bench-live bench-browser bench-editor bench-runtime bench-image bench-tables bench-cache
.NOTPARALLEL:

# Tests and benchmarks leave the cache of whoever runs them alone.
export CXXRAY_CACHE_DIR := $(CURDIR)/target/clang-cache

# Serves the explorer on loopback.
run: setup-site
	trunk serve --release --no-autoreload --port $(PORT)

# The same, quicker to compile, and reloading on each edit.
dev: setup-site
	trunk serve --port $(PORT)

build: cli site

cli: setup-build
	cargo build --locked --release -p cxxray

site: setup-site
	trunk build --release

# An archive in target/ with the program, the site, the CMake module and shell completions.
package: build
	@scripts/package

# The three builds each leave a core idle at times, so they run side by side.
test: setup-site setup-test
	printf '%s\n' site lint build-tests | xargs -P 3 -n 1 $(MAKE)
	$(MAKE) test-rust test-browser

# The tests in a fresh clone, with the dependencies that earlier runs compiled.
ci: setup-build
	@scripts/install-tool "$(TOOLS)" sccache 0.11.0 --no-default-features
	RUSTC_WRAPPER=sccache SCCACHE_DIR="$(TOOLS)/sccache" CARGO_INCREMENTAL=0 $(MAKE) test

build-tests: setup-build
	cargo test --locked --no-run

lint: setup-site setup-test
	cargo fmt --all --check
	cargo clippy --locked --workspace $(WEB_CRATES:%=--exclude %) --all-targets -- -D warnings
	cargo clippy --locked --target wasm32-unknown-unknown $(WEB_CRATES:%=-p %) -- -D warnings
	npm --prefix e2e run lint
	clang-format-19 --dry-run --Werror --style=file:engine/runtime/.clang-format $$(find $(CXX_FOLDERS) -name '*.?pp')
	clang-tidy-19 --quiet --config-file=engine/runtime/.clang-tidy $(CXX_UNITS) -- -std=c++17 -I engine/runtime -isystem /usr/include/eigen3
# A template in Debian's RapidJSON, which cereal includes, does not parse under clang 19.
	clang-tidy-19 --quiet --config-file=engine/runtime/.clang-tidy bench/runtime/main.cpp -- -std=c++17 -I engine/runtime -fdelayed-template-parsing

test-rust: setup-build setup-test
	cargo test --locked

# Compares the engine with compiled C++ on 640 random classes. `make test` does so on 40.
test-differential: setup-build setup-test
	CXXRAY_SEEDS="$(or $(SEEDS),$(shell seq -s " " 16))" cargo test --locked -p cxxray-engine --test live -- --nocapture differential evolution

test-browser: site setup-test
	cargo build --locked -p cxxray
	npm --prefix e2e test

# The graph, the AST view and the census on a dump of 720 MB. `make test` does so on a small one.
test-large: site setup-bench
	cargo build --locked -p cxxray
	CXXRAY_DUMPS="$(abspath $(DUMPS))" npm --prefix e2e test -- --grep @large

# The exports on more compilers, standards and libraries than `make test` has time for.
test-compilers: setup-build setup-test
	scripts/install-packages g++-mingw-w64-x86-64-posix wine wine64 libstdc++-12-dev-s390x-cross binutils-s390x-linux-gnu qemu-user
	cargo test --locked --test export --test live -- --ignored

# Tries the package and `cargo install --git` on the example project, outside the checkout.
test-install: build setup-test
	scripts/test-install

# Compares our layouts with clang's on 20,000 generated classes for each target and on real libraries, our
# vtables with clang's, and our verdicts on pairs of libraries with abidiff's.
accuracy: setup-build setup-test
	scripts/install-packages libabsl-dev libboost-dev libbullet-dev libfmt-dev libglm-dev libprotobuf-dev \
		gcc-arm-none-eabi libnewlib-arm-none-eabi libstdc++-arm-none-eabi-dev gcc-avr avr-libc abigail-tools
	cargo test --locked --test commands -- --ignored firmware
	cargo bench --locked --profile dev -p cxxray-engine --bench accuracy -- $(ROWS)

# Runs each fuzz target for ten minutes.
fuzz: setup-build setup-test
	scripts/fuzz $(or $(FUZZ_SECONDS),600) $(TARGETS)

# See docs/benchmarks.md.
bench: bench-live bench-native bench-browser bench-editor bench-runtime bench-image bench-tables bench-cache

bench-runtime: cli setup-test
	target/release/cxxray export bench/runtime/model.hpp -o target/bench-runtime
	g++ -std=c++17 -O2 -I target/bench-runtime -I bench/runtime -include io_model.hpp -c bench/runtime/main.cpp -o target/bench-runtime/main.o
	g++ -std=c++17 -O2 -I target/bench-runtime -I bench/runtime -include io_model.hpp -c bench/runtime/boost.cpp -o target/bench-runtime/boost.o
	g++ -std=c++17 -O2 -c target/bench-runtime/cxxray.cpp -o target/bench-runtime/cxxray.o
	cd target/bench-runtime && g++ main.o cxxray.o -o bench && g++ boost.o cxxray.o -lboost_serialization -o boost
	target/bench-runtime/bench
	target/bench-runtime/boost target/bench-runtime

bench-tables: cli setup-test
	scripts/install-packages time
	bench/tables target/release/cxxray target/bench-tables

bench-cache: cli setup-test
	scripts/install-packages time
	bench/cache target/release/cxxray target/bench-cache

bench-native: cli setup-bench
	npm --prefix e2e run bench-native -- "$(abspath $(DUMPS))"

bench-image: cli setup-test
	target/release/cxxray export bench/image/model.hpp -o target/bench-image
	clang++-19 -std=c++17 -O2 -I target/bench-image -I bench/image -include io_model.hpp -c bench/image/main.cpp -o target/bench-image/main.o
	clang++-19 -std=c++17 -O2 target/bench-image/main.o target/bench-image/cxxray.cpp -o target/bench-image/bench
	target/bench-image/bench target/bench-image

bench-live: site setup-test
	npm --prefix e2e run bench-live

bench-editor: site setup-test
	npm --prefix e2e run bench-editor

bench-browser: site setup-bench
	npm --prefix e2e run bench -- "$(abspath $(DUMPS))"

# Remakes the runtime's headers of limits, units and target names from the engine's.
runtime-facts: setup-build
	CXXRAY_REMAKE=1 cargo test --locked -p cxxray-engine --test live generated::the_runtimes_headers

# Remakes the sample's dump from its header.
sample: setup-test
	npm --prefix e2e run sample

# Remakes the picture of each view, in docs/pictures.
screenshot: site setup-test
	cargo build --locked -p cxxray
	scripts/install-packages pngquant
	npm --prefix e2e run screenshot

setup-build:
	@scripts/setup-build "$(TOOLS)"

setup-site: setup-build
	@scripts/setup-site

setup-test:
	@scripts/setup-test

setup-bench: setup-test
	@scripts/setup-bench "$(DUMPS)"
