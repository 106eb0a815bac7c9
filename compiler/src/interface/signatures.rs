//! Describes a module's public functions in the runtime's terms.

use melior::ir::TypeLike;
use mgcc_runtime::limits::MAX_RANK;
use mgcc_runtime::{self as runtime, DType, Kind, Parameter, Signature};
use rustc_hash::FxHashSet;

use super::writes::Writes;
use crate::diagnostic::Kind::Invalid;
use crate::diagnostic::{Diagnostic, Place};
use crate::ir::{Op, Type, TypeExt, Value};
use crate::lower::frame::is_variadic;
use crate::source::Source;

/// The signature of each public function that a host can call: one of scalars, tensors and memrefs of numbers.
pub fn signatures(module: Op, source: &Source) -> Vec<Signature> {
    let writes = Writes::of(module);
    let parameter = |argument: Value| {
        let name = name(argument, source).map_or_else(|| format!("arg{}", argument.index()), str::to_owned);
        Some(Parameter { name, ty: describe(argument.ty())?, written: false })
    };
    let signature = |function| {
        let arguments = Op::body(function).arguments().into_iter();
        let parameters =
            arguments.map(|value| Some(Parameter { written: writes.reach(value), ..parameter(value)? }));
        let results = match function.name() {
            "llvm.func" if is_variadic(function) => return None,
            "llvm.func" => Vec::from_iter(function.llvm_result()),
            _ => function.signature().1,
        };
        Some(Signature {
            name: function.symbol()?.to_owned(),
            parameters: parameters.collect::<Option<_>>()?,
            results: results.into_iter().map(describe).collect::<Option<_>>()?,
        })
    };
    public_functions(module).into_iter().filter_map(signature).collect()
}

/// The name of each public function that has none of these signatures, with the fault of asking for it.
pub fn uncallable(module: Op, signatures: &[Signature]) -> Vec<(String, Diagnostic)> {
    let callable: FxHashSet<_> = signatures.iter().map(|signature| signature.name.as_str()).collect();
    let explain = |function: Op| {
        let name = function.symbol().filter(|name| !callable.contains(name))?;
        let fault = Diagnostic::new(Invalid, format!("`{name}` cannot be called from outside the program"));
        let why =
            format!("only numbers, and tensors and memrefs of numbers up to rank {MAX_RANK}, can cross");
        Some((name.to_owned(), fault.at(function.location()).note(why)))
    };
    public_functions(module).into_iter().filter_map(explain).collect()
}

/// The public `func.func`s and `llvm.func`s that have a body.
pub fn public_functions(module: Op<'_>) -> Vec<Op<'_>> {
    let is_defined = |op: &Op| matches!(op.name(), "func.func" | "llvm.func") && !op.blocks().is_empty();
    module.body().ops().into_iter().filter(|op| is_defined(op) && op.is_public()).collect()
}

fn describe(ty: Type) -> Option<runtime::Type> {
    let dtype = DType::from_name(&ty.element().to_string())?;
    let is_ranked = ty.is_ranked_tensor() || ty.is_mem_ref();
    let kind = match () {
        () if ty.is_tensor() => Kind::Tensor,
        () if ty.is_mem_ref() || ty.is_unranked_mem_ref() => Kind::MemRef,
        () => return (!ty.is_shaped()).then(|| runtime::Type::scalar(dtype)),
    };
    let shape = is_ranked.then(|| ty.sizes().into_iter().map(|size| size.try_into().ok()).collect());
    (ty.sizes().len() <= MAX_RANK && !ty.has_memory_space()).then_some(runtime::Type { kind, dtype, shape })
}

/// MLIR forgets the names of values, but keeps their places.
fn name<'s>(argument: Value, source: &'s Source) -> Option<&'s str> {
    let place = Place::of(argument.location()).filter(|place| place.file == source.name())?;
    let text = source.line(place.line)?.get(place.column.checked_sub(1)?..)?;
    let text = text.strip_prefix('%').unwrap_or(text);
    let (name, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && !"_$.-".contains(c))?);
    (rest.trim_start().starts_with(':') && name.starts_with(|c: char| !c.is_numeric())).then_some(name)
}
