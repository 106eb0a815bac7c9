//! The ops on tensors that compute nothing.

use mgcc_runtime::Order;

use super::{Planner, alloc};
use crate::interface::referent;
use crate::ir::{Builder, Compare, DYNAMIC, Op, Size, TypeExt, Value};
use crate::job::Job;
use crate::kernel::describe::{Array, count};
use crate::lower::descriptor::{null, pack};
use crate::tensor::mg_to_linalg::PRINT_PREFIX;

/// Whether the op's result is its first operand's memory, seen in another way.
pub fn is_view(op: Op) -> bool {
    is_reshape(op) || op.name() == "tensor.extract_slice"
}

/// Whether the op's result has all of its operand's elements, in their order.
pub fn is_reshape(op: Op) -> bool {
    matches!(op.name(), "tensor.cast" | "tensor.collapse_shape" | "tensor.expand_shape")
}

/// Whether a `to_buffer` only lends its tensor to the runtime's printer.
pub fn is_printed(op: Op) -> bool {
    let all_users = |op: Op, test: &dyn Fn(Op) -> bool| {
        op.result(0).uses().into_iter().all(|(user, _)| user.block() == op.block() && test(user))
    };
    let prints = |call: Op| referent(call).is_some_and(|name| name.starts_with(PRINT_PREFIX));
    let ty = op.result(0).ty();
    ty == ty.element().strided_memref(&ty.sizes())
        && all_users(op, &|cast| cast.name() == "memref.cast" && all_users(cast, &prints))
}

impl<'c> Planner<'_, '_, 'c> {
    pub fn convert(&mut self, b: &Builder<'c>, op: Op<'c>, job: &Job) {
        let (result, operands) = (op.result(0), op.operands());
        let source = operands.first().and_then(|source| self.arrays.get(source)).cloned();
        let array = match (op.name(), source) {
            ("arith.constant", _) => Array::of_memref(b, self.constant(b, op)),
            (_, None) => {
                let sizes = words(b, b.fill_in(&result.ty().sizes(), &operands));
                if self.is_read(result) { self.allocate(b, result, &sizes) } else { Array::absent(b, &sizes) }
            }
            ("tensor.cast", Some(source)) => {
                let shown =
                    |(&size, shown): (&Value<'c>, i64)| if shown == DYNAMIC { size } else { b.i64(shown) };
                source.with_sizes(b, &Vec::from_iter(source.sizes.iter().zip(result.ty().sizes()).map(shown)))
            }
            ("tensor.extract_slice", Some(source)) => slice(b, op, &source),
            ("tensor.expand_shape", Some(source)) => expand(b, op, &source),
            ("tensor.collapse_shape", Some(source)) => {
                let size = |axes: std::ops::Range<usize>| count(b, &source.sizes[axes]);
                let sizes: Vec<_> = op.reassociation().into_iter().map(size).collect();
                Array::row_major(b, self.row_major(b, result, &source), &sizes)
            }
            ("tensor.dim", Some(source)) => {
                let axis = operands[1].as_integer().unwrap_or_default() as usize;
                return self.replace(result, b.index_cast(source.sizes[axis], b.index_type()));
            }
            ("tensor.extract", Some(source)) => {
                let indices = words(b, operands[1..].to_vec());
                for (axis, (&index, &size)) in
                    indices.iter().zip(&source.sizes).enumerate().filter(|_| job.checked)
                {
                    b.check(Compare::Below, index, size, &crate::lower::checks::out_of_bounds(op, axis));
                }
                return self.replace(result, b.load_element(result.ty(), at(b, op, &source, &indices)));
            }
            (_, Some(source)) => {
                let words =
                    [&[null(b), source.pointer, b.i64(0)], &source.sizes[..], &source.strides].concat();
                return self.replace(result, pack(b, &words, result.ty()));
            }
        };
        self.arrays.insert(result, array);
    }

    fn replace(&mut self, old: Value<'c>, new: Value<'c>) {
        old.replace_uses(new);
        self.scalars.insert(old, new);
    }

    /// A read-only global with a literal's elements.
    fn constant(&mut self, b: &Builder<'c>, op: Op<'c>) -> Value<'c> {
        let (name, tensor) = (self.kernels.new_symbol("mg.constant"), op.result(0).ty());
        let ty = tensor.element().memref(&tensor.sizes());
        let global = self
            .kernels
            .at_end(b)
            .op("memref.global")
            .attr("sym_name", name.as_str())
            .attr("sym_visibility", "private");
        let global = global.attr("type", ty).attr("constant", ()).attr("alignment", 64_i64);
        global.attrs(op.attribute("value").map(|value| ("initial_value", value))).build();
        b.op("memref.get_global").attr("name", b.symbol(&name)).value(ty)
    }

    /// The elements in row-major order: in place if they are so at run time, or in a copy that `user` keeps.
    fn row_major(&mut self, b: &Builder<'c>, user: Value<'c>, array: &Array<'c>) -> Value<'c> {
        if array.order == Order::RowMajor {
            return array.pointer;
        }
        let wanted = Array::row_major(b, array.pointer, &array.sizes);
        let agrees = |(&size, &stride, &wanted)| {
            b.or(b.compare(Compare::Eq, stride, wanted), b.compare(Compare::Eq, size, 1))
        };
        let is_dense = b.all(itertools::izip!(&array.sizes, &array.strides, &wanted.strides).map(agrees));
        if is_dense.as_integer() == Some(1) {
            return array.pointer;
        }
        let (element, rank) = (user.ty().element(), array.sizes.len());
        let room: Vec<_> = array.sizes.iter().map(|&size| b.select(is_dense, b.i64(0), size)).collect();
        let buffer = self.lifetimes.hold(user, alloc(b, element.tensor(&vec![DYNAMIC; rank]), &room));
        let copy = Array { pointer: Array::start_of(b, buffer), ..wanted };
        b.when(b.not(is_dense), |b| self.kernels.copy(b, element, array, &copy));
        b.select(is_dense, array.pointer, copy.pointer)
    }
}

fn slice<'c>(b: &Builder<'c>, op: Op<'c>, source: &Array<'c>) -> Array<'c> {
    let ranges = op.ranges();
    let [offsets, sizes, steps] =
        [0, 1, 2].map(|at| words(b, ranges.iter().map(|range| range[at].value(b)).collect()));
    // The result may lack axes whose size is the number 1.
    let mut shown = op.result(0).ty().sizes().into_iter().peekable();
    let number = |axis: usize| if let Size::Static(size) = ranges[axis][1] { size } else { DYNAMIC };
    let kept: Vec<_> = (0..sizes.len()).filter(|&axis| shown.next_if_eq(&number(axis)).is_some()).collect();
    Array {
        pointer: at(b, op, source, &offsets),
        sizes: kept.iter().map(|&axis| sizes[axis]).collect(),
        strides: kept.iter().map(|&axis| b.mul(source.strides[axis], steps[axis])).collect(),
        order: Order::Strided,
        local: None,
    }
}

fn expand<'c>(b: &Builder<'c>, op: Op<'c>, source: &Array<'c>) -> Array<'c> {
    let given =
        b.mixed(op, "static_output_shape", &op.operands()[1..]).into_iter().zip(op.result(0).ty().sizes());
    let sizes =
        words(b, given.map(|(given, shown)| if shown == DYNAMIC { given } else { b.index(shown) }).collect());
    let mut array = Array::row_major(b, source.pointer, &sizes);
    if source.order != Order::RowMajor {
        array.order = Order::Strided;
        for (axes, &stride) in op.reassociation().into_iter().zip(&source.strides) {
            axes.clone()
                .for_each(|axis| array.strides[axis] = b.mul(stride, count(b, &sizes[axis + 1..axes.end])));
        }
    }
    array
}

/// The address of an element of the array that `op` takes from.
fn at<'c>(b: &Builder<'c>, op: Op<'c>, array: &Array<'c>, indices: &[Value<'c>]) -> Value<'c> {
    let offset = indices
        .iter()
        .zip(&array.strides)
        .fold(b.i64(0), |sum, (&index, &stride)| b.add(sum, b.mul(index, stride)));
    b.advance(array.pointer, op.result(0).ty().element(), offset)
}

fn words<'c>(b: &Builder<'c>, indices: Vec<Value<'c>>) -> Vec<Value<'c>> {
    indices.into_iter().map(|index| b.index_cast(index, b.int_type(64))).collect()
}
