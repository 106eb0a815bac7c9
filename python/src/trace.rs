//! One compiled trace of a NumPy function, with everything that it assumes.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use mgcc::runtime::{Argument, ErrorKind, Value};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use pyo3::{PyTraverseError, PyVisit};
use smallvec::SmallVec;

use crate::call::{Arguments, Results, call};
use crate::errors::exception;
use crate::guard::Guard;
use crate::pattern::Pattern;
use crate::program::Program;
use crate::results;
use crate::shortcut::Shortcut;

/// So many of the first kinds of brief call get a shortcut.
const SHORTCUTS: usize = 4;
/// Some calls cannot have one, such as those with unaligned arrays, and finding that out takes time.
const SHORTCUT_ATTEMPTS: usize = 64;

#[pyclass(frozen, module = "mgcc._native")]
pub struct Trace {
    function: mgcc::Function,
    /// The keywords of the call, or whatever else tells how its arguments were arranged.
    structure: Option<Py<PyAny>>,
    /// For the arguments, and then for the captured arrays.
    patterns: Vec<Pattern>,
    captured: Vec<Py<PyAny>>,
    /// The positions of the patterns that the program takes.
    passed: Vec<usize>,
    guards: Vec<Guard>,
    /// For each result, the order of its axes, or `None` for a scalar.
    results: Vec<Option<Vec<usize>>>,
    /// Makes the function's return value of the results, unless that is the only one or a tuple of all.
    rebuild: Option<Py<PyAny>>,
    /// Up to this many elements in all the arguments, a call keeps the GIL.
    brief_elements: usize,
    room: usize,
    shortcuts: [OnceLock<Shortcut>; SHORTCUTS],
    attempts: AtomicUsize,
}

#[pymethods]
impl Trace {
    /// `traced` is the tracer's `Traced`, and `program` its text, compiled.
    #[new]
    fn new(program: &Program, traced: &Bound<'_, PyAny>, structure: Option<Py<PyAny>>) -> PyResult<Self> {
        let parameters = |name| traced.getattr(name)?.extract::<Vec<Bound<'_, PyAny>>>();
        let captured = parameters("captured")?;
        let patterns = parameters("arguments")?
            .iter()
            .chain(&captured)
            .map(Pattern::new)
            .collect::<PyResult<Vec<_>>>()?;
        Ok(Self {
            function: program.module.function(traced.getattr("name")?.extract()?).map_err(exception)?,
            structure,
            room: patterns.iter().map(Pattern::room).sum(),
            passed: (0..patterns.len()).filter(|&at| patterns[at].passed).collect(),
            patterns,
            captured: captured
                .iter()
                .map(|it| Ok(it.getattr("example")?.unbind()))
                .collect::<PyResult<_>>()?,
            shortcuts: Default::default(),
            attempts: Default::default(),
            guards: traced.getattr("guards")?.extract()?,
            results: traced.getattr("orders")?.extract()?,
            rebuild: traced.getattr("rebuild")?.extract()?,
            brief_elements: traced.getattr("brief_elements")?.extract()?,
        })
    }

    /// Runs the trace on the arguments that it was made from.
    fn run_first<'py>(&self, arguments: &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyAny>> {
        let (py, mut results) = (arguments.py(), Results::default());
        if !self.matches(py, arguments.as_slice()) {
            return Err(PyValueError::new_err("an array was reshaped while its function was traced"));
        }
        self.run(py, arguments.as_slice(), &mut results).map_err(exception)?;
        self.pack(py, &mut results)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.patterns.iter().try_for_each(|pattern| pattern.traverse(&visit))?;
        self.captured.iter().try_for_each(|array| visit.call(array))?;
        self.guards.iter().try_for_each(|guard| guard.traverse(&visit))?;
        visit.call(&self.structure)?;
        visit.call(&self.rebuild)
    }
}

impl Trace {
    /// What the function returns, if it would trace to the same program for this call.
    #[inline(always)]
    pub fn try_run<'py>(
        &self,
        py: Python<'py>,
        objects: &[Bound<'py, PyAny>],
        structure: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let same_structure = match (structure, &self.structure) {
            (Some(given), Some(own)) => given.is(own) || given.eq(own)?,
            (given, own) => given.is_none() && own.is_none(),
        };
        if !same_structure || objects.len() + self.captured.len() != self.patterns.len() {
            return Ok(None);
        }
        // A guard may run Python code, so the arrays are read only after the last.
        for guard in &self.guards {
            if !guard.holds(py)? {
                return Ok(None);
            }
        }
        let (object, mut results) = (|at| self.object(py, objects, at), Results::default());
        let suits = |at: usize| self.patterns[at].matches(object(at));
        let mut receive = |value| results.add(|at| self.result(py, at, value));
        let mut shortcuts = self.shortcuts.iter().map_while(OnceLock::get);
        let outcome = match shortcuts.find_map(|shortcut| shortcut.try_call(object, suits, &mut receive)) {
            Some(outcome) => outcome,
            None if self.matches(py, objects) => self.run(py, objects, &mut results),
            None => return Ok(None),
        };
        match outcome {
            Ok(()) => self.pack(py, &mut results).map(Some),
            // The sizes may suit another trace. If they suit none, tracing again raises NumPy's error.
            Err(mgcc::Error::Call(error)) if error.kind == ErrorKind::Check => Ok(None),
            Err(error) => Err(exception(error)),
        }
    }

    /// An argument, or after those a captured array.
    #[inline(always)]
    fn object<'a, 'py>(
        &'a self,
        py: Python<'py>,
        objects: &'a [Bound<'py, PyAny>],
        at: usize,
    ) -> &'a Bound<'py, PyAny> {
        objects.get(at).unwrap_or_else(|| self.captured[at - objects.len()].bind(py))
    }

    fn matches(&self, py: Python<'_>, objects: &[Bound<'_, PyAny>]) -> bool {
        self.patterns.iter().enumerate().all(|(at, pattern)| pattern.matches(self.object(py, objects, at)))
    }

    /// Runs the program on arguments that match, and leaves a shortcut if the call is brief.
    #[inline(never)]
    fn run<'py>(
        &self,
        py: Python<'py>,
        objects: &[Bound<'py, PyAny>],
        results: &mut Results<'py>,
    ) -> mgcc::Result<()> {
        let mut room: SmallVec<usize, 16> = smallvec::from_elem(0, self.room);
        let (mut room, mut arguments, mut elements) = (&mut room[..], Arguments::new(), 0_usize);
        for &at in &self.passed {
            // One that cannot be passed is left out, and the call then refuses the count.
            if let Some(argument) = self.patterns[at].argument(self.object(py, objects, at), &mut room) {
                if let Argument::Array(view) = &argument {
                    elements = elements.saturating_add(view.len());
                }
                arguments.push(argument);
            }
        }
        let is_brief = elements < self.brief_elements;
        let receive = |value| results.add(|at| self.result(py, at, value));
        call(py, &self.function, &arguments, &[], is_brief, receive)?;
        if is_brief
            && let Some(free) = self.shortcuts.iter().find(|place| place.get().is_none())
            && self.attempts.fetch_add(1, Relaxed) < SHORTCUT_ATTEMPTS
        {
            let outline = |(at, pattern): (_, &Pattern)| pattern.outline(self.object(py, objects, at));
            let outlines = self.patterns.iter().enumerate().map(outline).collect();
            Shortcut::new(&self.function, outlines, &self.passed, &arguments).map(|new| free.set(new));
        }
        Ok(())
    }

    #[inline(always)]
    fn result<'py>(&self, py: Python<'py>, at: usize, value: Value) -> PyResult<Bound<'py, PyAny>> {
        let Value::Tensor(tensor) = value else { unreachable!("a trace returns tensors") };
        match &self.results[at] {
            Some(order) => results::array(py, tensor, Some(order)),
            None => results::scalar(py, tensor),
        }
    }

    /// What the function returns, from what the program did.
    #[inline(always)]
    fn pack<'py>(&self, py: Python<'py>, results: &mut Results<'py>) -> PyResult<Bound<'py, PyAny>> {
        let objects = results.objects()?;
        if self.rebuild.is_none()
            && objects.len() == 1
            && let Some(only) = objects.pop()
        {
            return Ok(only);
        }
        let tuple = PyTuple::new(py, objects.drain(..))?;
        match &self.rebuild {
            Some(rebuild) => rebuild.bind(py).call1(tuple),
            None => Ok(tuple.into_any()),
        }
    }
}
