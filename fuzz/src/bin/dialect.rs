//! MLIR text: the custom syntax of `mg` ops, their verifier, and older op names.
#![no_main]

// MLIR's libraries have a `main` too. The crate that is named last is linked first, so libFuzzer's wins.
extern crate mgcc_fuzz;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| mgcc_fuzz::check_program("fuzzed.mlir", bytes));
