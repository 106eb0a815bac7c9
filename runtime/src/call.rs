//! How a host calls compiled code: the command, executables, Rust and Python all come here.
#![allow(unsafe_code)]

mod prepared;

pub use self::prepared::{Change, Prepared};
use crate::abi::{DESCRIPTOR_HEADER_SLOTS, Entry, Frame, descriptor_slots};
use crate::error::counted;
use crate::limits::MAX_RANK;
use crate::value::describe_shape;
use crate::{
    DType, Error, ErrorKind, Kind, Layout, Layouts, Number, Parameter, Result, Signature, Tensor, Type,
    Value, View, pool,
};

/// One argument of a call.
#[derive(Clone, Copy, Debug)]
pub enum Argument<'a> {
    /// A number, for a scalar or an array of rank 0. It takes the parameter's type, as a literal does.
    Number(Number),
    /// An array, or one of rank 0 for a scalar. It is converted only if the cast is safe.
    Array(View<'a>),
}

/// Signatures that need more slots than this get them from the heap.
const INLINE_SLOTS: usize = 48;

/// Checks `arguments` against `signature`, and calls the entry that `select` gives for their layouts.
///
/// `outputs[i]`, where there is one, is filled with result `i`; a scalar result takes an array of rank 0.
/// Every other result goes to `receive`, in order. Nothing is allocated here unless an array has to be
/// converted or realigned, or is unranked.
///
/// # Safety
/// `select` returns the entry of a function with this signature, compiled for those layouts or for
/// fewer assumptions, and its code stays loaded during the call.
#[inline]
pub unsafe fn call<E: From<Error>>(
    signature: &Signature,
    arguments: &[Argument<'_>],
    outputs: &[Option<View<'_>>],
    select: impl FnOnce(Layouts) -> Result<Entry, E>,
    mut receive: impl FnMut(Value),
) -> Result<(), E> {
    if arguments.len() != signature.parameters.len() || outputs.len() > signature.results.len() {
        return Err(wrong_count(signature, arguments.len(), outputs.len()).into());
    }
    let argument_count: usize = signature.parameters.iter().map(|parameter| parameter.ty.slots()).sum();
    let result_count: usize = signature.results.iter().map(Type::slots).sum();
    let (mut inline, mut heap) = ([0; INLINE_SLOTS], Vec::new());
    let slots = inline.get_mut(..argument_count + result_count).unwrap_or_else(|| {
        heap.resize(argument_count + result_count, 0);
        &mut heap
    });
    let (argument_slots, result_slots) = slots.split_at_mut(argument_count);

    let mut staging = Staging::default();
    let layouts = staging.pass_arguments(signature, arguments, argument_slots)?;
    staging.pass_outputs(signature, outputs, result_slots)?;
    let entry = select(layouts)?;
    // SAFETY: the slots fit the signature, and describe memory that is borrowed or staged until the end.
    let outcome = unsafe { enter(entry, argument_slots, result_slots) };
    staging.write_back()?;
    outcome?;

    let mut rest = &*result_slots;
    for (position, ty) in signature.results.iter().enumerate() {
        let (slots, others) = rest.split_at(ty.slots());
        rest = others;
        match outputs.get(position) {
            Some(Some(_)) if ty.kind != Kind::Scalar => {}
            Some(Some(output)) => {
                output.assign(&Tensor::filled(ty.dtype, &[], scalar(ty.dtype, slots))?.view())?
            }
            // SAFETY: the entry succeeded, so it has filled these slots with a fresh result.
            _ => receive(unsafe { take_result(ty, slots) }),
        }
    }
    Ok(())
}

/// # Safety
/// The slots are those of a call of `entry`.
#[inline(always)]
unsafe fn enter(entry: Entry, arguments: &mut [i64], results: &mut [i64]) -> Result<()> {
    let mut frame = Frame::new();
    // SAFETY: the caller's promise. After a failure, the entry has stored one of its own sites.
    unsafe {
        entry(&mut frame, arguments.as_mut_ptr(), results.as_mut_ptr());
        if frame.failure.is_null() { Ok(()) } else { Err(frame.error()) }
    }
}

/// What has to live until the entry returns. In the usual call, all of it stays empty.
#[derive(Default)]
struct Staging<'a> {
    /// Converted or realigned copies, each with the array that it must be written back to.
    copies: Vec<(Tensor, Option<View<'a>>)>,
    unranked_descriptors: Vec<Vec<i64>>,
}

impl<'a> Staging<'a> {
    #[inline]
    fn pass_arguments(
        &mut self,
        signature: &Signature,
        arguments: &[Argument<'a>],
        mut rest: &mut [i64],
    ) -> Result<Layouts> {
        let mut layouts = Layouts::default();
        for (position, (parameter, argument)) in signature.parameters.iter().zip(arguments).enumerate() {
            let (slots, others) = rest.split_at_mut(parameter.ty.slots());
            rest = others;
            if let Err(error) = self.pass_argument(parameter, argument, slots) {
                return Err(error.about(signature.describe_parameter(position)));
            }
            if let Type { kind: Kind::Tensor, shape: Some(shape), .. } = &parameter.ty {
                let (sizes, strides) = slots[DESCRIPTOR_HEADER_SLOTS..].split_at(shape.len());
                layouts.insert(position, Layout::of(sizes, strides, shape.last() == Some(&None)));
            }
        }
        Ok(layouts)
    }

    #[inline]
    fn pass_argument(
        &mut self,
        parameter: &Parameter,
        argument: &Argument<'a>,
        slots: &mut [i64],
    ) -> Result<()> {
        let ty = &parameter.ty;
        match (ty.kind, argument) {
            (Kind::Scalar, Argument::Number(number)) => pass_scalar(ty.dtype, *number, slots),
            (Kind::Scalar, Argument::Array(view)) => {
                check_rank(ty, view.shape())?;
                let converted = view.to_tensor(ty.dtype)?;
                converted.view().numbers().try_for_each(|number| pass_scalar(ty.dtype, number, slots))
            }
            (_, Argument::Array(view)) => self.pass_array(ty, view, parameter.written, slots),
            (_, Argument::Number(number)) => self.pass_number_as_array(parameter, *number, slots),
        }
    }

    #[inline]
    fn pass_outputs(
        &mut self,
        signature: &Signature,
        outputs: &[Option<View<'a>>],
        mut rest: &mut [i64],
    ) -> Result<()> {
        for (position, (ty, output)) in signature.results.iter().zip(outputs).enumerate() {
            let (slots, others) = rest.split_at_mut(ty.slots());
            rest = others;
            let Some(output) = output else { continue };
            let passed = match (ty.kind, ty.rank()) {
                (Kind::Scalar, _) => check_rank(ty, output.shape()).and_then(|()| check_writable(ty, output)),
                (_, Some(_)) => self.pass_array(ty, output, true, slots),
                (_, None) => Err(Error::new(ErrorKind::Argument, "an unranked result is always allocated")),
            };
            passed.map_err(|error| {
                error.about(format_args!("output {} of `{}`", position + 1, signature.name))
            })?;
        }
        Ok(())
    }

    #[inline(always)]
    fn pass_array(&mut self, ty: &Type, view: &View<'a>, written: bool, slots: &mut [i64]) -> Result<()> {
        check_rank(ty, view.shape())?;
        if written {
            check_writable(ty, view)?;
        }
        let descriptor = if ty.shape.is_some() { slots } else { self.unranked(view.shape().len(), slots) };
        if view.dtype().storage() == ty.dtype.storage() && view.describe(descriptor) {
            return Ok(());
        }
        let copy = describe_copy(view, ty.dtype, descriptor)?;
        self.keep(copy, written.then_some(view));
        Ok(())
    }

    #[cold]
    fn keep(&mut self, copy: Tensor, original: Option<&View<'a>>) {
        self.copies.push((copy, original.copied()));
    }

    #[cold]
    fn pass_number_as_array(
        &mut self,
        parameter: &Parameter,
        number: Number,
        slots: &mut [i64],
    ) -> Result<()> {
        let ty = &parameter.ty;
        if parameter.written || ty.rank().is_some_and(|rank| rank > 0) {
            return Err(Error::new(ErrorKind::Type, format!("expected an array for {ty}, got a number")));
        }
        let tensor = Tensor::filled(ty.dtype, &[], number)?;
        tensor.view().describe(if ty.shape.is_some() { slots } else { self.unranked(0, slots) });
        self.keep(tensor, None);
        Ok(())
    }

    /// Points the slots of an unranked argument to a new descriptor, which is still to be filled.
    #[cold]
    fn unranked(&mut self, rank: usize, slots: &mut [i64]) -> &mut [i64] {
        let index = self.unranked_descriptors.len();
        self.unranked_descriptors.push(vec![0; descriptor_slots(rank)]);
        let descriptor = &mut self.unranked_descriptors[index];
        slots.copy_from_slice(&[rank as i64, descriptor.as_mut_ptr().expose_provenance() as i64]);
        descriptor
    }

    #[inline]
    fn write_back(&self) -> Result<()> {
        for (copy, original) in &self.copies {
            if let Some(original) = original {
                original.assign(&copy.view())?;
            }
        }
        Ok(())
    }
}

#[cold]
fn describe_copy(view: &View<'_>, dtype: DType, descriptor: &mut [i64]) -> Result<Tensor> {
    let mut copy = view.to_tensor(dtype)?;
    copy.view_mut().describe(descriptor);
    Ok(copy)
}

#[inline]
fn pass_scalar(dtype: DType, number: Number, slots: &mut [i64]) -> Result<()> {
    let bits = number.to_bits(dtype)?;
    slots.iter_mut().zip([bits, bits >> 64]).for_each(|(slot, bits)| *slot = bits as i64);
    Ok(())
}

#[inline]
fn scalar(dtype: DType, slots: &[i64]) -> Number {
    let bits = slots.iter().rev().fold(0, |bits, &slot| bits << 64 | u128::from(slot as u64));
    Number::from_bits(dtype, bits)
}

/// # Safety
/// An entry has stored a result of type `ty` in `slots`, and no one else takes it.
#[inline(always)]
unsafe fn take_result(ty: &Type, slots: &[i64]) -> Value {
    // SAFETY: the caller's promise. The descriptor of an unranked result is a block of its own.
    unsafe {
        match (ty.kind, ty.rank()) {
            (Kind::Scalar, _) => Value::Scalar(ty.dtype, scalar(ty.dtype, slots)),
            (_, Some(rank)) => Value::Tensor(Tensor::from_descriptor(ty.dtype, rank, slots.as_ptr())),
            (_, None) => {
                let descriptor = std::ptr::with_exposed_provenance_mut::<i64>(slots[1] as usize);
                let tensor = Tensor::from_descriptor(ty.dtype, slots[0] as usize, descriptor);
                pool::release(descriptor.cast());
                Value::Tensor(tensor)
            }
        }
    }
}

#[inline]
fn check_rank(ty: &Type, shape: &[usize]) -> Result<()> {
    if ty.rank().map_or(shape.len() <= MAX_RANK, |rank| rank == shape.len()) {
        return Ok(());
    }
    Err(wrong_rank(ty, shape))
}

#[inline]
fn check_writable(ty: &Type, view: &View<'_>) -> Result<()> {
    if view.dtype().storage() == ty.dtype.storage() && view.is_writable() {
        return Ok(());
    }
    Err(unwritable(ty, view))
}

#[cold]
fn wrong_rank(ty: &Type, shape: &[usize]) -> Error {
    let expected = ty.rank().map_or_else(|| format!("at most {MAX_RANK}"), |rank| rank.to_string());
    let (rank, shape) = (shape.len(), describe_shape(shape));
    Error::new(ErrorKind::Argument, format!("expected {ty}, of rank {expected}, got rank {rank} ({shape})"))
}

#[cold]
fn unwritable(ty: &Type, view: &View<'_>) -> Error {
    if view.dtype().storage() == ty.dtype.storage() {
        return Error::new(ErrorKind::Argument, "the call writes to this array, but it is read-only");
    }
    let (expected, given) = (ty.dtype, view.dtype());
    let message =
        format!("expected {expected}, got {given}; an array that the call writes to is never converted");
    Error::new(ErrorKind::Type, message)
}

#[cold]
fn wrong_count(signature: &Signature, arguments: usize, outputs: usize) -> Error {
    let message = if arguments == signature.parameters.len() {
        format!(
            "`{signature}` has {}, got {}",
            counted(signature.results.len(), "result"),
            counted(outputs, "output")
        )
    } else {
        format!("`{signature}` takes {}, got {arguments}", counted(signature.parameters.len(), "argument"))
    };
    Error::new(ErrorKind::Type, message)
}
