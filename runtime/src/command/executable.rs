//! What a compiled executable's `main` calls.
#![allow(unsafe_code)]

use std::ffi::{CStr, OsStr, c_char, c_int};
use std::os::unix::ffi::OsStrExt;

use clap::{Args, FromArgMatches};

use super::{Invocation, protect_negative, usage};
use crate::abi::Entry;
use crate::{Error, Signature, call, output};

/// Runs the command line on a table of functions, and gives the exit status.
///
/// # Safety
/// `count` and `words` are `main`'s. `table` is `table_bytes` from [`Signature::encode`], and `entries` has
/// the entry of each of those functions, compiled for any layout.
#[unsafe(no_mangle)]
unsafe extern "C" fn mgrt_main(
    count: c_int,
    words: *const *const c_char,
    table: *const u8,
    table_bytes: usize,
    entries: *const Entry,
) -> c_int {
    // SAFETY: the caller's promise.
    let (words, table) = unsafe {
        let words =
            (0..count as usize).map(|at| OsStr::from_bytes(CStr::from_ptr(*words.add(at)).to_bytes()));
        (words.collect::<Vec<_>>(), std::slice::from_raw_parts(table, table_bytes))
    };
    let signatures = Signature::decode(table).unwrap_or_default();
    let program = words.first().copied().unwrap_or_default().to_string_lossy();
    output::enter_command();

    let parser = Invocation::augment_args(clap::Command::new("mgcc"))
        .about("Runs a function compiled by mgcc, and prints its results, then the memrefs that it writes to")
        .after_help(usage::help(&[&program], &signatures));
    let matches = parser.get_matches_from(words.iter().map(|&word| protect_negative(word.into())));
    let invocation = Invocation::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let status = invocation.run(&[&program], &signatures, |index, arguments, receive| {
        // SAFETY: the caller's promise.
        unsafe { call(&signatures[index], arguments, &[], |_| Ok(*entries.add(index)), receive) }
    });
    status.unwrap_or_else(|error: Error| error.report()).into()
}
