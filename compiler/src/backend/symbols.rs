//! Finds what an object refers to and does not define.
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use itertools::Itertools;
use libloading::Library;

use super::system;
use crate::diagnostic::{Diagnostic, Error, Kind, Place, Result};
use crate::ir::Op;

/// Where the JIT looks for a symbol: among the host's functions, in the runtime, in the user's libraries,
/// and then in the system's.
pub(crate) struct Resolver {
    host_functions: BTreeMap<String, usize>,
    libraries: Vec<Library>,
}

/// The places where a module declares its external functions and globals.
pub(crate) struct Externals(BTreeMap<String, Option<Place>>);

/// The math library, the C library through it, and the helpers for `f16` and `i128`.
static SYSTEM_LIBRARIES: LazyLock<Vec<Library>> = LazyLock::new(|| {
    // SAFETY: the system's libraries are sound to load.
    ["libm.so.6", "libgcc_s.so.1"].into_iter().flat_map(|name| unsafe { Library::new(name) }).collect()
});

/// Whether this machine's C library, math library or compiler helpers define `name`.
pub(crate) fn is_system_symbol(name: &str) -> bool {
    // SAFETY: the symbol is not used.
    SYSTEM_LIBRARIES.iter().any(|library| unsafe { library.get::<*const c_void>(name.as_bytes()) }.is_ok())
}

impl Resolver {
    /// # Safety
    ///
    /// Loading a library runs its initialisers.
    pub unsafe fn new(host_functions: BTreeMap<String, usize>, libraries: &[PathBuf]) -> Result<Self> {
        let load = |path: &Path| {
            // A bare name is a file here if there is one, and otherwise for the loader to search for.
            let found = path.canonicalize().unwrap_or_else(|_| path.into());
            // SAFETY: the caller vouches for the library.
            let library = unsafe { Library::new(found) };
            library.map_err(|error| {
                let cause = std::error::Error::source(&error).unwrap_or(&error).to_string();
                system(format!("cannot load the library `{}`", path.display())).note(cause)
            })
        };
        Ok(Self { host_functions, libraries: libraries.iter().map(|path| load(path)).try_collect()? })
    }

    pub fn resolve<'n>(
        &self,
        names: impl Iterator<Item = &'n str>,
        externals: &Externals,
    ) -> Result<Vec<(&'n str, usize)>> {
        let find =
            |name| self.address(name).map(|address| (name, address)).ok_or_else(|| externals.undefined(name));
        let (found, missing): (Vec<_>, Vec<_>) = names.map(find).partition_result();
        if missing.is_empty() { Ok(found) } else { Err(Error(missing)) }
    }

    fn address(&self, name: &str) -> Option<usize> {
        let in_library = |library: &Library| {
            // SAFETY: the symbol is taken as an address, whatever it is.
            Some(*unsafe { library.get::<*const c_void>(name.as_bytes()) }.ok()? as usize)
        };
        (self.host_functions.get(name).copied())
            .or_else(|| mgcc_runtime::symbol(name))
            .or_else(|| self.libraries.iter().find_map(in_library))
            .or_else(|| SYSTEM_LIBRARIES.iter().find_map(in_library))
    }
}

impl Externals {
    pub fn of(module: Op) -> Self {
        let declarations = module.body().ops().into_iter().filter(|op| op.blocks().is_empty());
        Self(
            declarations.filter_map(|op| Some((op.symbol()?.to_owned(), Place::of(op.location())))).collect(),
        )
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn undefined(&self, name: &str) -> Diagnostic {
        let error = Diagnostic::new(Kind::Invalid, format!("`{name}` is declared, but nothing defines it"));
        let place = self.0.get(name).cloned().flatten();
        Diagnostic { place, ..error }.note("name a library that defines it with `--shared-libs`")
    }
}
