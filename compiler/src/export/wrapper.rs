//! The `llvm` dialect's view of a signature, and the few ops that every wrapper is made of.

use melior::dialect::llvm::r#type as llvm;
use melior::ir::TypeLike;
use mgcc_runtime::abi::{FRAME_SLOTS, FRAME_ZEROED_SLOTS};
use mgcc_runtime::{DType, Kind};

use crate::ir::{Builder, Op, Type, TypeExt, Value};
use crate::lower::descriptor::llvm_type;
use crate::lower::frame::call;

/// The size of `mg_error`, as in `header/prelude.h` and `support.mlir`.
const ERROR_BYTES: i64 = 512;

/// A scalar as it is passed, or an array's descriptor.
pub fn passed<'c>(b: &Builder<'c>, ty: &mgcc_runtime::Type) -> Type<'c> {
    llvm_type(b, Type::parse(b.context(), &ty.to_string()).expect("a signature shows MLIR's own types"))
}

/// The same in memory, where an `i1` is a byte.
pub fn stored<'c>(b: &Builder<'c>, ty: &mgcc_runtime::Type) -> Type<'c> {
    if (ty.kind, ty.dtype) == (Kind::Scalar, DType::I1) { b.int_type(8) } else { passed(b, ty) }
}

/// A C function's parameters: scalars by value, and a pointer to each descriptor.
pub fn parameters<'c>(b: &Builder<'c>, signature: &mgcc_runtime::Signature) -> Vec<Type<'c>> {
    let parameter =
        |ty: &mgcc_runtime::Type| if ty.kind == Kind::Scalar { passed(b, ty) } else { b.pointer_type() };
    signature.parameters.iter().map(|each| parameter(&each.ty)).collect()
}

/// What the checked entry takes for a parameter of this type: a 16-bit float as its bits, for C99's sake.
pub fn portable<'c>(b: &Builder<'c>, ty: Type<'c>) -> Type<'c> {
    if ty.is_float() && ty.bits() == 16 { b.int_type(16) } else { ty }
}

/// An `llvm.func` with no body.
pub fn declare<'c>(b: &Builder<'c>, name: &str, inputs: &[Type<'c>], result: Option<Type<'c>>) -> Op<'c> {
    let ty = llvm::function(result.unwrap_or_else(|| llvm::void(b.context())), inputs, false);
    b.op("llvm.func").attr("sym_name", name).attr("function_type", ty).regions(1).build()
}

/// A builder for the body of a new `llvm.func`.
pub fn define<'c>(b: &Builder<'c>, name: &str, inputs: &[Type<'c>], result: Option<Type<'c>>) -> Builder<'c> {
    b.inside(declare(b, name, inputs, result), 0, inputs)
}

pub fn finish<'c>(b: &Builder<'c>, result: Option<Value<'c>>) {
    b.op("llvm.return").operands(result).build();
}

/// Loads a value that is aligned as C aligns its type.
pub fn read<'c>(b: &Builder<'c>, ty: Type<'c>, pointer: Value<'c>) -> Value<'c> {
    b.convert("llvm.load", pointer, ty)
}

/// Stores a value where it is aligned as C aligns its type.
pub fn write<'c>(b: &Builder<'c>, value: Value<'c>, pointer: Value<'c>) {
    b.op("llvm.store").operands([value, pointer]).build();
}

pub fn zero<'c>(b: &Builder<'c>, ty: Type<'c>) -> Value<'c> {
    b.op("llvm.mlir.zero").value(ty)
}

/// Stack space that holds `value`.
pub fn spill<'c>(b: &Builder<'c>, value: Value<'c>) -> Value<'c> {
    let place = b.stack(value.ty(), 1, 8);
    write(b, value, place);
    place
}

/// A frame on the stack, ready for a call.
pub fn new_frame<'c>(b: &Builder<'c>) -> Value<'c> {
    let frame = b.stack(b.int_type(64), FRAME_SLOTS as i64, 8);
    write(b, zero(b, llvm::array(b.int_type(64), FRAME_ZEROED_SLOTS as u32)), frame);
    frame
}

/// Gives `fails` an `mg_error` to fill. If it returns true, prints that and aborts.
pub fn abort_if<'c>(b: &Builder<'c>, fails: impl FnOnce(Value<'c>) -> Value<'c>) {
    let error = b.stack(b.int_type(8), ERROR_BYTES, 8);
    b.when(fails(error), |b| _ = call(b, "mg.abort", &[error], None));
}
