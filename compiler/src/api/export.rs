//! Writes a program to a file, of the kind that the file's name asks for.

use std::io::Write;
use std::path::{Path, PathBuf};

use mgcc_runtime::file;

use super::lowering::Part;
use super::{Program, Result};
use crate::backend::{self, Form, Kind, Target, system};
use crate::export::{self, Product};
use crate::ir::Op;
use crate::pipeline::Stage;
use crate::tensor::mg_to_linalg::PRINT_PREFIX;

impl Program {
    /// Compiles every function for `target`, as `mgcc -o` does. The file is written whole or not at all.
    ///
    /// | extension | file |
    /// |---|---|
    /// | `.o`, `.a`, `.so` | an object or a library, with a C header beside it |
    /// | `.ll`, `.s` | LLVM IR, assembly |
    /// | any other | an executable |
    ///
    /// An executable or a shared library is linked with the shared `libraries`.
    pub fn export(&self, path: impl AsRef<Path>, target: &Target, libraries: &[PathBuf]) -> Result<()> {
        let path = path.as_ref();
        let (kind, form) = kind_of(path)?;
        let product = match kind {
            Kind::Executable => Product::Executable,
            Kind::Archive | Kind::Shared => Product::Library,
            Kind::Object => Product::Object,
        };
        if kind == Kind::Executable {
            self.check_callable(None)?;
        }
        let header =
            (kind != Kind::Executable && form == Form::Object).then(|| header_path(path)).transpose()?;
        let bytes = self.lower(Part::Whole, Stage::LlvmDialect, target, |module, _| {
            let prints = |op: Op| op.symbol().is_some_and(|name| name.starts_with(PRINT_PREFIX));
            if (kind, form) == (Kind::Object, Form::Object) && module.body().ops().into_iter().any(prints) {
                let refusal = system("the program prints, and an object has no runtime to do that");
                return Err(refusal.note("write a library instead: end its name in .a or .so").into());
            }
            let exported = export::add(module, self.signatures(), product)?;
            let code = backend::generate(module, target, &exported, form)?;
            backend::link(code, module, kind, target, &exported, libraries)
        })?;
        write(path, matches!(kind, Kind::Executable | Kind::Shared), &bytes)?;
        header.map_or(Ok(()), |header| write(&header, false, export::header(self.signatures()).as_bytes()))
    }
}

/// Where the header of a library goes, unless someone else's file is there.
fn header_path(library: &Path) -> Result<PathBuf> {
    let path = library.with_extension("h");
    if path.exists() && !std::fs::read(&path).is_ok_and(|text| export::is_generated_header(&text)) {
        let refusal =
            system(format!("`{}` was not written by mgcc, and would be overwritten", path.display()));
        return Err(refusal.note("move it, or give the output another name").into());
    }
    Ok(path)
}

fn kind_of(path: &Path) -> Result<(Kind, Form)> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_versioned = path.file_name().unwrap_or_default().to_string_lossy().contains(".so.");
    Ok(match extension.as_str() {
        _ if is_versioned => return Err(refuse_name(path)),
        "o" => (Kind::Object, Form::Object),
        "a" => (Kind::Archive, Form::Object),
        "so" => (Kind::Shared, Form::Object),
        "ll" => (Kind::Object, Form::Llvm),
        "s" => (Kind::Object, Form::Assembly),
        "mlir" | "mg" | "h" | "c" | "cpp" | "npy" | "dylib" | "dll" | "lib" | "obj" | "bc" => {
            return Err(refuse_name(path));
        }
        _ => (Kind::Executable, Form::Object),
    })
}

fn refuse_name(path: &Path) -> super::Error {
    let refusal = system(format!("`{}` is not a name for an executable", path.display()));
    refusal.note("the other outputs end in .o, .a, .so, .ll and .s; `--emit` writes MLIR").into()
}

fn write(path: &Path, executable: bool, bytes: &[u8]) -> Result<()> {
    Ok(file::replace(path, if executable { 0o777 } else { 0o666 }, |file| file.write_all(bytes))?)
}
