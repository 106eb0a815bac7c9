//! Lowers `memref.alloc` and `dealloc` to the runtime's pool, and copies that MLIR has no code for.

use melior::ir::r#type::MemRefType;

use super::copy::copy;
use super::descriptor::{Descriptor, address, cast, field, is_set, is_unranked, llvm_type, pack};
use super::descriptor::{row_major_words, stored_bytes};
use super::failure::{Fault, require, word};
use crate::ir::{AttributeExt, Builder, Compare, Op, Type, TypeExt, Value};

/// The runtime's functions, called without their frame until `frame` adds it.
pub const ALLOCATE: &str = "mgrt_alloc";
pub const FREE: &str = "mgrt_free";

/// The alignment of every buffer of the pool.
const POOL_ALIGNMENT: i64 = 64;
/// No machine has this many bytes, and adding an alignment to it cannot overflow.
const TOO_MANY_BYTES: i64 = 1 << 62;

pub fn lower(module: Op) {
    for op in module.descendants() {
        let b = &Builder::before(op);
        match op.name() {
            "memref.alloc" => {
                if let Some(buffer) = lower_alloc(b, op) {
                    op.replace(&[buffer]);
                }
            }
            "memref.dealloc" => {
                let buffer = in_default_space(b, op.operand(0));
                let allocated = if is_unranked(buffer.ty()) {
                    Descriptor::spill(b, buffer, buffer.ty()).allocated(b)
                } else {
                    field(b, cast(b, buffer, llvm_type(b, buffer.ty())), 0, b.pointer_type())
                };
                free(b, allocated);
                op.erase();
            }
            "memref.copy" if !op.operands().iter().all(|side| is_one_block(side.ty())) => {
                let [from, to] = [0, 1].map(|side| in_default_space(b, op.operand(side)));
                copy(b, Descriptor::spill(b, from, from.ty()), Descriptor::spill(b, to, to.ty()));
                op.erase();
            }
            _ => {}
        }
    }
}

/// A buffer from the pool; the call fails if there is none. `bytes` is unsigned.
pub fn allocate<'c>(b: &Builder<'c>, bytes: Value<'c>) -> Value<'c> {
    let bytes = b.select(b.compare(Compare::Below, bytes, TOO_MANY_BYTES), bytes, TOO_MANY_BYTES);
    let buffer = b.call_external(ALLOCATE, &[bytes], &[b.pointer_type()])[0];
    require(
        b,
        is_set(b, buffer),
        Fault::Memory,
        "out of memory: a buffer needs at least {0} bytes",
        &[bytes],
    );
    buffer
}

pub fn free<'c>(b: &Builder<'c>, buffer: Value<'c>) {
    b.call_external(FREE, &[buffer], &[]);
}

/// The product of two unsigned words or indices, or all ones if it does not fit.
pub fn saturating_product<'c>(b: &Builder<'c>, x: Value<'c>, y: Value<'c>) -> Value<'c> {
    let ty = x.ty();
    match (x.as_integer(), y.as_integer()) {
        (Some(x), Some(y)) => b.integer(ty, (x as u64).saturating_mul(y as u64) as i64),
        (Some(1), _) | (_, Some(0)) => y,
        (_, Some(1)) | (Some(0), _) => x,
        _ => {
            let words = [x, y].map(|factor| word(b, factor));
            let halves = b.op("arith.mului_extended").operands(words).results([words[0].ty(); 2]).build();
            b.index_cast(b.select(b.compare(Compare::Eq, halves.result(1), 0), halves.result(0), -1), ty)
        }
    }
}

/// Nothing for a layout or an element that has no plain size: the conversion's last word reports it.
fn lower_alloc<'c>(b: &Builder<'c>, op: Op<'c>) -> Option<Value<'c>> {
    let ty = op.result(0).ty();
    let plain = ty.element().memref(&ty.sizes());
    let element_bytes = stored_bytes(ty.element()).filter(|_| without_space(ty) == plain)?;
    let sizes: Vec<_> =
        b.fill_in(&ty.sizes(), &op.operands()).into_iter().map(|size| word(b, size)).collect();
    let bytes = sizes.iter().fold(b.i64(element_bytes), |bytes, &size| saturating_product(b, bytes, size));

    let alignment = alignment(op);
    let pointers = if is_pool_aligned(op) {
        [allocate(b, bytes); 2]
    } else {
        let padded = b.binary("arith.maxui", b.add(bytes, alignment), bytes);
        let allocated = allocate(b, padded);
        [allocated, b.advance(allocated, b.int_type(8), b.and(b.neg(address(b, allocated)), alignment - 1))]
    };
    let buffer = pack(b, &row_major_words(b, pointers, &sizes), plain);
    Some(if ty == plain { buffer } else { b.convert("memref.memory_space_cast", buffer, ty) })
}

/// Whether a `memref.alloc` needs no more alignment than the pool gives.
pub fn is_pool_aligned(alloc: Op) -> bool {
    alignment(alloc) <= POOL_ALIGNMENT
}

fn alignment(alloc: Op) -> i64 {
    let bytes = stored_bytes(alloc.result(0).ty().element()).unwrap_or(1);
    alloc
        .attribute("alignment")
        .and_then(|asked| asked.integer())
        .unwrap_or(1)
        .max(bytes.isolate_lowest_one())
}

fn without_space(ty: Type<'_>) -> Type<'_> {
    let ranked = MemRefType::try_from(ty).ok();
    ranked.map_or(ty, |memref| MemRefType::new(ty.element(), &ty.sizes(), Some(memref.layout()), None).into())
}

fn in_default_space<'c>(b: &Builder<'c>, buffer: Value<'c>) -> Value<'c> {
    let ty = without_space(buffer.ty());
    if ty == buffer.ty() { buffer } else { b.convert("memref.memory_space_cast", buffer, ty) }
}

/// Whether the type shows that the elements are one run of bytes, which MLIR copies with `memcpy`.
fn is_one_block(ty: Type) -> bool {
    let (sizes, plain) = (ty.sizes(), ty.element().memref(&ty.sizes()));
    let strides = |ty: Type| ty.strides().map(|(strides, _)| strides);
    without_space(ty) == plain || (sizes.iter().all(|&size| size > 0) && strides(ty) == strides(plain))
}
