//! `mgcc opt`: runs exactly the passes that it is given, with the flags and habits of `mlir-opt`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, ValueHint};
use melior::ir::operation::{OperationLike, OperationPrintingFlags};
use mgcc_runtime::command::quote;
use mgcc_runtime::output;

use super::{refuse_overwrite, report, write_text};
use crate::backend::{system, translate_to_text};
use crate::diagnostic::{self, nearest};
use crate::ir::{self, Context, Op};
use crate::job::Job;
use crate::opt::{self, Pass, doctor, names};
use crate::pipeline::PASSES;
use crate::{Error, Result, Source, Target, front};

const EXAMPLES: &str = "\
Any other flag is a pass, of mgcc or of MLIR: --PASS or --PASS='OPTION=VALUE ...'.

Examples:
  mgcc opt add.mlir --convert-mg-to-linalg --canonicalize
  mgcc opt loop.mlir --pass-pipeline='builtin.module(func.func(cse),convert-scf-to-cf)'
  mgcc opt loop.mlir --convert-to-llvm --emit llvm      If ops are left, says why and corrects the passes";

/// Runs exactly these passes on a program, as mlir-opt does
#[derive(Parser)]
#[command(name = "mgcc opt", override_usage = "mgcc opt [FILE] [--PASS]... [OPTIONS]", after_help = EXAMPLES)]
struct Flags {
    /// The program: .mlir, .mg, or - for standard input
    #[arg(default_value = "-", value_hint = ValueHint::FilePath)]
    file: PathBuf,
    /// Write the result here
    #[arg(short, long, default_value = "-", value_hint = ValueHint::FilePath)]
    output: PathBuf,
    /// Then translate to LLVM IR, as mlir-translate does
    #[arg(long, value_name = "STAGE", value_parser = ["llvm"])]
    emit: Option<String>,
    /// The passes as one text, instead of flags
    #[arg(short, long, value_name = "PIPELINE")]
    pass_pipeline: Option<String>,
    /// Print every pass, and exit
    #[arg(long)]
    list_passes: bool,

    /// x86_64, aarch64, or a Linux triple, for the passes that make kernels
    #[arg(long)]
    target: Option<String>,
    /// One CPU, or `native`, for the passes that make kernels
    #[arg(long, value_name = "NAME")]
    cpu: Option<String>,
    /// Insert no checks on the indices of loads and stores
    #[arg(long)]
    unchecked: bool,

    /// Print the program before each pass, on standard error
    #[arg(long)]
    mlir_print_ir_before_all: bool,
    /// Print the program after each pass, on standard error
    #[arg(long)]
    mlir_print_ir_after_all: bool,
    /// Print the program before these passes
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    mlir_print_ir_before: Vec<String>,
    /// Print the program after these passes
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    mlir_print_ir_after: Vec<String>,
    /// Leave out the prints after a pass that changed nothing
    #[arg(long)]
    mlir_print_ir_after_change: bool,
    /// Print each op's location
    #[arg(long)]
    mlir_print_debuginfo: bool,
    /// Print ops in their generic form
    #[arg(long)]
    mlir_print_op_generic: bool,
    /// Print the time of each pass, on standard error
    #[arg(long)]
    mlir_timing: bool,
    /// Always so
    #[arg(long, hide = true, aliases = ["mlir-print-ir-module-scope", "verify-each"], action = clap::ArgAction::Count)]
    mlir_disable_threading: u8,
}

/// Runs the command on the arguments after `opt`, and gives its exit status.
pub fn main(arguments: &[OsString]) -> u8 {
    let context = ir::context();
    let (flags, passes, job) = match parse(arguments, &context) {
        Ok(parsed) => parsed,
        Err(usage) => {
            _ = usage.print();
            return usage.exit_code() as u8;
        }
    };
    let done = if flags.list_passes { list_passes() } else { run(&flags, &passes, &job, &context) };
    done.unwrap_or_else(|error| report(&error, None))
}

fn parse(arguments: &[OsString], context: &Context) -> Result<(Flags, Vec<Pass>, Job), clap::Error> {
    let mut command = Flags::command();
    command.build();
    let longs = command
        .get_arguments()
        .flat_map(|flag| flag.get_long().into_iter().chain(flag.get_all_aliases().into_iter().flatten()));
    let longs = Vec::from_iter(longs);
    let (mut own, mut passes) = (vec![OsString::from("mgcc opt")], Vec::new());
    for argument in arguments {
        // As in LLVM's tools, a long flag may have one dash or two.
        let flag = argument.to_str().and_then(|text| text.strip_prefix("--").or(text.strip_prefix('-')));
        match flag.filter(|_| !own.contains(&"--".into())).map(|flag| (flag, Pass::from_flag(flag))) {
            Some((flag, pass)) if longs.contains(&&*pass.name) => own.push(format!("--{flag}").into()),
            Some((_, pass)) if pass.name.len() > 1 => passes.push(pass),
            _ => own.push(argument.clone()),
        }
    }
    let flags = Flags::try_parse_from(own)?;

    let wrong = |message: String| clap::Error::raw(ErrorKind::InvalidValue, format!("{message}\n"));
    if let Some(pipeline) = &flags.pass_pipeline {
        if let Some(pass) = passes.first() {
            return Err(wrong(format!(
                "`--pass-pipeline` cannot be used with a pass as a flag, as `--{}` is",
                pass.name
            )));
        }
        passes = opt::parse(pipeline).map_err(|error| wrong(error.to_string()))?;
    }
    let watched = flags.mlir_print_ir_before.iter().chain(&flags.mlir_print_ir_after);
    for pass in passes.iter().cloned().chain(watched.map(|name| Pass::from_flag(name))) {
        pass.check(context).map_err(|mut error| {
            if error.0[0].notes.is_empty() {
                error.0[0] = error.0[0].clone().suggest(nearest(&pass.name, longs.iter().copied()));
            }
            wrong(error.to_string())
        })?;
    }
    let target = Target::new(flags.target.as_deref(), flags.cpu.as_deref())
        .map_err(|error| wrong(error.to_string()))?;
    let job = Job { checked: !flags.unchecked, ..Job::new(target.isas().into()) };
    Ok((flags, passes, job))
}

fn list_passes() -> Result<u8> {
    let ours =
        PASSES.iter().map(|pass| format!("--{:46} mgcc's, in the stage `{}`\n", pass.flag, pass.stage));
    let theirs = names::MLIR_PASSES.iter().map(|(name, summary)| format!("--{name:46} {summary}\n"));
    output::write(|out| out.write_all(String::from_iter(ours.chain(theirs)).as_bytes()))?;
    Ok(0)
}

fn run(flags: &Flags, passes: &[Pass], job: &Job, context: &Context) -> Result<u8> {
    refuse_overwrite(&flags.file, &flags.output)?;
    let source = Source::read(&flags.file)?.into();
    let in_source = |faults| Error::in_source(faults, &source);
    let program = front::read(context, &source).map_err(in_source)?;
    let module = Op::module(&program);
    let untouched = flags.emit.as_ref().map(|_| module.copy_module());

    let text = run_passes(flags, passes, module, job).and_then(|()| match flags.emit {
        Some(_) if doctor::is_lowered(module) => translate_to_text(module),
        Some(_) => Err(system("ops are left that LLVM IR cannot be made of").into()),
        None => print(flags, module),
    });
    let faults = match text {
        Ok(text) => return write_text(&text, &flags.output).map(|()| 0),
        Err(faults) => faults,
    };
    let diagnosis = untouched.and_then(|untouched| doctor::examine(Op::module(&untouched), passes, job));
    let doctor::Diagnosis { faults, cure } = diagnosis.unwrap_or(doctor::Diagnosis { faults, cure: None });
    let status = report(&in_source(faults), None);
    if let Some(cure) = cure {
        tell(&format!(
            "\nhelp: these passes were tried, and give LLVM IR:\n  {}",
            command(&flags.file, &cure)
        ));
    }
    Ok(status)
}

fn command(file: &Path, passes: &[Pass]) -> String {
    let file = file.to_string_lossy();
    let words = ["mgcc opt", &quote(&file), &opt::flags(passes), "--emit llvm"];
    itertools::join(words.iter().filter(|word| !word.is_empty()), " ")
}

fn run_passes(flags: &Flags, passes: &[Pass], module: Op, job: &Job) -> diagnostic::Result<()> {
    let mut times = Vec::new();
    for pass in passes {
        let dump = |when: &str, text: &str| {
            tell(&format!("// -----// IR Dump {when} {} //----- //\n{text}", pass.name))
        };
        if flags.mlir_print_ir_before_all || flags.mlir_print_ir_before.contains(&pass.name) {
            dump("Before", &print(flags, module)?);
        }
        let is_watched = flags.mlir_print_ir_after_all || flags.mlir_print_ir_after.contains(&pass.name);
        let before =
            (is_watched && flags.mlir_print_ir_after_change).then(|| print(flags, module)).transpose()?;
        let start = Instant::now();
        pass.run(module, job)?;
        times.push((pass.name.as_str(), start.elapsed()));
        let after = is_watched.then(|| print(flags, module)).transpose()?;
        after.filter(|after| Some(after) != before.as_ref()).inspect(|after| dump("After", after));
    }
    if flags.mlir_timing {
        tell(&timing(times));
    }
    Ok(())
}

fn print(flags: &Flags, module: Op) -> diagnostic::Result<String> {
    let style = OperationPrintingFlags::new().enable_debug_info(flags.mlir_print_debuginfo, false);
    let style = if flags.mlir_print_op_generic { style.print_generic_operation_form() } else { style };
    let text = module.as_melior().to_string_with_flags(style).map_err(system)?;
    Ok(if flags.mlir_print_op_generic { text } else { mgcc_dialect::syntax::to_custom(&text) })
}

/// The table of `mlir-opt --mlir-timing`.
fn timing(mut times: Vec<(&str, Duration)>) -> String {
    let total: Duration = times.iter().map(|(_, time)| time).sum();
    times.push(("Total", total));
    let row = |(name, time): (&str, Duration)| {
        let share = 100.0 * time.div_duration_f64(total.max(Duration::from_nanos(1)));
        format!("\n  {:8.4} ({share:5.1}%)  {name}", time.as_secs_f64())
    };
    let (rule, rows) = (format!("==={}===", "-".repeat(73)), String::from_iter(times.into_iter().map(row)));
    format!(
        "{rule}\n{:>54}\n{rule}\n  Total Execution Time: {:.4} seconds\n\n  ----Wall Time----  ----Name----{rows}",
        "... Execution time report ...",
        total.as_secs_f64()
    )
}

/// Writes a line on standard error, whose loss is no fault.
fn tell(text: &str) {
    _ = writeln!(io::stderr(), "{text}");
}
