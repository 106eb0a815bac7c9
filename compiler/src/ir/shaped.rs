//! The sizes of tensors and memrefs, and ops on whole vectors.

use melior::ir::{AffineMap, TypeLike};

use super::{AttributeExt, Builder, Op, Size, Type, TypeExt, Value};

impl<'c> Builder<'c> {
    /// The size of a ranked array on one axis, as an index: a constant if its type has one.
    pub fn dim(&self, array: Value<'c>, axis: usize) -> Value<'c> {
        self.size(array, axis).value(self)
    }

    pub fn dims(&self, array: Value<'c>) -> Vec<Value<'c>> {
        (0..array.ty().sizes().len()).map(|axis| self.dim(array, axis)).collect()
    }

    /// A `tensor.dim` or `memref.dim`.
    pub fn dim_at(&self, array: Value<'c>, axis: Value<'c>) -> Value<'c> {
        let name = if array.ty().is_tensor() { "tensor.dim" } else { "memref.dim" };
        self.op(name).operands([array, axis]).value(self.index_type())
    }

    /// These numbers as indices, with the next of `dynamic` for each `?`.
    pub fn fill_in(&self, numbers: &[i64], dynamic: &[Value<'c>]) -> Vec<Value<'c>> {
        Size::join(numbers, dynamic).into_iter().map(|size| size.value(self)).collect()
    }

    /// A list that `op` holds partly in an attribute, such as `static_sizes`, and partly as operands.
    pub fn mixed(&self, op: Op<'c>, attribute: &str, dynamic: &[Value<'c>]) -> Vec<Value<'c>> {
        self.fill_in(
            &op.attribute(attribute).and_then(|numbers| numbers.integers()).unwrap_or_default(),
            dynamic,
        )
    }

    /// The lanes of a vector in another shape.
    pub fn shape_cast(&self, x: Value<'c>, to: Type<'c>) -> Value<'c> {
        if x.ty() == to { x } else { self.convert("vector.shape_cast", x, to) }
    }

    /// A vector's lanes along one dimension. A scalar stays as it is.
    pub fn flatten(&self, x: Value<'c>) -> Value<'c> {
        if !x.ty().is_vector() {
            return x;
        }
        self.shape_cast(x, x.ty().element().vector_of(x.ty().sizes().iter().product()))
    }

    /// The vector of the indices `0..lanes`.
    pub fn steps(&self, lanes: i64) -> Value<'c> {
        // `vector.step` would call for a whole pass of MLIR's.
        let (numbers, ty) = (Vec::from_iter(0..lanes), self.index_type().vector_of(lanes));
        self.op("arith.constant")
            .attr("value", self.parse_attribute(&format!("dense<{numbers:?}> : {ty}")))
            .value(ty)
    }

    /// A mask of the first `count` lanes, made by comparing numbers of that scalar's type.
    pub fn lanes_below(&self, count: Value<'c>, lanes: i64) -> Value<'c> {
        let steps = self.index_cast(self.steps(lanes), count.ty().vector_of(lanes));
        self.compare(super::Compare::Lt, steps, self.splat(count, lanes))
    }

    /// Combines a vector's lanes; `kind` is a `vector.kind`, such as `add`.
    pub fn reduce(&self, kind: &str, x: Value<'c>) -> Value<'c> {
        let reduction = self.op("vector.reduction").operands([self.flatten(x)]);
        reduction.attr("kind", self.parse_attribute(&format!("#vector.kind<{kind}>"))).value(x.ty().element())
    }

    /// Whether a condition holds, in any lane if it has several.
    pub fn any(&self, condition: Value<'c>) -> Value<'c> {
        if condition.ty().is_vector() { self.reduce("or", condition) } else { condition }
    }
}

impl<'c> Op<'c> {
    /// The map of each operand of a structured `linalg` op, generic or named.
    pub fn indexing_maps(self) -> Option<Vec<AffineMap<'c>>> {
        super::bridge::indexing_maps(self)?.elements()?.into_iter().map(|map| map.affine_map()).collect()
    }
}
