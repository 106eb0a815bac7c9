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

    /// Whether the objects that `object` gives by position are like those that it was made from.
    /// `suits` says so of any that is no array.
    #[inline(always)]
    pub fn fits<'a, 'py: 'a>(
        &self,
        object: impl Fn(usize) -> &'a Bound<'py, PyAny>,
        suits: impl Fn(usize) -> bool,
    ) -> bool {
        let fits = |(at, outline): (_, &Option<Outline>)| match outline {
            Some(outline) => outline.fits(object(at)),
            None => suits(at),
        };
        self.outlines.iter().enumerate().all(fits)
    }

    /// Calls the function on objects that [fit](Self::fits), with the GIL held.
    #[inline(always)]
    pub fn call<'a, 'py: 'a>(
        &self,
        object: impl Fn(usize) -> &'a Bound<'py, PyAny>,
        receive: impl FnMut(Value),
    ) -> mgcc::Result<()> {
        let change = |position: usize| {
            let at = self.passed[position];
            match &self.outlines[at] {
                Some(outline) => Change::Data(outline.array(object(at)).map(Array::data).expect("it fits")),
                None => Change::Number(arrays::number(object(at)).expect("it fits")),
            }
        };
        // SAFETY: the entry is this function's, which keeps it loaded, and each array fits its outline.
        Ok(unsafe { self.prepared.call(self.function.signature(), change, receive) }?)
    }
}
