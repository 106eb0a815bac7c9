//! Links an object with the runtime, through the system's linker.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use super::target::Architecture;
use super::{Externals, Target, archive, system};
use crate::diagnostic::{Error, Result};
use crate::ir::Op;

/// A kind of file that holds machine code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Object,
    Archive,
    Shared,
    Executable,
}

/// Rust's own bitcode makes `nm` and `ar` load a plugin, which fails unless its LLVM is as new. The table of
/// significant addresses holds symbols' numbers, which change.
const DISCARD: &str = "SECTIONS { /DISCARD/ : { *(.llvmbc .llvmcmd .llvm_addrsig) } }";

/// The bytes of the file that holds `object`, which was generated from `module`, and what it needs.
pub fn link(
    object: Vec<u8>,
    module: Op,
    kind: Kind,
    target: &Target,
    exported: &[String],
    libraries: &[PathBuf],
) -> Result<Vec<u8>> {
    if kind == Kind::Object {
        return Ok(object);
    }
    if exported.is_empty() {
        return Err(system("the program has no public function for a library to export").into());
    }
    let architecture = target.architecture();
    let runtime = runtime(architecture)?;
    let scratch = |error: io::Error| system(format!("cannot use the temporary folder: {error}"));
    let folder = tempfile::Builder::new().prefix("mgcc").tempdir().map_err(scratch)?;
    let file = |name| folder.path().join(name);
    fs::write(file("program.o"), object)
        .and_then(|()| fs::write(file("runtime.a"), runtime))
        .map_err(scratch)?;

    let mut linker = Command::new(linker(architecture));
    linker.arg(file("program.o"));
    if kind != Kind::Archive {
        // Before the runtime, where Rust has slower functions of the same names, such as `cbrt` and `fma`.
        linker.arg("-lm");
    }
    linker.arg(file("runtime.a")).arg("-o").arg(file("linked")).arg("-Wl,--gc-sections");
    match kind {
        Kind::Archive => {
            fs::write(file("script"), DISCARD).map_err(scratch)?;
            linker.arg("-T").arg(file("script"));
            linker.args(["-r", "-nostdlib", "-Wl,--strip-debug,--force-group-allocation"]);
            linker.args(exported.iter().flat_map(|name| ["-Xlinker".into(), format!("--undefined={name}")]));
        }
        Kind::Shared => {
            // The runtime's threads run its code for as long as the process lives.
            linker.args(["-shared", "-Wl,--strip-debug,--exclude-libs=ALL,-Bsymbolic,-z,nodelete"]);
        }
        // Linked statically, it runs under an emulator without the other architecture's C library.
        _ if architecture != Architecture::HOST && libraries.is_empty() => _ = linker.args(["-s", "-static"]),
        _ => _ = linker.arg("-s"),
    }
    if kind != Kind::Archive {
        linker.args(libraries.iter().flat_map(|path| library_arguments(path)));
        linker.args(["-static-libgcc", "-Wl,--as-needed", "-lm", "-lpthread", "-ldl"]);
    }
    run(linker, architecture, &Externals::of(module))?;
    let linked = fs::read(file("linked")).map_err(scratch)?;
    if kind == Kind::Archive { archive::of(&linked, exported) } else { Ok(linked) }
}

/// The static library that `build.rs` made of the runtime.
fn runtime(architecture: Architecture) -> Result<&'static [u8]> {
    static X86_64: &[u8] = include_bytes!(env!("MGCC_RUNTIME_x86_64"));
    static AARCH64: &[u8] = include_bytes!(env!("MGCC_RUNTIME_aarch64"));
    let archive = if architecture == Architecture::X86_64 { X86_64 } else { AARCH64 };
    if archive.is_empty() {
        let name = architecture.name();
        return Err(system(format!(
            "this mgcc has no runtime for {name}, which executables and libraries need"
        ))
        .note(format!("run `rustup target add {name}-unknown-linux-gnu`, and build mgcc again"))
        .note("an object (`-o k.o`) needs no runtime")
        .into());
    }
    Ok(archive)
}

fn linker(architecture: Architecture) -> OsString {
    env::var_os("MGCC_LINKER").unwrap_or_else(|| match architecture {
        Architecture::HOST => "cc".into(),
        other => format!("{}-linux-gnu-gcc", other.name()).into(),
    })
}

/// Links a library so that it is found again when the output runs.
fn library_arguments(path: &Path) -> Vec<OsString> {
    match path.canonicalize() {
        Ok(path) => {
            let folder = path.parent().unwrap_or(&path).into();
            vec![path.into(), "-Xlinker".into(), "-rpath".into(), "-Xlinker".into(), folder]
        }
        Err(_) => vec![OsString::from_iter(["-l:".as_ref(), path.as_os_str()])],
    }
}

fn run(mut linker: Command, architecture: Architecture, externals: &Externals) -> Result<()> {
    let name = linker.get_program().to_string_lossy().into_owned();
    let output = linker.env("LC_ALL", "C").output().map_err(|error| {
        let packages = match architecture {
            Architecture::HOST => "gcc libc6-dev",
            other => cross_packages(other),
        };
        system(format!("cannot run the linker `{name}`: {error}"))
            .note(format!("on Debian or Ubuntu, `apt install {packages}`; or name another in MGCC_LINKER"))
    })?;
    if output.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let missed = |name: &&str| {
        said.contains(&format!("undefined reference to `{name}'"))
            || said.contains(&format!("undefined symbol: {name}\n"))
    };
    let undefined: Vec<_> = externals.names().filter(missed).map(|name| externals.undefined(name)).collect();
    if undefined.is_empty() {
        return Err(system(format!("the linker `{name}` failed")).note(said.trim_end()).into());
    }
    Err(Error(undefined))
}

fn cross_packages(architecture: Architecture) -> &'static str {
    match architecture {
        Architecture::X86_64 => "gcc-x86-64-linux-gnu libc6-dev-amd64-cross",
        Architecture::Aarch64 => "gcc-aarch64-linux-gnu libc6-dev-arm64-cross",
    }
}
