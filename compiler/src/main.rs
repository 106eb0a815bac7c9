//! The `mgcc` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    mgcc::cli::main(std::env::args_os()).into()
}
