//! Repeats a brief call on arrays that differ from an earlier call's only in their addresses.
#![allow(unsafe_code)]

use mgcc::Function;
use mgcc::runtime::{Argument, Change, Prepared, Value};
use pyo3::prelude::*;

use crate::arrays::{self, Array, Outline};

pub struct Shortcut {
    function: Function,
    prepared: Prepared,
    /// For each object of the call, its outline if it is an array.
    outlines: Vec<Option<Outline>>,
    /// The position among them of each argument of the function.
    passed: Vec<usize>,
}

impl Shortcut {
    /// `arguments` are made of the `passed` objects. The function has been called on them.
    pub fn new(
        function: &Function,
        outlines: Vec<Option<Outline>>,
        passed: &[usize],
        arguments: &[Argument<'_>],
    ) -> Option<Self> {
        let prepared =
            Prepared::new(function.signature(), arguments, |layouts| function.compiled(layouts, false))?;
        Some(Self { function: function.clone(), prepared, outlines, passed: passed.into() })
    }

    /// Calls the function, with the GIL held, if the objects are like those that this was made from.
    /// `object` gives them by position, and `suits` judges any that is no array.
    #[inline(always)]
    pub fn try_call<'a, 'py: 'a>(
        &self,
        object: impl Fn(usize) -> &'a Bound<'py, PyAny>,
        suits: impl Fn(usize) -> bool,
        receive: impl FnMut(Value),
    ) -> Option<mgcc::Result<()>> {
        let fits = |(at, outline): (_, &Option<Outline>)| match outline {
            Some(outline) => outline.fits(object(at)),
            None => suits(at),
        };
        if !self.outlines.iter().enumerate().all(fits) {
            return None;
        }
        let change = |position: usize| {
            let at = self.passed[position];
            match &self.outlines[at] {
                Some(outline) => Change::Data(outline.array(object(at)).map(Array::data).expect("it fits")),
                None => Change::Number(arrays::number(object(at)).expect("it fits")),
            }
        };
        // SAFETY: the entry is this function's, which keeps it loaded, and each array fits its outline.
        Some(unsafe { self.prepared.call(self.function.signature(), change, receive) }.map_err(Into::into))
    }
}
