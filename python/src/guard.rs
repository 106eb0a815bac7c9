//! Checks that a binding which a trace followed is still the same.
#![allow(unsafe_code)]

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyInt, PyList, PyString};
use pyo3::{PyTraverseError, PyVisit, ffi, intern};

/// `container` has `value` at `key`. A value of `NotImplemented` says that it has nothing there.
pub struct Guard {
    kind: Kind,
    container: Py<PyAny>,
    key: Py<PyAny>,
    value: Py<PyAny>,
    /// Where a dictionary had the key, as `PyDict_Next` counts. Looking there is quicker than hashing.
    position: Option<ffi::Py_ssize_t>,
}

enum Kind {
    Item,
    Attribute,
    Cell,
    Length,
    /// The bytes of an array.
    Contents,
}

impl<'py> FromPyObject<'_, 'py> for Guard {
    type Error = PyErr;

    fn extract(guard: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let kind = match guard.getattr("kind")?.extract()? {
            "item" => Kind::Item,
            "attribute" => Kind::Attribute,
            "cell" => Kind::Cell,
            "contents" => Kind::Contents,
            _ => Kind::Length,
        };
        let (container, key) = (guard.getattr("container")?.unbind(), guard.getattr("key")?.unbind());
        let mut guard =
            Self { kind, container, key, value: guard.getattr("value")?.unbind(), position: None };
        if matches!(guard.kind, Kind::Item) {
            let mut entries = (0..SEARCHED).map_while(|position| Some((position, guard.entry(position)?)));
            guard.position = entries.find(|(_, entry)| entry[0] == guard.key.as_ptr()).map(|found| found.0);
        }
        Ok(guard)
    }
}

/// So many entries of a dictionary are searched for a key's position. More would make tracing quadratic.
const SEARCHED: ffi::Py_ssize_t = 1024;

#[pyfunction]
pub fn guard_holds(py: Python<'_>, guard: Guard) -> PyResult<bool> {
    guard.holds(py)
}

impl Guard {
    #[inline]
    pub fn holds(&self, py: Python<'_>) -> PyResult<bool> {
        let entry = self.position.and_then(|position| self.entry(position));
        if entry == Some([self.key.as_ptr(), self.value.as_ptr()]) { Ok(true) } else { self.look_up(py) }
    }

    /// The addresses of the key and value at a position, or the next that there is, if it is in a dictionary.
    #[inline]
    fn entry(&self, mut position: ffi::Py_ssize_t) -> Option<[*mut ffi::PyObject; 2]> {
        let [mut key, mut value] = [std::ptr::null_mut(); 2];
        // SAFETY: every caller has the GIL. The function checks the container's type and the position.
        let found = unsafe { ffi::PyDict_Next(self.container.as_ptr(), &mut position, &mut key, &mut value) };
        (found != 0).then_some([key, value])
    }

    fn look_up(&self, py: Python<'_>) -> PyResult<bool> {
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
