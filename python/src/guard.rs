//! Checks that a binding which a trace followed is still the same.
#![allow(unsafe_code)]

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyInt, PyList, PyString};
use pyo3::{PyTraverseError, PyVisit, ffi, intern};

/// `container` has `value` at `key`. A value of `NotImplemented` says that it has nothing there.
#[derive(FromPyObject)]
pub struct Guard {
    #[pyo3(from_py_with = kind)]
    kind: Kind,
    container: Py<PyAny>,
    key: Py<PyAny>,
    value: Py<PyAny>,
}

enum Kind {
    Item,
    Attribute,
    Cell,
    Length,
    /// The bytes of an array.
    Contents,
}

fn kind(name: &Bound<'_, PyAny>) -> PyResult<Kind> {
    Ok(match name.extract()? {
        "item" => Kind::Item,
        "attribute" => Kind::Attribute,
        "cell" => Kind::Cell,
        "contents" => Kind::Contents,
        _ => Kind::Length,
    })
}

#[pyfunction]
pub fn guard_holds(py: Python<'_>, guard: Guard) -> PyResult<bool> {
    guard.holds(py)
}

impl Guard {
    #[inline]
    pub fn holds(&self, py: Python<'_>) -> PyResult<bool> {
        let (container, key, value) = (self.container.bind(py), self.key.bind(py), self.value.bind(py));
        let found = match self.kind {
            Kind::Length => return Ok(container.len()? == value.extract::<usize>()?),
            Kind::Contents => return container.call_method0(intern!(py, "tobytes"))?.eq(value),
            Kind::Attribute => container.getattr_opt(key.cast::<PyString>()?)?,
            // SAFETY: the function checks that it has a cell, and returns a new reference or null.
            Kind::Cell => unsafe { Bound::from_owned_ptr_or_opt(py, ffi::PyCell_Get(container.as_ptr())) },
            Kind::Item => match container.cast::<PyDict>() {
                Ok(dictionary) => dictionary.get_item(key)?,
                Err(_) => container.cast::<PyList>()?.get_item(key.extract()?).ok(),
            },
        };
        Ok(found.map_or_else(|| value.is(py.NotImplemented().into_bound(py)), |found| is_same(&found, value)))
    }

    pub fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        [&self.container, &self.key, &self.value].into_iter().try_for_each(|object| visit.call(object))
    }
}

/// Whether nothing can tell the two apart: they are one object, or equal strings or real numbers.
#[inline]
pub fn is_same(a: &Bound<'_, PyAny>, b: &Bound<'_, PyAny>) -> bool {
    a.is(b) || (a.get_type_ptr() == b.get_type_ptr() && is_equal_constant(a, b))
}

fn is_equal_constant(a: &Bound<'_, PyAny>, b: &Bound<'_, PyAny>) -> bool {
    match (a.cast_exact::<PyFloat>(), b.cast_exact::<PyFloat>()) {
        (Ok(a), Ok(b)) => a.value().to_bits() == b.value().to_bits(),
        _ => {
            (a.is_exact_instance_of::<PyString>() || a.is_exact_instance_of::<PyInt>())
                && a.eq(b).unwrap_or(false)
        }
    }
}
