//! A program that has been read and checked, and what can be seen of it without running it.

use std::fmt;
use std::sync::Arc;

use mgcc_runtime::Signature;

use super::lowering::{Part, lower};
use super::parsed::Parsed;
use super::stack::on_large_stack;
use super::{Error, Result};
use crate::backend::{self, Form, Target};
use crate::diagnostic::{self, Diagnostic, Kind};
use crate::export::{self, Product};
use crate::ir::Op;
use crate::job::{Job, Remark};
use crate::lower::entry;
use crate::pipeline::Stage;
use crate::source::Source;
use crate::{front, interface, opt};

/// A checked program. [`load`](Self::load) runs it here, and [`export`](Self::export) writes it to a file.
///
/// ```
/// use mgcc::{Options, Program, Source, Stage, Target};
///
/// let source = Source::new("scale.mg", "def scale(x: tensor[?], k: f64) = x * k")?;
/// let program = Program::new(source, &Options::default())?;
/// assert_eq!(program.signatures()[0].to_string(), "scale(x: tensor<?xf64>, k: f64) -> tensor<?xf64>");
/// assert!(program.emit(Stage::Asm, &Target::new(Some("aarch64"), None)?)?.contains("fmul"));
/// # Ok::<(), mgcc::Error>(())
/// ```
///
/// Clones are cheap, and share everything.
#[derive(Clone)]
pub struct Program(pub(super) Arc<Checked>);

/// How a program is compiled.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// Passes to run first, MLIR's or ours, as in `canonicalize,cse`. The pipeline lowers what they leave.
    pub passes: String,
    /// Drops the checks on the indices of loads and stores.
    pub unchecked: bool,
}

pub(super) struct Checked {
    source: Arc<Source>,
    parsed: Parsed,
    signatures: Vec<Signature>,
    uncallable: Vec<(String, Diagnostic)>,
    pub unchecked: bool,
    /// The first op that has to be trusted.
    pub trusted: Option<Diagnostic>,
    pub has_state: bool,
}

impl Program {
    /// Reads and verifies every function, and runs the passes in `options`. It generates no code yet.
    pub fn new(source: Source, options: &Options) -> Result<Self> {
        let source = Arc::new(source);
        let checked = on_large_stack(|| Checked::new(&source, options));
        Ok(Self(Arc::new(checked.map_err(|faults| Error::in_source(faults, &source))?)))
    }

    /// The text that it was read from.
    pub fn source(&self) -> &Source {
        &self.0.source
    }

    /// The public functions whose arguments and results are numbers, or tensors or memrefs of numbers.
    #[inline]
    pub fn signatures(&self) -> &[Signature] {
        &self.0.signatures
    }

    /// The program as text after `stage`, on its way to an object for `target`.
    pub fn emit(&self, stage: Stage, target: &Target) -> Result<String> {
        self.emit_part(Part::Whole, stage, target)
    }

    /// Which source lines become which kernel for `target`, and why others do not.
    pub fn explain(&self, target: &Target) -> Result<Vec<Remark>> {
        self.lower(Part::Whole, Stage::LlvmDialect, target, |_, job| Ok(job.remarks.take()))
    }

    pub(super) fn emit_part(&self, part: Part, stage: Stage, target: &Target) -> Result<String> {
        self.lower(part, stage, target, |module, _| {
            let exported = match part {
                _ if stage < Stage::LlvmDialect => Vec::new(),
                Part::Whole => export::add(module, self.signatures(), Product::Object)?,
                Part::Function(name, _) => vec![entry::symbol(name)],
            };
            let form = match stage {
                Stage::Llvm => Form::Llvm,
                Stage::Asm => Form::Assembly,
                _ => return Ok(front::print(module)),
            };
            Ok(String::from_utf8_lossy_owned(backend::generate(module, target, &exported, form)?))
        })
    }

    /// Says why, if the function `name` is public but cannot be called. With no name, if none can be.
    pub(crate) fn check_callable(&self, name: Option<&str>) -> Result<()> {
        let is_meant = |other: &str| name.map_or(self.signatures().is_empty(), |name| name == other);
        match self.0.uncallable.iter().find(|(other, _)| is_meant(other)) {
            Some((_, fault)) => Err(self.error(fault.clone())),
            None if name.is_none() && self.signatures().is_empty() => {
                Err(self.error(Diagnostic::new(Kind::Invalid, "the program has no public function")))
            }
            None => Ok(()),
        }
    }

    /// Lowers a copy of `part` through `stage`, and gives it to `finish`.
    pub(super) fn lower<T: Send>(
        &self,
        part: Part,
        stage: Stage,
        target: &Target,
        finish: impl FnOnce(Op<'_>, &Job) -> diagnostic::Result<T> + Send,
    ) -> Result<T> {
        let finished = self.0.parsed.with(|program| {
            let job = Job { checked: !self.0.unchecked, ..Job::new(target.isas().into()) };
            finish(Op::module(&lower(program, part, &job, stage)?), &job)
        });
        finished.map_err(|faults| self.error(faults))
    }

    pub(super) fn error(&self, faults: impl Into<diagnostic::Error>) -> Error {
        Error::in_source(faults.into(), &self.0.source)
    }
}

impl Checked {
    fn new(source: &Arc<Source>, options: &Options) -> diagnostic::Result<Self> {
        let (mut signatures, mut uncallable) = (Vec::new(), Vec::new());
        let parsed = Parsed::new(|context| {
            let read = front::read(context, source)?;
            let module = Op::module(&read);
            interface::forget_marks(module);
            // Callers know the functions as they are written, whatever the passes make of them.
            signatures = interface::signatures(module, source);
            uncallable = interface::uncallable(module, &signatures);
            if !options.passes.trim().is_empty() {
                entry::remember(module);
                opt::run_first(module, &options.passes)?;
            }
            Ok(read)
        })?;
        let (trusted, has_state) =
            parsed.with(|module| Ok((interface::first_trusted(module), interface::has_state(module))))?;
        Ok(Self {
            source: Arc::clone(source),
            parsed,
            signatures,
            uncallable,
            unchecked: options.unchecked,
            trusted,
            has_state,
        })
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Program").field("source", &self.source().name()).finish_non_exhaustive()
    }
}
