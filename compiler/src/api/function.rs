//! Calling a compiled function, and choosing the code that suits the call.
#![allow(unsafe_code)]

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use mgcc_runtime::abi::Entry;
use mgcc_runtime::{Argument, ErrorKind, Layouts, Signature, Value, View};
use smallvec::SmallVec;

use super::lowering::{Call, Part};
use super::stack::on_large_stack;
use super::{Arguments, Error, Module, Outputs, Program, Result, Results};
use crate::backend::{Code, Target};
use crate::pipeline::Stage;

/// A public function, prepared for calls: they look nothing up by name and take no lock.
///
/// ```
/// use ndarray::{Array2, array};
///
/// let add = mgcc::compile("def add(a: tensor[?x?], b: tensor[?x?]) = a + b")?.function("add")?;
/// let a = array![[1.0, 2.0], [3.0, 4.0]];
///
/// let sum: mgcc::Tensor<f64> = add.call((&a, a.t()))?;
/// assert_eq!(sum.view(), array![[2.0, 5.0], [5.0, 8.0]].into_dyn());
///
/// let mut out = Array2::<f64>::zeros((2, 2));
/// add.call_into((&a, &a), (&mut out,))?;
/// assert_eq!(out, array![[2.0, 4.0], [6.0, 8.0]]);
/// # Ok::<(), mgcc::Error>(())
/// ```
///
/// It keeps its code loaded. Clones are cheap, and any number of threads may call it at once.
#[derive(Clone)]
pub struct Function {
    module: Module,
    index: usize,
}

/// How many kinds of call get code of their own. Later kinds share code that assumes nothing.
const SPECIALIZATIONS: usize = 16;

/// The code that has been generated for one function. It only grows, so reading it takes no lock.
#[derive(Default)]
pub(super) struct Variants {
    specialized: [OnceLock<(Call, Variant)>; SPECIALIZATIONS],
    general: OnceLock<Variant>,
    growing: Mutex<()>,
}

struct Variant {
    entry: Entry,
    _code: Arc<Code>,
}

impl Function {
    pub(super) fn new(module: &Module, index: usize) -> Self {
        Self { module: module.clone(), index }
    }

    /// Calls it with a tuple of [`Input`](super::Input)s, and returns its results as `R`.
    ///
    /// The arguments and `R` are checked against the signature before anything runs.
    #[inline]
    pub fn call<R: Results>(&self, arguments: impl Arguments) -> Result<R> {
        if !R::fit(&self.signature().results) {
            return Err(self.misuse(format_args!("cannot return a `{}`", std::any::type_name::<R>())));
        }
        let mut values = SmallVec::<Value, 2>::new();
        arguments.lend(|arguments| self.call_with(arguments, &[], |value| values.push(value)))?;
        R::from_values(values.into_iter())
    }

    /// Calls it, and writes its results to a tuple of [`Output`](super::Output)s, one for each.
    ///
    /// If they are row-major, the call allocates nothing but the function's own temporaries.
    #[inline]
    pub fn call_into(&self, arguments: impl Arguments, outputs: impl Outputs) -> Result<()> {
        outputs.lend(|outputs| {
            if outputs.len() < self.signature().results.len() {
                return Err(
                    self.misuse(format_args!("needs an output for each result, got {}", outputs.len()))
                );
            }
            arguments.lend(|arguments| self.call_with(arguments, outputs, drop))
        })
    }

    /// Calls it with arguments whose number and types are known only at run time.
    ///
    /// `outputs[i]`, where there is one, is filled with result `i`. The other results go to `receive`, in order.
    #[inline]
    pub fn call_with(
        &self,
        arguments: &[Argument],
        outputs: &[Option<View>],
        receive: impl FnMut(Value),
    ) -> Result<()> {
        let select = |layouts| self.entry(layouts, !outputs.is_empty());
        // SAFETY: the entry is this function's for these layouts, and `self` keeps it loaded.
        unsafe { mgcc_runtime::call(self.signature(), arguments, outputs, select, receive) }
    }

    /// Generates the code for calls like this one, so that none of them waits for it. Nothing is run.
    ///
    /// With `()` for `outputs`, it prepares for [`call`](Self::call).
    pub fn prepare(&self, arguments: impl Arguments, outputs: impl Outputs) -> Result<()> {
        let stopped = outputs.lend(|outputs| {
            let stop = |layouts| Err(Stop(self.entry(layouts, !outputs.is_empty()).map(drop)));
            // SAFETY: no entry is given, so none is called.
            arguments.lend(|arguments| unsafe {
                mgcc_runtime::call(self.signature(), arguments, outputs, stop, drop)
            })
        });
        stopped.or_else(|Stop(outcome)| outcome)
    }

    /// Its name, parameters and results.
    #[inline]
    pub fn signature(&self) -> &Signature {
        &self.program().signatures()[self.index]
    }

    /// The program that it is part of.
    #[inline]
    pub fn program(&self) -> &Program {
        &self.module.0.program
    }

    /// The function as text after `stage`, as it was last generated, or else for any layouts.
    pub fn emit(&self, stage: Stage) -> Result<String> {
        let last = self.variants().specialized.iter().map_while(OnceLock::get).last();
        let call = last.map_or_else(Call::any, |&(call, _)| call);
        self.program().emit_part(Part::Function(&self.signature().name, call), stage, &Target::host())
    }

    /// The entry for calls with these layouts, for [`mgcc_runtime::call`]. It is generated if need be.
    #[inline]
    pub fn entry(&self, layouts: Layouts, has_outputs: bool) -> Result<Entry> {
        self.compiled(layouts, has_outputs).map_or_else(|| self.generate(Call { layouts, has_outputs }), Ok)
    }

    /// As [`entry`](Self::entry), if that would not have to generate code.
    #[inline]
    pub fn compiled(&self, layouts: Layouts, has_outputs: bool) -> Option<Entry> {
        let (variants, wanted) = (self.variants(), Call { layouts, has_outputs });
        let specialized =
            variants.specialized.iter().map_while(OnceLock::get).find(|(call, _)| *call == wanted);
        Some(specialized.map(|(_, variant)| variant).or_else(|| variants.general.get())?.entry)
    }

    #[cold]
    fn generate(&self, call: Call) -> Result<Entry> {
        on_large_stack(|| Ok(self.add_variant(call)))?
    }

    fn add_variant(&self, call: Call) -> Result<Entry> {
        let variants = self.variants();
        let _alone = variants.growing.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(entry) = self.compiled(call.layouts, call.has_outputs) {
            return Ok(entry);
        }
        let free = variants.specialized.iter().find(|place| place.get().is_none());
        let call = if free.is_some() { call } else { Call::any() };
        let (code, addresses) = self.module.0.generate(Part::Function(&self.signature().name, call))?;
        let variant = Variant::new(&code, addresses[0]);
        Ok(match free {
            Some(place) => place.get_or_init(|| (call, variant)).1.entry,
            None => variants.general.get_or_init(|| variant).entry,
        })
    }

    #[inline]
    fn variants(&self) -> &Variants {
        &self.module.0.functions[self.index]
    }

    #[cold]
    fn misuse(&self, why: fmt::Arguments) -> Error {
        mgcc_runtime::Error::new(ErrorKind::Type, format!("`{}` {why}", self.signature())).into()
    }
}

impl Variants {
    /// Makes the entry at `address` serve every call.
    pub fn settle(&self, code: &Arc<Code>, address: usize) {
        self.general.get_or_init(|| Variant::new(code, address));
    }
}

impl Variant {
    fn new(code: &Arc<Code>, address: usize) -> Self {
        // SAFETY: the address is that of an entry in `code`, which is kept beside it.
        let entry =
            unsafe { std::mem::transmute::<*const (), Entry>(std::ptr::with_exposed_provenance(address)) };
        Self { entry, _code: Arc::clone(code) }
    }
}

/// Leaves a call before it runs.
struct Stop(Result<()>);

impl From<mgcc_runtime::Error> for Stop {
    fn from(error: mgcc_runtime::Error) -> Self {
        Self(Err(error.into()))
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self.signature(), f)
    }
}
