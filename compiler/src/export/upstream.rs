//! The two conventions of upstream MLIR, `_mlir_ciface_NAME` and `NAME`, which abort if a check fails.

use melior::dialect::llvm::r#type as llvm;
use mgcc_runtime::{Kind, Signature};

use super::names::Names;
use super::wrapper::{
    abort_if, define, finish, parameters, passed, portable, read, spill, stored, write, zero,
};
use crate::ir::{Builder, Compare, Type, Value};
use crate::lower::descriptor::{aggregate, slot};
use crate::lower::frame::call;

pub fn add(b: &Builder, signature: &Signature, names: &Names) {
    if let Some(name) = &names.by_pointer {
        add_by_pointer(b, signature, name, &names.checked);
    }
    if let Some(name) = &names.expanded {
        add_expanded(b, signature, name, &names.checked);
    }
}

/// Whether the results are one struct, which `_mlir_ciface_NAME` writes through its first parameter.
pub fn returns_struct(signature: &Signature) -> bool {
    match &signature.results[..] {
        [] => false,
        [ty] => ty.kind != Kind::Scalar || ty.dtype.class() == mgcc_runtime::Class::Complex,
        _ => true,
    }
}

fn add_by_pointer(b: &Builder, signature: &Signature, name: &str, checked: &str) {
    let mut inputs = parameters(b, signature);
    if !returns_struct(signature) {
        let b = &define(b, name, &inputs, result_type(b, signature));
        return finish(b, call_or_abort(b, signature, checked, &b.block().arguments()));
    }
    inputs.insert(0, b.pointer_type());
    let b = &define(b, name, &inputs, None);
    let given = b.block().arguments();
    if let Some(results) = call_or_abort(b, signature, checked, &given[1..]) {
        write(b, results, given[0]);
    }
    finish(b, None);
}

fn add_expanded(b: &Builder, signature: &Signature, name: &str, checked: &str) {
    let words: Vec<_> = signature.parameters.iter().map(|parameter| words(b, &parameter.ty)).collect();
    let b = &define(b, name, &words.concat(), result_type(b, signature));
    let mut given = b.block().arguments().into_iter();
    let argument = |(parameter, words): (&mgcc_runtime::Parameter, &Vec<Type>)| {
        let words: Vec<_> = given.by_ref().take(words.len()).collect();
        if parameter.ty.kind == Kind::Scalar {
            return words[0];
        }
        let descriptor = b.stack(b.int_type(64), words.len() as i64, 8);
        (0..).zip(words).for_each(|(index, word)| write(b, word, slot(b, descriptor, index)));
        descriptor
    };
    let arguments: Vec<_> = signature.parameters.iter().zip(&words).map(argument).collect();
    finish(b, call_or_abort(b, signature, checked, &arguments));
}

/// The parameters that stand for one value when descriptors are expanded.
fn words<'c>(b: &Builder<'c>, ty: &mgcc_runtime::Type) -> Vec<Type<'c>> {
    let (word, pointer) = (b.int_type(64), b.pointer_type());
    match (ty.kind, ty.rank()) {
        (Kind::Scalar, _) => vec![passed(b, ty)],
        (_, Some(rank)) => [vec![pointer; 2], vec![word; 1 + 2 * rank]].concat(),
        (_, None) => vec![word, pointer],
    }
}

/// Several results make a struct.
fn result_type<'c>(b: &Builder<'c>, signature: &Signature) -> Option<Type<'c>> {
    let types: Vec<_> = signature.results.iter().map(|ty| stored(b, ty)).collect();
    if types.len() > 1 { Some(llvm::r#struct(b.context(), &types, false)) } else { types.first().copied() }
}

/// Calls the checked entry for fresh results, and gives them as one value.
fn call_or_abort<'c>(
    b: &Builder<'c>,
    signature: &Signature,
    checked: &str,
    arguments: &[Value<'c>],
) -> Option<Value<'c>> {
    let types: Vec<_> = signature.results.iter().map(|ty| stored(b, ty)).collect();
    let places: Vec<_> = types.iter().map(|&ty| spill(b, zero(b, ty))).collect();
    let arguments: Vec<_> =
        arguments.iter().map(|&value| b.bitcast(value, portable(b, value.ty()))).collect();
    abort_if(b, |error| {
        let code = call(b, checked, &[&arguments[..], &places, &[error]].concat(), Some(b.int_type(32)));
        b.compare(Compare::Ne, code.result(0), 0)
    });

    let values: Vec<_> = types.into_iter().zip(places).map(|(ty, place)| read(b, ty, place)).collect();
    let ty = result_type(b, signature)?;
    Some(if let [value] = values[..] {
        value
    } else {
        aggregate(b, ty, (0..).map(|index| vec![index]).zip(values))
    })
}
