//! Reading an entry's arguments from their slots, and checking them against their types.

use melior::ir::TypeLike;

use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::ir::{Builder, Compare, DYNAMIC, Type, TypeExt, Value};
use crate::lower::copy::compact;
use crate::lower::descriptor::{
    Descriptor, is_array, is_plain, is_set, is_unranked, llvm_type, null, row_major_words,
};
use crate::lower::failure::{Fault, require};

/// One argument, ready to pass.
pub struct Argument<'c> {
    /// A ranked array's allocated pointer is null here: the function does not own it.
    pub words: Vec<Value<'c>>,
    /// An array as the caller gave it.
    pub given: Option<Descriptor<'c>>,
    /// A buffer to free after the call, which may be null.
    pub copy: Option<Value<'c>>,
}

impl<'c> Argument<'c> {
    /// Reads an argument that was `declared` with one type, and that the function now `takes` as another.
    pub fn read(
        b: &Builder<'c>,
        index: usize,
        slots: Value<'c>,
        declared: Type<'c>,
        takes: Type<'c>,
    ) -> Result<Self> {
        if !is_array(declared) {
            return Ok(Self { words: vec![b.load(llvm_type(b, declared), slots)], given: None, copy: None });
        }
        let name = format!("argument {}", index + 1);
        let given = Descriptor::at(b, slots, declared);
        let least = given.least_size(b);
        let is_empty = b.compare(Compare::Eq, least, 0);
        check_sizes(b, &name, given, declared, b.bool(false));
        let present = b.or(is_set(b, given.aligned(b)), is_empty);
        require(b, present, Fault::Argument, &format!("{name} has a null pointer"), &[]);
        let argument = |words, copy| Ok(Self { words, given: Some(given), copy });
        if is_unranked(declared) {
            return argument(vec![given.rank, given.words], None);
        }

        let size = |(axis, size)| if size == DYNAMIC { given.size(b, b.i64(axis)) } else { b.i64(size) };
        let sizes: Vec<_> = (0..).zip(declared.sizes()).map(size).collect();
        if is_plain(takes) && declared.is_tensor() && !sizes.is_empty() {
            let keep = |b: &Builder<'c>| vec![null(b), given.first(b)];
            let pointers = b.branch(given.is_row_major(b), keep, |b| vec![compact(b, given); 2]);
            return argument(row_major_words(b, [null(b), pointers[1]], &sizes), Some(pointers[0]));
        }
        if is_plain(takes) {
            let message = format!("{name} is not row-major, as its type {declared} requires");
            require(b, given.is_row_major(b), Fault::Argument, &message, &[]);
            return argument(row_major_words(b, [null(b), given.first(b)], &sizes), None);
        }

        let Some((strides, offset)) = takes.strides() else {
            let message = format!("{name} has the type {takes}, which is not a memref with strides");
            return Err(Diagnostic::new(Kind::Lowering, message).at(b.location).into());
        };
        let start = match offset {
            DYNAMIC => [given.aligned(b), given.offset(b)],
            _ => [
                b.advance(given.first(b), b.int_type(8), offset.wrapping_mul(-given.element_bytes)),
                b.i64(offset),
            ],
        };
        let stride = |(axis, wanted)| {
            let found = given.stride(b, b.i64(axis));
            if wanted == DYNAMIC {
                return found;
            }
            let agrees = b.or(given.has_stride(b, b.i64(axis), b.i64(wanted)), is_empty);
            let message =
                format!("{name} has stride {{0}} on axis {axis}, but its type {takes} requires {wanted}");
            require(b, agrees, Fault::Argument, &message, &[found]);
            b.i64(wanted)
        };
        let strides: Vec<_> = (0..).zip(strides).map(stride).collect();
        argument([&[null(b)], &start[..], &sizes, &strides].concat(), None)
    }
}

/// Checks, unless `absent`, that no size is negative and that the static ones are the type's.
pub fn check_sizes<'c>(b: &Builder<'c>, name: &str, given: Descriptor<'c>, ty: Type<'c>, absent: Value<'c>) {
    for (axis, wanted) in (0..).zip(ty.sizes()).filter(|&(_, size)| size != DYNAMIC) {
        let size = given.size(b, b.i64(axis));
        let message = format!("{name} has size {{0}} on axis {axis}, but its type requires {wanted}");
        require(b, b.or(absent, b.compare(Compare::Eq, size, wanted)), Fault::Argument, &message, &[size]);
    }
    if is_unranked(ty) || ty.sizes().contains(&DYNAMIC) {
        let least = given.least_size(b);
        let message = format!("{name} has the negative size {{0}}");
        require(b, b.or(absent, b.compare(Compare::Ge, least, 0)), Fault::Argument, &message, &[least]);
    }
}
