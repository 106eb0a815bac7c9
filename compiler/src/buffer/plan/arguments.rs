//! Turns a function's tensor arguments into memrefs of any strides.

use melior::ir::TypeLike;
use mgcc_runtime::Order;
use rustc_hash::FxHashMap;

use crate::ir::{mark, AttributeExt, Builder, Op, TypeExt, Value};
use crate::kernel::describe::Array;

/// Returns their arrays, with what the JIT has promised of each: its `mg.layout`, and its last size.
pub fn convert<'c>(function: Op<'c>) -> FxHashMap<Value<'c>, Array<'c>> {
    let b = &Builder::at_start(function.body(), function.location());
    let convert = |(at, argument): (usize, Value<'c>)| {
        argument.set_type(argument.ty().element().strided_memref(&argument.ty().sizes()));
        let mut array = Array::of_memref(b, argument);
        let layout = function.argument_attribute(at, mark::LAYOUT).and_then(|number| number.integer());
        array.order = layout.and_then(|number| Order::ALL.get(number as usize).copied()).unwrap_or(Order::Strided);
        let inner = function.argument_attribute(at, mark::INNER).and_then(|size| size.integer());
        if let Some((last, size)) = array.sizes.last_mut().zip(inner) {
            *last = b.i64(size);
        }
        (argument, array.with_sizes(b, &array.sizes))
    };
    let arguments = function.body().arguments().into_iter().enumerate();
    arguments.filter(|(_, argument)| argument.ty().is_tensor()).map(convert).collect()
}
