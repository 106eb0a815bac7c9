//! MLIR text: the custom syntax of `mg` ops, their verifier, and older op names.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| mgcc_fuzz::check_program("fuzzed.mlir", bytes));
