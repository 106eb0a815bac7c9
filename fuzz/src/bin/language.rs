//! The `.mg` language.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| mgcc_fuzz::check_program("fuzzed.mg", bytes));
