//! A call whose arguments have been checked and described once, for many calls on arrays like them.
#![allow(unsafe_code)]

use super::{Argument, INLINE_SLOTS, Staging, enter, pass_scalar, take_result};
use crate::abi::Entry;
use crate::{DType, Kind, Layouts, Number, Result, Signature, Value};

/// The slots of a call, and its entry. Describing the arguments anew would be half of a small call.
pub struct Prepared {
    slots: [i64; INLINE_SLOTS],
    /// The first slot and the type of each argument.
    arguments: Vec<(usize, DType)>,
    /// The first slot of the results.
    results: usize,
    entry: Entry,
}

/// What an argument of a prepared call is this time.
pub enum Change {
    /// An array's first element.
    Data(*mut u8),
    /// A scalar's value.
    Number(Number),
}

impl Prepared {
    /// Nothing if an argument is wrong or has to be converted, the signature is long, or `select` has no entry.
    pub fn new(
        signature: &Signature,
        arguments: &[Argument<'_>],
        select: impl FnOnce(Layouts) -> Option<Entry>,
    ) -> Option<Self> {
        let (mut starts, mut results) = (Vec::new(), 0);
        for (at, parameter) in signature.parameters.iter().enumerate() {
            let is_number = matches!(arguments.get(at)?, Argument::Number(_));
            (is_number == (parameter.ty.kind == Kind::Scalar) && parameter.ty.rank().is_some())
                .then_some(())?;
            starts.push((results, parameter.ty.dtype));
            results += parameter.ty.slots();
        }
        let (mut slots, mut staging) = ([0; INLINE_SLOTS], Staging::default());
        let used = slots.get_mut(..results + signature.results.iter().map(|ty| ty.slots()).sum::<usize>())?;
        let layouts = staging.pass_arguments(signature, arguments, used).ok()?;
        let entry = select(layouts).filter(|_| staging.copies.is_empty())?;
        Some(Self { slots, arguments: starts, results, entry })
    }

    /// Calls it with what `change` gives for each argument's position. Each result goes to `receive`.
    ///
    /// # Safety
    /// The signature is the one that it was prepared with, and the entry meets the terms of [`call`](super::call).
    /// Each array is aligned, and but for its address would give the view that this was prepared with.
    #[inline(always)]
    pub unsafe fn call(
        &self,
        signature: &Signature,
        change: impl Fn(usize) -> Change,
        mut receive: impl FnMut(Value),
    ) -> Result<()> {
        let mut slots = self.slots;
        let (arguments, mut results) = slots.split_at_mut(self.results);
        for (position, &(start, dtype)) in self.arguments.iter().enumerate() {
            match change(position) {
                Change::Data(data) => arguments[start..start + 2].fill(data.expose_provenance() as i64),
                Change::Number(number) => {
                    let passed =
                        pass_scalar(dtype, number, &mut arguments[start..][..dtype.size().div_ceil(8)]);
                    passed.map_err(|error| error.about(signature.describe_parameter(position)))?
                }
            }
        }
        // SAFETY: the caller's promise.
        unsafe { enter(self.entry, arguments, results) }?;
        for ty in &signature.results {
            let slots;
            (slots, results) = results.split_at_mut(ty.slots());
            // SAFETY: the entry succeeded, so it has filled these slots with a fresh result.
            receive(unsafe { take_result(ty, slots) });
        }
        Ok(())
    }
}
