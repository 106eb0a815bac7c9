//! A program that is ready to run in this process, and the code that has been generated for it.
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use mgcc_runtime::ErrorKind;

use super::function::Variants;
use super::lowering::Part;
use super::{Function, Program, Result};
use crate::backend::{self, Code, Externals, Resolver, Target};
use crate::diagnostic::{Diagnostic, Kind, nearest};
use crate::lower::entry;
use crate::pipeline::Stage;

/// A program that is ready to run in this process.
///
/// A function's code is generated at its first call, for this CPU and for the layouts of that call's
/// tensors. Clones are cheap, and the code is freed when the last clone and the last [`Function`] are dropped.
#[derive(Clone)]
pub struct Module(pub(super) Arc<Loaded>);

/// Where a trusted program's external functions are found, apart from the runtime and the C library.
#[derive(Clone, Debug, Default)]
pub struct Imports {
    functions: BTreeMap<String, usize>,
    libraries: Vec<PathBuf>,
}

pub(super) struct Loaded {
    pub program: Program,
    resolver: Arc<Resolver>,
    /// The code of each of the program's signatures.
    pub functions: Vec<Variants>,
}

impl Program {
    /// Readies a program to run in this process, where nothing that it does can crash the host.
    ///
    /// It refuses one whose checks are off, or that has raw pointers, manual deallocation, recursion or
    /// external functions: those are for [`load_trusted`](Self::load_trusted).
    pub fn load(&self) -> Result<Module> {
        let unchecked =
            || self.0.unchecked.then(|| Diagnostic::new(Kind::Invalid, "the program's checks are off"));
        if let Some(why) = self.0.trusted.clone().or_else(unchecked) {
            return Err(self.error(why.note("such a program is trusted, as in C: it needs `load_trusted`")));
        }
        // SAFETY: the program does only what is checked, and no library is loaded.
        unsafe { self.load_trusted(&Imports::default()) }
    }

    /// Readies any program to run in this process. An external function that is not found is an error here.
    ///
    /// ```
    /// use mgcc::{Imports, Options, Program, Source};
    ///
    /// extern "C" fn triple(x: f64) -> f64 {
    ///     3.0 * x
    /// }
    /// let text = "func.func private @triple(f64) -> f64
    ///             func.func @ninefold(%x: f64) -> f64 {
    ///               %y = call @triple(%x) : (f64) -> f64
    ///               %z = call @triple(%y) : (f64) -> f64
    ///               return %z : f64
    ///             }";
    /// let program = Program::new(Source::new("ninefold.mlir", text)?, &Options::default())?;
    /// let imports = Imports::default().function("triple", triple as *const ());
    /// // SAFETY: `triple` has the type that the program declares.
    /// let module = unsafe { program.load_trusted(&imports) }?;
    /// assert_eq!(module.function("ninefold")?.call::<f64>((2.0,))?, 18.0);
    /// # Ok::<(), mgcc::Error>(())
    /// ```
    ///
    /// # Safety
    ///
    /// The libraries must be sound to load, and each external function must have the type that the program
    /// declares. Every call that is then made of the program must be free of what would be undefined in C.
    pub unsafe fn load_trusted(&self, imports: &Imports) -> Result<Module> {
        // SAFETY: the caller vouches for the libraries.
        let resolver = Arc::new(unsafe { Resolver::new(imports.functions.clone(), &imports.libraries) }?);
        let functions = self.signatures().iter().map(|_| Variants::default()).collect();
        let loaded = Loaded { program: self.clone(), resolver, functions };
        // Globals have to be the same for all calls, and what is external has to be found before any.
        if self.0.has_state || self.0.trusted.is_some() {
            let (code, addresses) = loaded.generate(Part::Whole)?;
            for (variants, address) in loaded.functions.iter().zip(addresses) {
                variants.settle(&code, address);
            }
        }
        Ok(Module(Arc::new(loaded)))
    }
}

impl Module {
    /// The public function with this name. Keep it, to call it without looking it up again.
    pub fn function(&self, name: &str) -> Result<Function> {
        self.program().check_callable(Some(name))?;
        let names = || self.program().signatures().iter().map(|signature| signature.name.as_str());
        let index = names().position(|other| other == name).ok_or_else(|| {
            let advice = match nearest(name, names()) {
                Some(other) => format!("did you mean `{other}`?"),
                None => format!("the functions are [{}]", itertools::join(names(), ", ")),
            };
            mgcc_runtime::Error::new(
                ErrorKind::Usage,
                format!("there is no public function `{name}`; {advice}"),
            )
        })?;
        Ok(Function::new(self, index))
    }

    /// Every public function, in the order of [`Program::signatures`].
    pub fn functions(&self) -> impl ExactSizeIterator<Item = Function> {
        (0..self.0.functions.len()).map(|index| Function::new(self, index))
    }

    /// The program that it runs.
    pub fn program(&self) -> &Program {
        &self.0.program
    }
}

impl Loaded {
    /// Generates and loads the code of `part`, and gives the address of each of its entries.
    pub fn generate(&self, part: Part) -> Result<(Arc<Code>, Vec<usize>)> {
        let target = Target::host();
        let entries = match part {
            Part::Whole => self.program.signatures().iter().map(|it| entry::symbol(&it.name)).collect(),
            Part::Function(name, _) => vec![entry::symbol(name)],
        };
        self.program.lower(part, Stage::LlvmDialect, &target, |module, _| {
            let objects = backend::generate_objects(module, &target, &entries)?;
            let (code, addresses) = Code::load(&objects, &entries, &Externals::of(module), &self.resolver)?;
            Ok((Arc::new(code), addresses))
        })
    }
}

impl Imports {
    /// Gives the external function `name` the address of an `extern "C"` function of the host.
    #[must_use]
    pub fn function(mut self, name: impl Into<String>, address: *const ()) -> Self {
        self.functions.insert(name.into(), address.expose_provenance());
        self
    }

    /// Adds a shared library to search, after those already added.
    #[must_use]
    pub fn library(mut self, path: impl Into<PathBuf>) -> Self {
        self.libraries.push(path.into());
        self
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_set().entries(self.functions()).finish()
    }
}
