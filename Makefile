# Every target first installs what it needs. `make help` lists them.

LLVM_BIN := $(shell llvm-config-22 --bindir 2>/dev/null || echo /usr/lib/llvm-22/bin)
VENV := $(CURDIR)/target/venv
export PATH := $(LLVM_BIN):$(PATH)
# Where scripts/setup puts a Rust for the other architecture, if rustup cannot.
export MGCC_CROSS_TOOLCHAIN ?= $(CURDIR)/target/cross-rust

IN_VENV := . $(VENV)/bin/activate &&
# The Python extension is built by maturin, and the benchmarks and fuzz targets have no tests.
TESTED := --locked --workspace --exclude mgcc-python --exclude mgcc-benches --exclude mgcc-fuzz
ARCHIVE = mgcc-$(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)-$(shell uname -m)-linux

.PHONY: build run test lint test-rust test-python setup-test wheel dist bench bench-peers bench-upstream fuzz help
.NOTPARALLEL:

build: ## target/release/mgcc
	@scripts/setup build
	cargo build --locked --release --package mgcc

run: build ## add two 2x2 tensors
	target/release/mgcc --jit examples/add_tensors.mlir '[[1,2],[3,4]]' '[[5,6],[7,8]]'

test: lint test-rust test-python ## every check and test

lint: setup-test ## rustfmt, clippy, ruff and mypy
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- --deny warnings
	$(IN_VENV) ruff format --check && ruff check
	$(IN_VENV) cd python && mypy

test-rust: setup-test ## the Rust tests and the file tests, natively and under qemu
	cargo build $(TESTED) --bins --tests
	MGCC_COMMAND=target/debug/mgcc cargo test $(TESTED) --no-fail-fast

test-python: setup-test ## the Python package's tests
	$(IN_VENV) cd python && maturin develop && pytest

setup-test:
	@scripts/setup test

wheel: ## the Python package, in target/wheels/
	@scripts/setup build cross python
	$(IN_VENV) cd python && maturin build --release --out ../target/wheels

dist: ## an archive for machines with no LLVM or Rust, in target/dist/
	@scripts/setup build cross
	cargo build --locked --release --package mgcc
	rm -rf target/dist/$(ARCHIVE)
	mkdir -p target/dist/$(ARCHIVE)/bin
	install --strip target/release/mgcc target/dist/$(ARCHIVE)/bin
	cp -r --parents README.md ARCHITECTURE.md CHANGELOG.md LICENSE docs examples tests/README.md target/dist/$(ARCHIVE)
	tar -C target/dist -czf target/dist/$(ARCHIVE).tar.gz $(ARCHIVE)

bench: ## criterion, beside ndarray, MLIR's stock lowering and faer; ONLY=REGEX picks cases
	@scripts/setup bench
	cd benches && cargo bench --locked -- '$(ONLY)'

bench-peers: ## through Python, beside NumPy, Numba, JAX and PyTorch; FLAGS=--help lists the choices
	@scripts/setup build peers
	$(IN_VENV) cd python && maturin develop --release
	$(IN_VENV) python benches/peers $(FLAGS)

FUZZ_SECONDS ?= 900
fuzz: ## each parser in turn, for FUZZ_SECONDS
	@scripts/setup fuzz
	for target in language dialect values; do \
	  mkdir -p target/corpus/$$target && \
	  cargo fuzz run --dev --sanitizer none $$target target/corpus/$$target fuzz/samples/$$target -- \
	    -max_total_time=$(FUZZ_SECONDS) -max_len=2048 -timeout=20 || exit; \
	done

bench-upstream: build setup-test ## upstream MLIR, with and without checks, beside its stock pipeline
	$(IN_VENV) python benches/upstream.py $(FLAGS)

help:
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 14
