//! Builds the runtime as a static library for each architecture, for `mgcc` to embed, and lists MLIR's passes.
//!
//! Stable Cargo has no artifact dependencies, so this runs Cargo on `runtime/` with its own target folder.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const ARCHITECTURES: [&str; 2] = ["x86_64", "aarch64"];
/// Names a folder that holds `x86_64.a` and `aarch64.a`, which are then embedded instead of built.
const PREBUILT: &str = "MGCC_RUNTIME_ARCHIVES";
/// Names a Rust toolchain's folder, to use for an architecture whose standard library this one lacks.
const CROSS_TOOLCHAIN: &str = "MGCC_CROSS_TOOLCHAIN";

fn main() {
    let missing = out_dir().join("missing.a");
    fs::write(&missing, []).expect("OUT_DIR is writable");
    println!("cargo::rerun-if-changed=build.rs");
    // Relocating LLVM's 285,000 pointers would be a third of the time that the command takes to start.
    println!("cargo::rustc-link-arg-bins=-no-pie");
    for architecture in ARCHITECTURES {
        let path = archive(architecture).unwrap_or_else(|| missing.clone());
        println!("cargo::rustc-env=MGCC_RUNTIME_{architecture}={}", path.display());
    }
    fs::write(out_dir().join("passes.rs"), format!("&{:?}", mlir_passes())).expect("OUT_DIR is writable");
}

/// The name and summary of each pass, from the headers that TableGen made for MLIR.
fn mlir_passes() -> Vec<(String, String)> {
    let include =
        Command::new("llvm-config").arg("--includedir").output().expect("llvm-config is on PATH").stdout;
    let pattern =
        format!("{}/mlir/**/*Passes.h.inc", glob::Pattern::escape(String::from_utf8_lossy(&include).trim()));
    let mut passes = Vec::new();
    for header in glob::glob(&pattern).expect("the pattern is valid").flatten() {
        let text = fs::read_to_string(header).expect("MLIR's headers are readable");
        passes.extend(text.split("getArgument() const override { return \"").skip(1).filter_map(|pass| {
            let (name, rest) = pass.split_once('"')?;
            let summary = rest.split_once("R\"PD(")?.1.split_once(")PD\"")?.0;
            Some((name.to_owned(), Vec::from_iter(summary.split_whitespace()).join(" ")))
        }));
    }
    passes.sort();
    passes
}

fn archive(architecture: &str) -> Option<PathBuf> {
    // Clippy and docs.rs link nothing.
    if watched_variable("CLIPPY_ARGS").is_some() || watched_variable("DOCS_RS").is_some() {
        return None;
    }
    if let Some(folder) = watched_variable(PREBUILT) {
        watch(&folder);
        return folder.join(format!("{architecture}.a")).canonicalize().ok();
    }
    let triple = format!("{architecture}-unknown-linux-gnu");
    let own = PathBuf::from(env::var_os("RUSTC").expect("Cargo sets RUSTC"));
    let cross = watched_variable(CROSS_TOOLCHAIN).map(|folder| folder.join("bin/rustc"));
    let rustc = [own].into_iter().chain(cross).find(|rustc| has_standard_library(rustc, &triple))?;
    Some(build(&rustc, &triple))
}

fn has_standard_library(rustc: &Path, triple: &str) -> bool {
    let Ok(output) = Command::new(rustc).args(["--print", "target-libdir", "--target", triple]).output()
    else {
        return false;
    };
    let folder = PathBuf::from(String::from_utf8_lossy(&output.stdout).trim());
    // `rustup target add` rewrites this list.
    if let Ok(components) = folder.ancestors().nth(2).unwrap_or(&folder).join("components").canonicalize() {
        watch(&components);
    }
    folder.is_dir()
}

fn build(rustc: &Path, triple: &str) -> PathBuf {
    let runtime = Path::new(&env::var_os("CARGO_MANIFEST_DIR").expect("Cargo sets it")).join("../runtime");
    watch(&runtime.join("src"));
    watch(&runtime.join("Cargo.toml"));
    let target = out_dir().join("target");
    let status = Command::new(env::var_os("CARGO").expect("Cargo sets CARGO"))
        .args(["rustc", "--lib", "--crate-type", "staticlib", "--profile", "runtime", "--target", triple])
        .arg("--target-dir")
        .arg(&target)
        .current_dir(&runtime)
        .env("RUSTC", rustc)
        // The outer build's flags, such as `target-cpu=native`, must not reach portable executables.
        .env("CARGO_ENCODED_RUSTFLAGS", "")
        .env("CARGO_BUILD_BUILD_DIR", &target)
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()
        .expect("Cargo can be run");
    assert!(status.success(), "the runtime did not build for {triple}");
    target.join(triple).join("runtime/libmgcc_runtime.a")
}

fn out_dir() -> PathBuf {
    env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR").into()
}

fn watched_variable(name: &str) -> Option<PathBuf> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var_os(name).map(PathBuf::from)
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}
