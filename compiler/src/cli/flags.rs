//! What the command line can say.

use std::path::PathBuf;

use clap::{ArgGroup, Parser, ValueHint};
use clap_complete::Shell;
use mgcc_runtime::command::Invocation;

use crate::Stage;

const USAGE: &str = "\
mgcc FILE -o OUTPUT
       mgcc --jit FILE [-e NAME] [VALUE]...
       mgcc FILE --emit STAGE
       mgcc FILE --explain
       mgcc opt FILE [--PASS]...";

const EXAMPLES: &str = "\
Examples:
  mgcc --jit add.mlir '[[1,2],[3,4]]' '[[5,6],[7,8]]'   Run a function
  mgcc --jit model.mg -e layer x.npy w.npy --bench      Time one
  mgcc add.mlir -o add && ./add a.npy b.npy             Make an executable
  mgcc add.mlir -o add.o --target aarch64               Make an object, and add.h
  mgcc model.mg --explain                               See what was fused
  mgcc opt add.mlir --convert-mg-to-linalg              Run exactly these passes (see mgcc opt --help)

Environment:
  MGCC_THREADS    The most threads to use [default: the cores that the process may use]
  MGCC_LINKER     The C compiler that links [default: cc, or ARCH-linux-gnu-gcc]
  MGCC_PERF_MAP   If set, --jit names its code for perf, in /tmp/perf-PID.map
  NO_COLOR        If set, diagnostics are plain even on a terminal

The exit status is 0, 1 for a fault in the program or its inputs, 2 for wrong usage,
or what an i32 @main returns.";

/// Compiles MLIR and .mg tensor programs to vectorized, threaded machine code
#[derive(Parser)]
#[command(name = "mgcc", override_usage = USAGE, after_help = EXAMPLES, arg_required_else_help = true)]
#[command(group = ArgGroup::new("ahead").multiple(true).conflicts_with("jit"))]
pub struct Flags {
    /// The program: .mlir, .mg, or - for standard input
    #[arg(required_unless_present = "completions", value_hint = ValueHint::FilePath)]
    pub file: Option<PathBuf>,

    /// Write an executable; an object or library with its header (.o, .a, .so); or .ll or .s
    #[arg(short, long, group = "ahead", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,

    /// Compile for this CPU, run a function, and print its outputs
    #[arg(long)]
    pub jit: bool,

    /// Print the program after a stage, or write it to OUTPUT
    #[arg(long, value_name = "STAGE", group = "ahead")]
    pub emit: Option<Stage>,

    /// Say which lines became which kernel, and why others did not
    #[arg(long)]
    pub explain: bool,

    /// x86_64, aarch64, or a Linux triple [default: this machine's architecture]
    #[arg(long, group = "ahead")]
    pub target: Option<String>,

    /// Compile for one CPU, or `native` [default: code that runs on any]
    #[arg(long, value_name = "NAME", group = "ahead")]
    pub cpu: Option<String>,

    /// Run these MLIR passes first, then lower what is left
    #[arg(long, value_name = "P1,P2", allow_hyphen_values = true)]
    pub passes: Option<String>,

    /// Drop the checks on the indices of loads and stores
    #[arg(long)]
    pub unchecked: bool,

    /// Find the program's external functions in these libraries
    #[arg(long, value_name = "A.so,B.so", value_delimiter = ',', value_hint = ValueHint::FilePath)]
    pub shared_libs: Vec<PathBuf>,

    /// Print the script that completes mgcc's flags in a shell
    #[arg(long, value_name = "SHELL", exclusive = true)]
    pub completions: Option<Shell>,

    #[command(flatten, next_help_heading = "With --jit")]
    pub invocation: Invocation,
}
