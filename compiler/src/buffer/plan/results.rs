//! A function's results: each in a row-major buffer of its own, which may be the caller's.

use melior::ir::TypeLike;
use rustc_hash::FxHashMap;

use super::views::is_reshape;
use super::{Planner, alloc, dynamic};
use crate::ir::{Builder, Compare, DYNAMIC, Op, Type, TypeExt, Value, mark};
use crate::kernel::describe::{Array, count};
use crate::lower::descriptor::is_set;
use crate::tensor::simplify::hoist_checks;

pub struct Results<'c> {
    /// The tensors that are computed straight into a result's buffer, with that result's position.
    homes: FxHashMap<Value<'c>, usize>,
    /// For each result, the argument through which the caller may give a buffer.
    destinations: Vec<Option<Value<'c>>>,
    buffers: Vec<Option<Value<'c>>>,
}

impl<'c> Results<'c> {
    /// Adds the arguments for the caller's buffers, if the function is to take any, and checks their sizes.
    pub fn new(function: Op<'c>) -> Self {
        let exit = function.body().terminator().expect("the function returns");
        let (values, mut homes) = (exit.operands(), FxHashMap::default());
        let mut destinations = vec![None; values.len()];
        for (at, &value) in values.iter().enumerate().filter(|(_, value)| value.ty().is_tensor()) {
            let source =
                |value: &Value<'c>| value.definition().filter(|&op| is_reshape(op)).map(|op| op.operand(0));
            let root = std::iter::successors(Some(value), source).last().unwrap_or(value);
            if root.defined_by("linalg.generic").is_some() {
                homes.entry(root).or_insert(at);
            }
            if function.has(mark::DESTINATIONS) {
                destinations[at] = Some(add_destination(function, exit, at));
            }
        }
        hoist_checks(function.body());
        Self { homes, destinations, buffers: vec![None; values.len()] }
    }

    pub fn includes(&self, tensor: Value<'c>) -> bool {
        self.homes.contains_key(&tensor)
    }

    /// The buffer for a tensor, if that is a result's.
    pub fn allocate(&mut self, b: &Builder<'c>, tensor: Value<'c>, sizes: &[Value<'c>]) -> Option<Value<'c>> {
        Some(self.buffer(b, *self.homes.get(&tensor)?, tensor.ty(), sizes))
    }

    fn buffer(&mut self, b: &Builder<'c>, at: usize, ty: Type<'c>, sizes: &[Value<'c>]) -> Value<'c> {
        let fresh = |b: &Builder<'c>| vec![alloc(b, ty, sizes)];
        let buffer = match self.destinations[at] {
            None => fresh(b),
            Some(given) => {
                // A size that depends on the data is checked only later, so the room is tested here too.
                let array = Array::of_memref(b, given);
                let fits = b.compare(Compare::Eq, count(b, &array.sizes), count(b, sizes));
                b.branch(b.and(is_set(b, array.pointer), fits), |b| vec![reshape(b, given, ty, sizes)], fresh)
            }
        };
        *self.buffers[at].insert(buffer[0])
    }
}

fn add_destination<'c>(function: Op<'c>, exit: Op<'c>, at: usize) -> Value<'c> {
    let (b, tensor) = (Builder::before(exit), exit.operand(at));
    let given = function.body().add_argument(tensor.ty().element().memref(&tensor.ty().sizes()), b.location);
    function.set_argument_attribute(given.index(), mark::DESTINATION, at as i64);
    let start = Builder::at_start(function.body(), function.location());
    for (axis, _) in tensor.ty().sizes().into_iter().enumerate().filter(|&(_, size)| size == DYNAMIC) {
        let (room, size) = (start.dim(given, axis), b.dim(tensor, axis));
        let message = format!(
            "the buffer for result {} has size {{0}} on axis {axis}, but the result has size {{1}}",
            at + 1
        );
        let room = b.select(b.compare(Compare::Eq, room, -1), size, room);
        if let Some(check) = b.at(start.location).check(Compare::Eq, room, size, &message) {
            check.set_attribute(mark::OF_ARGUMENT, ());
        }
    }
    given
}

impl<'c> Planner<'_, '_, 'c> {
    /// Returns buffers for tensors. An argument, a constant, a slice or a second use of a value is copied.
    pub fn give_results(&mut self, b: &Builder<'c>, exit: Op<'c>) {
        let function = exit.parent().expect("the return is in a function");
        for (at, ty) in function.signature().1.into_iter().enumerate().filter(|(_, ty)| ty.is_tensor()) {
            let array = self.arrays[&exit.operand(at)].clone();
            let buffer = self.results.buffers[at].unwrap_or_else(|| {
                let buffer = self.results.buffer(b, at, ty, &array.sizes);
                self.kernels.copy(
                    b,
                    ty.element(),
                    &array,
                    &Array::row_major(b, Array::start_of(b, buffer), &array.sizes),
                );
                buffer
            });
            let is_as_made = exit.operand(at).definition().is_none_or(|op| !is_reshape(op));
            exit.set_operand(at, if is_as_made { buffer } else { reshape(b, buffer, ty, &array.sizes) });
        }
        function.set_signature(&Vec::from_iter(exit.operands().into_iter().map(Value::ty)));
    }
}

/// A row-major buffer, with the shape of a tensor that has as many elements.
fn reshape<'c>(b: &Builder<'c>, buffer: Value<'c>, tensor: Type<'c>, sizes: &[Value<'c>]) -> Value<'c> {
    let ty = tensor.element().memref(&tensor.sizes());
    let (shown, strides) = (ty.strides().unwrap_or_default().0, Array::row_major(b, buffer, sizes).strides);
    let unknown = strides.iter().zip(&shown).filter(|&(_, &shown)| shown == DYNAMIC);
    let strides: Vec<_> = unknown.map(|(&stride, _)| b.index_cast(stride, b.index_type())).collect();
    b.op("memref.reinterpret_cast")
        .groups(&[&[buffer], &[], &dynamic(b, tensor, sizes), &strides])
        .attr("static_offsets", &[0_i64][..])
        .attr("static_sizes", &tensor.sizes()[..])
        .attr("static_strides", &shown[..])
        .attr(mark::WHOLE, ())
        .value(ty)
}
