//! Public functions that no [`Signature`](mgcc_runtime::Signature) describes, such as those of pointers or
//! vectors. They get upstream's conventions only, and their arguments are passed on unchecked.

use melior::ir::TypeLike;

use super::names::{BY_POINTER, is_free, is_linkable};
use super::wrapper::{abort_if, declare, define, finish, new_frame, read, write};
use crate::ir::{AttributeExt, Builder, Op, Type, TypeExt, Value, is_memref};
use crate::lower::descriptor::{is_set, slot, slot_count};
use crate::lower::entry::SIGNATURE;
use crate::lower::frame::{FRAMED, LEAVE, call, is_variadic};

/// Adds the wrappers of the function that the program called `name`, and returns their symbols.
pub fn add<'c>(b: &Builder<'c>, function: Op<'c>, name: &str) -> Vec<String> {
    // Only a function that was a `func.func` has this.
    let declared = function.attribute(SIGNATURE).and_then(|ty| ty.as_type()?.function_parts());
    let has_tensors =
        declared.iter().flat_map(|types| types.0.iter().chain(&types.1)).any(|ty| ty.is_tensor());
    if has_tensors || is_variadic(function) || !is_linkable(name) {
        return Vec::new();
    }
    let mut inputs: Vec<_> = function.body().arguments().into_iter().map(Value::ty).collect();
    inputs.truncate(inputs.len() - usize::from(function.has(FRAMED)));

    let mut symbols = Vec::new();
    if is_free(name) || (declared.is_none() && name.starts_with(BY_POINTER)) {
        let wrapper = declare(b, name, &inputs, function.llvm_result());
        if let Some(attributes) = function.attribute("arg_attrs").and_then(|all| all.elements()) {
            wrapper.set_attribute("arg_attrs", attributes[..inputs.len()].to_vec());
        }
        let b = &b.inside(wrapper, 0, &inputs);
        finish(b, call_or_abort(b, function, b.block().arguments()));
        symbols.push(name.to_owned());
    }
    if let Some((declared, _)) = declared {
        let name = format!("{BY_POINTER}{name}");
        add_by_pointer(b, function, &name, &declared, &inputs);
        symbols.push(name);
    }
    symbols
}

/// `inputs` are the `declared` ones, with each descriptor expanded.
fn add_by_pointer<'c>(
    b: &Builder<'c>,
    function: Op<'c>,
    name: &str,
    declared: &[Type<'c>],
    inputs: &[Type<'c>],
) {
    let mut rest = inputs;
    let count = |ty| if is_memref(ty) { slot_count(ty) as usize } else { 1 };
    let groups: Vec<_> = declared.iter().flat_map(|&ty| rest.split_off(..count(ty))).collect();
    let returns_struct = function.llvm_result().is_some_and(|ty| ty.is_llvm_struct_type());
    let parameters = groups.iter().map(|words| if let [ty] = words { *ty } else { b.pointer_type() });
    let parameters: Vec<_> = returns_struct.then(|| b.pointer_type()).into_iter().chain(parameters).collect();

    let b = &define(b, name, &parameters, function.llvm_result().filter(|_| !returns_struct));
    let mut given = b.block().arguments();
    let place = returns_struct.then(|| given.remove(0));
    let expand = |(words, value): (&[Type<'c>], Value<'c>)| match words {
        [_] => vec![value],
        _ => (0..).zip(words).map(|(index, &ty)| read(b, ty, slot(b, value, index))).collect(),
    };
    let result = call_or_abort(b, function, groups.into_iter().zip(given).flat_map(expand).collect());
    if let Some((result, place)) = result.zip(place) {
        write(b, result, place);
    }
    finish(b, result.filter(|_| !returns_struct));
}

fn call_or_abort<'c>(b: &Builder<'c>, function: Op<'c>, mut arguments: Vec<Value<'c>>) -> Option<Value<'c>> {
    let frame = function.has(FRAMED).then(|| new_frame(b));
    arguments.extend(frame);
    let inner = call(b, function.symbol()?, &arguments, function.llvm_result());
    for name in ["CConv", "arg_attrs"] {
        function.attribute(name).into_iter().for_each(|value| inner.set_attribute(name, value));
    }
    if let Some(frame) = frame {
        call(b, LEAVE, &[frame], None);
        abort_if(b, |error| {
            let failed = is_set(b, read(b, b.pointer_type(), frame));
            b.when(failed, |b| _ = call(b, "mg.report", &[error, frame], Some(b.int_type(32))));
            failed
        });
    }
    inner.results().pop()
}
