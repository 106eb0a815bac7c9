//! What an argument must be like to share a trace.

use mgcc::runtime::Argument;
use numpy::PyArrayDescr;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt};
use pyo3::{PyTraverseError, PyVisit, intern};

use crate::arrays::{self, Array, ArrayClass, Outline};
use crate::guard::is_same;

pub struct Pattern {
    /// Whether the program takes the argument. If not, the trace only depends on it.
    pub passed: bool,
    like: Like,
}

enum Like {
    /// `order` has the axes from the outermost in memory, and `axes` is in that order.
    Array {
        class: ArrayClass,
        dtype: Py<PyArrayDescr>,
        order: Vec<usize>,
        is_in_order: bool,
        axes: Vec<Axis>,
    },
    AnyFloat,
    IntegerBetween(i64, i64),
    Same(Py<PyAny>),
}

struct Axis {
    /// `None` for any size from 2 up.
    size: Option<usize>,
    /// Whether it has several elements at one address.
    repeats: bool,
}

impl Pattern {
    /// The pattern of one of the tracer's `Parameter`s.
    pub fn new(parameter: &Bound<'_, PyAny>) -> PyResult<Self> {
        let py = parameter.py();
        let example = parameter.getattr(intern!(py, "example"))?;
        let pinned = parameter.getattr(intern!(py, "pinned"))?;
        let like = match parameter.getattr(intern!(py, "kind"))?.extract()? {
            "array" => {
                let (array, class) = Array::of(&example)
                    .zip(ArrayClass::of(&example))
                    .ok_or_else(|| PyTypeError::new_err("expected an array"))?;
                let order: Vec<usize> = parameter.getattr(intern!(py, "order"))?.extract()?;
                let axis = |&axis: &usize| {
                    let (size, stride) = (array.shape()[axis], array.strides()[axis]);
                    let fixed = size < 2 || pinned.contains(axis)?;
                    Ok(Axis { size: fixed.then_some(size), repeats: size > 1 && stride == 0 })
                };
                let axes = order.iter().map(axis).collect::<PyResult<_>>()?;
                let dtype = example.getattr(intern!(py, "dtype"))?.cast_into()?.unbind();
                Like::Array { class, is_in_order: order.is_sorted(), dtype, order, axes }
            }
            "scalar" if pinned.is_empty()? && example.is_instance_of::<PyFloat>() => Like::AnyFloat,
            "scalar" if pinned.is_empty()? => {
                let (low, high) = parameter.getattr(intern!(py, "range"))?.extract()?;
                Like::IntegerBetween(low, high)
            }
            _ => Like::Same(example.unbind()),
        };
        Ok(Self { passed: parameter.getattr(intern!(py, "passed"))?.extract()?, like })
    }

    #[inline]
    pub fn matches(&self, object: &Bound<'_, PyAny>) -> bool {
        match &self.like {
            Like::Array { class, dtype, order, axes, .. } => {
                Array::of_class(object, class).is_some_and(|array| {
                    array.has_dtype(dtype.bind(object.py())) && has_axes(array, order, axes)
                })
            }
            Like::AnyFloat => object.is_exact_instance_of::<PyFloat>(),
            Like::IntegerBetween(low, high) => {
                object.is_exact_instance_of::<PyInt>()
                    && object.extract().is_ok_and(|value| (*low..=*high).contains(&value))
            }
            Like::Same(example) => is_same(object, example.bind(object.py())),
        }
    }

    /// The outline of an object that matches, if any array with that outline would match too.
    pub fn outline(&self, object: &Bound<'_, PyAny>) -> Option<Outline> {
        matches!(self.like, Like::Array { .. }).then(|| Outline::of(object))?
    }

    /// How many numbers [`Self::argument`] needs room for.
    pub fn room(&self) -> usize {
        match &self.like {
            Like::Array { order, is_in_order: false, .. } => 2 * order.len(),
            _ => 0,
        }
    }

    /// An object that matches, as the program takes it. It uses up the start of `room`.
    #[inline]
    pub fn argument<'a>(
        &self,
        object: &'a Bound<'_, PyAny>,
        room: &mut &'a mut [usize],
    ) -> Option<Argument<'a>> {
        match &self.like {
            Like::Array { class, is_in_order: true, .. } => {
                Array::of_class(object, class)?.view().map(Argument::Array)
            }
            Like::Array { class, order, .. } => Array::of_class(object, class)?
                .permuted(order, room.split_off_mut(..self.room())?)
                .map(Argument::Array),
            _ => arrays::number(object).map(Argument::Number),
        }
    }

    pub fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        match &self.like {
            Like::Same(example) => visit.call(example),
            _ => Ok(()),
        }
    }
}

/// Ranks the axes as the tracer's `order_of` does: by the length of the stride, then by position.
#[inline]
fn has_axes(array: Array<'_>, order: &[usize], axes: &[Axis]) -> bool {
    let (shape, strides) = (array.shape(), array.strides());
    if shape.len() != order.len() {
        return false;
    }
    let mut outer = (usize::MAX, usize::MAX);
    for (&index, axis) in order.iter().zip(axes) {
        let (size, rank) = (shape[index], (strides[index].unsigned_abs(), !index));
        let is_in_place = size < 2
            || (axis.repeats == (rank.0 == 0)
                && (axis.repeats || rank < std::mem::replace(&mut outer, rank)));
        if !(axis.size.map_or(size > 1, |fixed| size == fixed) && is_in_place) {
            return false;
        }
    }
    true
}
