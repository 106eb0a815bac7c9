//! Finds the trace for a call and runs it: the base of `mgcc.Jitted`.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};
use pyo3::{PyTraverseError, PyVisit};

use crate::trace::Trace;
use crate::vectorcall::{self, Slot, Vectorcall};

#[pyclass(frozen, subclass, module = "mgcc._native")]
pub struct Dispatcher {
    slot: Slot,
    /// The subclass adds to this list and trims it.
    #[pyo3(get, name = "_traces")]
    traces: Py<PyList>,
}

#[pymethods]
impl Dispatcher {
    #[new]
    fn new(function: &Bound<'_, PyAny>) -> Self {
        Self { slot: Slot::of::<Self>(), traces: PyList::empty(function.py()).unbind() }
    }

    #[pyo3(signature = (*arguments, **keywords))]
    fn __call__<'py>(
        this: &Bound<'py, Self>,
        arguments: &Bound<'py, PyTuple>,
        keywords: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        vectorcall::call(this, arguments, keywords)
    }

    /// The result in a tuple of one, or `None` if no trace holds.
    fn _replay<'py>(
        &self,
        arguments: &Bound<'py, PyTuple>,
        structure: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Option<(Bound<'py, PyAny>,)>> {
        Ok(self.try_call(arguments.py(), arguments.as_slice(), structure)?.map(|result| (result,)))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.traces)
    }
}

impl Vectorcall for Dispatcher {
    fn slot(&self) -> &Slot {
        &self.slot
    }

    #[inline]
    fn try_call<'py>(
        &self,
        py: Python<'py>,
        arguments: &[Bound<'py, PyAny>],
        structure: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        for trace in self.traces.bind(py) {
            if let Some(result) = trace.cast_exact::<Trace>()?.get().try_run(py, arguments, structure)? {
                return Ok(Some(result));
            }
        }
        Ok(None)
    }
}
