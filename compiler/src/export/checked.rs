//! The checked entry, `int NAME_checked(arguments..., results..., mg_error *)`, and `NAME_release`.

use mgcc_runtime::{Kind, Signature};

use super::names::Names;
use super::wrapper::{define, finish, new_frame, parameters, portable, read, stored, write, zero};
use crate::ir::{Builder, Compare, Value};
use crate::lower::descriptor::{is_set, slot};
use crate::lower::entry;
use crate::lower::frame::call;

pub fn add(b: &Builder, signature: &Signature, names: &Names) {
    add_entry(b, signature, &names.checked);
    if let Some(name) = &names.release {
        add_release(b, signature, name);
    }
}

fn add_entry(b: &Builder, signature: &Signature, name: &str) {
    let (int, pointer) = (b.int_type(32), b.pointer_type());
    let mut inputs: Vec<_> = parameters(b, signature).into_iter().map(|ty| portable(b, ty)).collect();
    inputs.extend(vec![pointer; signature.results.len() + 1]);
    let b = &define(b, name, &inputs, Some(int));
    let mut given = b.block().arguments();
    let error = given.remove(given.len() - 1);
    let (arguments, results) = given.split_at(signature.parameters.len());

    let (null_argument, null_result) = (first_null(b, arguments), first_null(b, results));
    let code = b.branch(
        b.compare(Compare::Eq, b.or(null_argument, null_result), 0),
        |b| vec![call_entry(b, signature, arguments, results, error)],
        |b| call(b, "mg.report_null", &[error, null_argument, null_result], Some(int)).results(),
    );
    finish(b, Some(code[0]));
}

/// The position, from 1, of the first null pointer among `values`, or 0.
fn first_null<'c>(b: &Builder<'c>, values: &[Value<'c>]) -> Value<'c> {
    let pointers = values.iter().enumerate().rev().filter(|(_, value)| value.ty() == b.pointer_type());
    pointers.fold(b.i64(0), |later, (index, &value)| b.select(is_set(b, value), later, index as i64 + 1))
}

/// Gives the error code. The results' places are written only if that is 0.
fn call_entry<'c>(
    b: &Builder<'c>,
    signature: &Signature,
    arguments: &[Value<'c>],
    results: &[Value<'c>],
    error: Value<'c>,
) -> Value<'c> {
    let types = signature.parameters.iter().map(|parameter| &parameter.ty);
    let (argument_slots, places) = slots(b, types.clone());
    for ((ty, &argument), place) in types.zip(arguments).zip(places) {
        let value = match stored(b, ty) {
            descriptor if ty.kind != Kind::Scalar => read(b, descriptor, argument),
            byte if argument.ty() == b.int_type(1) => b.convert("arith.extui", argument, byte),
            _ => argument,
        };
        write(b, value, place);
    }
    let (result_slots, places) = slots(b, signature.results.iter());
    let outputs = || signature.results.iter().zip(results).zip(&places);
    for ((ty, &result), &place) in outputs().filter(|((ty, _), _)| ty.kind != Kind::Scalar) {
        write(b, read(b, stored(b, ty), result), place);
    }

    let frame = new_frame(b);
    call(b, &entry::symbol(&signature.name), &[frame, argument_slots, result_slots], None);

    let report = |b: &Builder<'c>| call(b, "mg.report", &[error, frame], Some(b.int_type(32))).results();
    let deliver = |b: &Builder<'c>| {
        outputs().for_each(|((ty, &result), &place)| write(b, read(b, stored(b, ty), place), result));
        vec![b.integer(b.int_type(32), 0)]
    };
    b.branch(is_set(b, read(b, b.pointer_type(), frame)), report, deliver)[0]
}

/// Slots on the stack for values of these types, and where those of each value begin.
fn slots<'c, 't>(
    b: &Builder<'c>,
    types: impl Iterator<Item = &'t mgcc_runtime::Type> + Clone,
) -> (Value<'c>, Vec<Value<'c>>) {
    let counts = types.map(|ty| ty.slots() as i64);
    let all = b.stack(b.int_type(64), counts.clone().sum(), 8);
    let starts = counts.scan(0, |next, count| Some(std::mem::replace(next, *next + count)));
    (all, starts.map(|start| slot(b, all, start)).collect())
}

/// Takes a pointer for each array result. It releases and zeroes those that are not null.
fn add_release(b: &Builder, signature: &Signature, name: &str) {
    let arrays: Vec<_> = signature.results.iter().filter(|ty| ty.kind != Kind::Scalar).collect();
    let b = &define(b, name, &vec![b.pointer_type(); arrays.len()], None);
    for (ty, result) in arrays.into_iter().zip(b.block().arguments()) {
        b.when(is_set(b, result), |b| {
            let release = if ty.shape.is_some() { "mg.release" } else { "mg.release_unranked" };
            call(b, release, &[result], None);
            write(b, zero(b, stored(b, ty)), result);
        });
    }
    finish(b, None);
}
