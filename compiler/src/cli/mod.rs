//! The `mgcc` command, as a function, so that the Python package can bring it too.

mod explain;
mod flags;
mod jit;
mod opt;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches};
use mgcc_runtime::{command, file, output};

use self::flags::Flags;
use crate::api::stack::on_large_stack;
use crate::backend::{self, system};
use crate::{Error, Options, Program, Result, Source, Target};

/// Runs the command on `arguments`, of which the first is its own name, and gives its exit status.
///
/// It is meant to be all that its process does: it runs any program, trusted or not, and ends the process
/// if standard output is closed.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments: Vec<_> = arguments.into_iter().collect();
    backend::exit_on_fatal_errors();
    on_large_stack(|| Ok(dispatch(arguments))).unwrap_or_else(|faults| report(&faults.into(), None))
}

fn dispatch(arguments: Vec<OsString>) -> u8 {
    if arguments.get(1).is_some_and(|first| first == "opt") {
        return opt::main(&arguments[2..]);
    }
    let (flags, target) = match parse(arguments) {
        Ok(parsed) => parsed,
        Err(usage) => {
            _ = usage.print();
            return usage.exit_code() as u8;
        }
    };
    let program = match &flags.file {
        Some(file) => read(file, &flags),
        None => return complete(&flags).map_or_else(|error| report(&error, None), |()| 0),
    };
    match program {
        Ok(program) => {
            // The process is about to end, which is quicker than taking MLIR's context apart.
            let program = std::mem::ManuallyDrop::new(program);
            run(&program, &flags, &target).unwrap_or_else(|error| report(&error, Some(program.source())))
        }
        Err(error) => report(&error, None),
    }
}

fn parser() -> clap::Command {
    static VERSION: LazyLock<String> =
        LazyLock::new(|| format!("{} (LLVM {})", env!("CARGO_PKG_VERSION"), backend::llvm_version()));
    Flags::command().version(VERSION.as_str()).bin_name("mgcc")
}

fn parse(arguments: Vec<OsString>) -> Result<(Flags, Target), clap::Error> {
    let arguments = arguments.into_iter().map(command::protect_negative);
    let flags = Flags::from_arg_matches(&parser().try_get_matches_from(arguments)?)?;
    let wrong = |message: &str| parser().error(ErrorKind::ArgumentConflict, message);
    if !flags.jit && !flags.invocation.is_empty() {
        return Err(wrong("there can be only one FILE, and running it, with values or -e, needs --jit"));
    }
    if !(flags.jit || flags.explain || flags.emit.is_some() || flags.output.is_some() || flags.file.is_none())
    {
        return Err(wrong("say what to do with the program: -o OUTPUT, --jit, --emit STAGE or --explain"));
    }
    if flags.emit.is_none() && flags.output.as_deref() == Some(Path::new("-")) {
        return Err(wrong("only text goes to standard output: choose it with --emit"));
    }
    let target = if flags.jit {
        Ok(Target::host())
    } else {
        Target::new(flags.target.as_deref(), flags.cpu.as_deref())
    };
    Ok((flags, target.map_err(|error| wrong(&error.to_string()))?))
}

fn complete(flags: &Flags) -> Result<()> {
    let mut script = Vec::new();
    if let Some(shell) = flags.completions {
        clap_complete::generate(shell, &mut parser(), "mgcc", &mut script);
    }
    Ok(output::write(|out| out.write_all(&script))?)
}

fn read(file: &Path, flags: &Flags) -> Result<Program> {
    flags
        .output
        .iter()
        .chain(flags.invocation.saved())
        .try_for_each(|output| refuse_overwrite(file, output))?;
    let options = Options { passes: flags.passes.clone().unwrap_or_default(), unchecked: flags.unchecked };
    Program::new(Source::read(file)?, &options)
}

fn refuse_overwrite(input: &Path, output: &Path) -> Result<()> {
    let input = if input == Path::new("-") { Path::new("/dev/stdin") } else { input };
    let identity =
        |path| fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|file| (file.dev(), file.ino()));
    if identity(input).is_some_and(|input| Some(input) == identity(output)) {
        let message = format!("the output `{}` is the input, and would overwrite it", output.display());
        return Err(system(message).into());
    }
    Ok(())
}

/// Writes to a file, or for `-` to standard output.
fn write_text(text: &str, path: &Path) -> Result<()> {
    let write = |out: &mut dyn Write| writeln!(out, "{}", text.trim_end());
    Ok(if path == Path::new("-") {
        output::write(write)
    } else {
        file::replace(path, 0o666, |file| write(file))
    }?)
}

fn run(program: &Program, flags: &Flags, target: &Target) -> Result<u8> {
    if flags.explain {
        let remarks = program.explain(target)?;
        output::write(|out| explain::write(out, &remarks, program.source()))?;
    }
    match (flags.emit, flags.output.as_deref()) {
        (Some(stage), path) => write_text(&program.emit(stage, target)?, path.unwrap_or(Path::new("-")))?,
        (None, Some(path)) => program.export(path, target, &flags.shared_libs)?,
        (None, None) if flags.jit => return jit::run(program, flags),
        (None, None) => {}
    }
    Ok(0)
}

/// Shows an error on standard error, and gives the exit status for it.
pub(crate) fn report(error: &Error, source: Option<&Source>) -> u8 {
    let colour = io::stderr().is_terminal() && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    _ = io::stderr().write_all(error.render(source, colour).as_bytes());
    match error {
        Error::Compile(_) => 1,
        Error::Call(error) => error.exit_status(),
    }
}
