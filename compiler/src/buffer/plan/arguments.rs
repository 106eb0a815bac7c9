//! Turns a function's tensor arguments into memrefs of any strides.

use melior::ir::TypeLike;
use mgcc_runtime::Order;
use rustc_hash::FxHashMap;

use crate::ir::{AttributeExt, Builder, Op, TypeExt, Value, mark};
use crate::kernel::describe::Array;

/// Returns their arrays, with what the JIT has promised of each: its order, and a short first or last size.
pub fn convert<'c>(function: Op<'c>) -> FxHashMap<Value<'c>, Array<'c>> {
    let b = &Builder::at_start(function.body(), function.location());
    let convert = |(at, argument): (usize, Value<'c>)| {
        argument.set_type(argument.ty().element().strided_memref(&argument.ty().sizes()));
        let mut array = Array::of_memref(b, argument);
        let layout = function.argument_attribute(at, mark::LAYOUT).and_then(|number| number.integer());
        array.order =
            layout.and_then(|number| Order::ALL.get(number as usize).copied()).unwrap_or(Order::Strided);
        for (name, axis) in [(mark::OUTER, 0), (mark::INNER, array.sizes.len().saturating_sub(1))] {
            let promised = function.argument_attribute(at, name).and_then(|size| size.integer());
            if let Some((size, promised)) = array.sizes.get_mut(axis).zip(promised) {
                *size = b.i64(promised);
            }
        }
        (argument, array.with_sizes(b, &array.sizes))
    };
    let arguments = function.body().arguments().into_iter().enumerate();
    arguments.filter(|(_, argument)| argument.ty().is_tensor()).map(convert).collect()
}
