//! A public function of a program: the base of `mgcc.Function`.

use mgcc::Stage;
use mgcc::runtime::{Argument, Kind, Type, Value, View};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use pyo3::{IntoPyObjectExt, intern};
use smallvec::SmallVec;

use crate::arrays::{self, Array};
use crate::call::{Arguments, Results, call};
use crate::errors::exception;
use crate::program::Program;
use crate::results;
use crate::vectorcall::{self, Slot, Vectorcall};

#[pyclass(frozen, subclass, module = "mgcc._native")]
pub struct Compiled {
    slot: Slot,
    function: mgcc::Function,
}

#[pymethods]
impl Compiled {
    #[new]
    fn new(program: &Program, name: &str) -> PyResult<Self> {
        Ok(Self { slot: Slot::of::<Self>(), function: program.module.function(name).map_err(exception)? })
    }

    #[pyo3(signature = (*arguments, **keywords))]
    fn __call__<'py>(
        this: &Bound<'py, Self>,
        arguments: &Bound<'py, PyTuple>,
        keywords: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        vectorcall::call(this, arguments, keywords)
    }

    /// The function's name, parameters and results, with their types in MLIR.
    #[getter]
    fn signature(&self) -> String {
        self.function.signature().to_string()
    }

    /// The function after a stage of `mgcc --emit`, with the layouts that it was last compiled for.
    #[pyo3(signature = (stage = "mg"))]
    fn ir(&self, py: Python<'_>, stage: &str) -> PyResult<String> {
        let stage = stage.parse::<Stage>().map_err(|error| PyValueError::new_err(error.to_string()))?;
        py.detach(|| self.function.emit(stage)).map_err(exception)
    }

    /// Each parameter's name, type, element type, whether it is a scalar, and whether it is written to.
    #[getter]
    fn _parameters(&self) -> Vec<(&str, String, &str, bool, bool)> {
        let parameters = self.function.signature().parameters.iter();
        let element = |ty: &Type| ty.dtype.storage().name();
        parameters
            .map(|p| (&*p.name, p.ty.to_string(), element(&p.ty), p.ty.kind == Kind::Scalar, p.written))
            .collect()
    }

    /// A call whose arguments are all plain arrays and numbers by now.
    fn _call_plain<'py>(
        &self,
        arguments: &Bound<'py, PyTuple>,
        outputs: &Bound<'py, PyTuple>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let result = self.call(arguments.py(), arguments.as_slice(), outputs.as_slice())?;
        result.ok_or_else(|| PyTypeError::new_err("an argument is neither a number nor an array of numbers"))
    }
}

impl Compiled {
    fn call<'py>(
        &self,
        py: Python<'py>,
        objects: &[Bound<'py, PyAny>],
        given: &[Bound<'py, PyAny>],
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let mut arguments = Arguments::new();
        for object in objects {
            let array = Array::exact(object).and_then(Array::view).map(Argument::Array);
            let Some(argument) = array.or_else(|| arrays::number(object).map(Argument::Number)) else {
                return Ok(None);
            };
            arguments.push(argument);
        }
        let mut outputs = SmallVec::<Option<View<'_>>, 2>::new();
        for object in given {
            match Array::exact(object).and_then(Array::view) {
                None if !object.is_none() => return Ok(None),
                output => outputs.push(output),
            }
        }
        let mut fresh = Results::default();
        let receive = |value| {
            fresh.add(|_| match value {
                Value::Scalar(dtype, number) => results::number(py, dtype, number),
                Value::Tensor(tensor) => results::array(py, tensor, None),
            })
        };
        // A loop can make any call long, whatever its arguments.
        call(py, &self.function, &arguments, &outputs, false, receive).map_err(exception)?;

        let mut fresh = fresh.objects()?.drain(..);
        let mut result = |position: usize| match given.get(position).filter(|object| !object.is_none()) {
            Some(output) => output.clone(),
            None => fresh.next().expect("a result that has no output is received"),
        };
        match self.function.signature().results.len() {
            0 => Ok(py.None().into_bound(py)),
            1 => Ok(result(0)),
            count => PyTuple::new(py, (0..count).map(result))?.into_bound_py_any(py),
        }
        .map(Some)
    }
}

impl Vectorcall for Compiled {
    fn slot(&self) -> &Slot {
        &self.slot
    }

    #[inline]
    fn try_call<'py>(
        &self,
        py: Python<'py>,
        arguments: &[Bound<'py, PyAny>],
        keywords: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let Some(keywords) = keywords else { return self.call(py, arguments, &[]) };
        match (keywords.cast::<PyTuple>()?.as_slice(), arguments) {
            ([name], [arguments @ .., out]) if name.is(intern!(py, "out")) && !out.is_none() => {
                let outputs =
                    out.cast::<PyTuple>().map_or(std::slice::from_ref(out), |tuple| tuple.as_slice());
                self.call(py, arguments, outputs)
            }
            _ => Ok(None),
        }
    }
}
