//! One compiled trace of a NumPy function, with everything that it assumes.

use mgcc::runtime::{Argument, Value};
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

#[pyclass(frozen, module = "mgcc._native")]
pub struct Trace {
    function: mgcc::Function,
    /// The keywords of the call, or whatever else tells how its arguments were arranged.
    structure: Option<Py<PyAny>>,
    arguments: Vec<Pattern>,
    captured: Vec<(Pattern, Py<PyAny>)>,
    guards: Vec<Guard>,
    /// For each result, the order of its axes, or `None` for a scalar.
    results: Vec<Option<Vec<usize>>>,
    /// Makes the function's return value of the results, unless that is the only one or a tuple of all.
    rebuild: Option<Py<PyAny>>,
    /// Up to this many elements in all the arguments, a call keeps the GIL.
    brief_elements: usize,
    room: usize,
}

#[pymethods]
impl Trace {
    /// `traced` is the tracer's `Traced`, and `program` its text, compiled.
    #[new]
    fn new(program: &Program, traced: &Bound<'_, PyAny>, structure: Option<Py<PyAny>>) -> PyResult<Self> {
        let parameters = |name| traced.getattr(name)?.extract::<Vec<Bound<'_, PyAny>>>();
        let arguments: Vec<_> = parameters("arguments")?.iter().map(Pattern::new).collect::<PyResult<_>>()?;
        let capture = |parameter| Ok((Pattern::new(parameter)?, parameter.getattr("example")?.unbind()));
        let captured: Vec<_> = parameters("captured")?.iter().map(capture).collect::<PyResult<_>>()?;
        Ok(Self {
            function: program.module.function(traced.getattr("name")?.extract()?).map_err(exception)?,
            structure,
            room: arguments.iter().chain(captured.iter().map(|pair| &pair.0)).map(Pattern::room).sum(),
            arguments,
            captured,
            guards: traced.getattr("guards")?.extract()?,
            results: traced.getattr("orders")?.extract()?,
            rebuild: traced.getattr("rebuild")?.extract()?,
            brief_elements: traced.getattr("brief_elements")?.extract()?,
        })
    }

    /// Runs the trace on the arguments that it was made from.
    fn run_first<'py>(&self, arguments: &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyAny>> {
        let (py, mut values) = (arguments.py(), Results::new());
        match self.matches_arrays(py, arguments.as_slice()) {
            true => self.run(py, arguments.as_slice(), &mut values).map_err(exception)?,
            false => {
                return Err(PyValueError::new_err("an array was reshaped while its function was traced"));
            }
        }
        self.pack(py, &mut values)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.arguments.iter().try_for_each(|pattern| pattern.traverse(&visit))?;
        self.captured.iter().try_for_each(|(_, array)| visit.call(array))?;
        self.guards.iter().try_for_each(|guard| guard.traverse(&visit))?;
        visit.call(&self.structure)?;
        visit.call(&self.rebuild)
    }
}

impl Trace {
    /// Whether the function would trace to the same program for this call.
    #[inline]
    pub fn holds(
        &self,
        py: Python<'_>,
        arguments: &[Bound<'_, PyAny>],
        structure: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<bool> {
        let same_structure = match (structure, &self.structure) {
            (Some(given), Some(own)) => given.is(own) || given.eq(own)?,
            (given, own) => given.is_none() && own.is_none(),
        };
        if !same_structure || !self.matches_arrays(py, arguments) {
            return Ok(false);
        }
        self.guards.iter().try_fold(true, |all, guard| Ok(all && guard.holds(py)?))
    }

    #[inline]
    fn matches_arrays(&self, py: Python<'_>, arguments: &[Bound<'_, PyAny>]) -> bool {
        arguments.len() == self.arguments.len()
            && self.arguments.iter().zip(arguments).all(|(pattern, object)| pattern.matches(object))
            && self.captured.iter().all(|(pattern, array)| pattern.matches(array.bind(py)))
    }

    /// Runs the program on arguments that match.
    #[inline]
    pub fn run<'py>(
        &self,
        py: Python<'py>,
        objects: &[Bound<'py, PyAny>],
        values: &mut Results,
    ) -> mgcc::Result<()> {
        let mut room = SmallVec::<[usize; 16]>::from_elem(0, self.room);
        let (mut room, mut arguments, mut elements) = (&mut room[..], Arguments::new(), 0_usize);
        for (at, pattern) in self.arguments.iter().chain(self.captured.iter().map(|pair| &pair.0)).enumerate()
        {
            let object = objects.get(at).unwrap_or_else(|| self.captured[at - objects.len()].1.bind(py));
            // One that cannot be passed is left out, and the call then refuses the count.
            if pattern.passed
                && let Some(argument) = pattern.argument(object, &mut room)
            {
                if let Argument::Array(view) = &argument {
                    elements = elements.saturating_add(view.len());
                }
                arguments.push(argument);
            }
        }
        call(py, &self.function, &arguments, &[], elements < self.brief_elements, values)
    }

    /// What the function returns, from what the program did.
    #[inline]
    pub fn pack<'py>(&self, py: Python<'py>, values: &mut Results) -> PyResult<Bound<'py, PyAny>> {
        let object = |(value, order): (Value, &Option<Vec<usize>>)| {
            let tensor = value.into_tensor().map_err(exception)?;
            match order {
                Some(order) => results::array(py, tensor, Some(order)),
                None => results::scalar(py, tensor),
            }
        };
        if let ([order], None) = (&self.results[..], &self.rebuild)
            && let Some(value) = values.pop()
        {
            return object((value, order));
        }
        let objects: SmallVec<[_; 8]> =
            values.drain(..).zip(&self.results).map(object).collect::<PyResult<_>>()?;
        let tuple = PyTuple::new(py, objects)?;
        match &self.rebuild {
            Some(rebuild) => rebuild.bind(py).call1(tuple),
            None => Ok(tuple.into_any()),
        }
    }
}
