//! Sizes of tensors, and `linalg.generic`.

use melior::ir::{AffineExpr, AffineMap};

use super::{Attr, AttributeExt, Builder, DYNAMIC, Op, Operand, Type, TypeExt, Value};

/// A size, offset or step: a number that a type can show, or an `index` for a `?`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Size<'c> {
    Static(i64),
    Dynamic(Value<'c>),
}

/// An operand of a `linalg.generic`, and for each of its axes the loop that runs over it, or none for index 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Access<'c> {
    pub value: Value<'c>,
    pub axes: Vec<Option<usize>>,
}

impl<'c> Size<'c> {
    /// As MLIR's ops keep a list of them: numbers with [`DYNAMIC`] for each value, and the values.
    pub fn split(sizes: &[Self]) -> (Vec<i64>, Vec<Value<'c>>) {
        let mut values = Vec::new();
        let numbers = sizes.iter().map(|&size| match size {
            Self::Static(number) => number,
            Self::Dynamic(value) => {
                values.push(value);
                DYNAMIC
            }
        });
        (numbers.collect(), values)
    }

    /// The reverse of [`Size::split`].
    pub fn join(numbers: &[i64], values: &[Value<'c>]) -> Vec<Self> {
        let mut values = values.iter().copied().map(Self::Dynamic);
        let size = |&number| if number == DYNAMIC { values.next() } else { Some(Self::Static(number)) };
        numbers.iter().filter_map(size).collect()
    }

    /// As an `index`.
    pub fn value(self, b: &Builder<'c>) -> Value<'c> {
        self.like(b, b.index_type())
    }
}

impl<'c> Operand<'c> for Size<'c> {
    fn like(self, b: &Builder<'c>, ty: Type<'c>) -> Value<'c> {
        match self {
            Self::Static(number) => b.integer(ty, number),
            Self::Dynamic(value) => value,
        }
    }
}

impl<'c> Access<'c> {
    /// Loop `i` runs over axis `i`.
    pub fn identity(value: Value<'c>) -> Self {
        Self { value, axes: (0..value.ty().sizes().len()).map(Some).collect() }
    }

    /// The axis that a loop runs over.
    pub fn axis_of(&self, position: usize) -> Option<usize> {
        self.axes.iter().position(|&axis| axis == Some(position))
    }

    /// The loop that runs over the last axis that any loop runs over.
    pub fn last_loop(&self) -> Option<usize> {
        self.axes.iter().flatten().next_back().copied()
    }
}

impl<'c> Builder<'c> {
    /// The size of a tensor's axis: static just if its type is. A `?` is taken from the ops that made the
    /// tensor if they show it, so that asking for a size does not keep a tensor alive.
    pub fn size(&self, tensor: Value<'c>, axis: usize) -> Size<'c> {
        // Enough for a cast of a reduction of a fill of an empty tensor. A limit keeps long chains linear.
        const STEPS: usize = 4;
        if let size @ 0.. = tensor.ty().sizes()[axis] {
            return Size::Static(size);
        }
        let source = std::iter::successors(Some(tensor), |&tensor| same_shape(tensor)).take(STEPS).last();
        let source = source.unwrap_or(tensor);
        Size::Dynamic(match (source.ty().sizes()[axis], source.definition().and_then(given_sizes)) {
            (DYNAMIC, Some(sizes)) => sizes[axis].value(self),
            (DYNAMIC, None) => self.dim_at(source, self.index(axis as i64)),
            (size, _) => self.index(size),
        })
    }

    /// [`Builder::size`] of every axis.
    pub fn sizes(&self, tensor: Value<'c>) -> Vec<Size<'c>> {
        (0..tensor.ty().sizes().len()).map(|axis| self.size(tensor, axis)).collect()
    }

    /// A `tensor.empty`.
    pub fn empty(&self, element: Type<'c>, sizes: &[Size<'c>]) -> Value<'c> {
        let (numbers, values) = Size::split(sizes);
        self.op("tensor.empty").operands(values).value(element.tensor(&numbers))
    }

    /// A `tensor.extract_slice`, with an offset, a size and a step for each axis.
    pub fn slice(&self, tensor: Value<'c>, ranges: &[[Size<'c>; 3]]) -> Value<'c> {
        let [offsets, sizes, steps] =
            [0, 1, 2].map(|at| Size::split(&Vec::from_iter(ranges.iter().map(|range| range[at]))));
        self.op("tensor.extract_slice")
            .groups(&[&[tensor], &offsets.1, &sizes.1, &steps.1])
            .attr("static_offsets", &offsets.0[..])
            .attr("static_sizes", &sizes.0[..])
            .attr("static_strides", &steps.0[..])
            .value(tensor.ty().element().tensor(&sizes.0))
    }

    /// A `linalg.generic` on tensors. The loops that `output` does not use are reductions. `body` gets an
    /// element of each input, then of the output.
    pub fn generic(
        &self,
        inputs: &[Access<'c>],
        output: &Access<'c>,
        body: impl FnOnce(&Self, &[Value<'c>]) -> Value<'c>,
    ) -> Value<'c> {
        self.generic_op(inputs, std::slice::from_ref(output), |b, elements| vec![body(b, elements)]).result(0)
    }

    /// [`Builder::generic`] with several outputs.
    pub fn generic_op(
        &self,
        inputs: &[Access<'c>],
        outputs: &[Access<'c>],
        body: impl FnOnce(&Self, &[Value<'c>]) -> Vec<Value<'c>>,
    ) -> Op<'c> {
        let context = self.context();
        let all = || inputs.iter().chain(outputs);
        let values = |list: &[Access<'c>]| Vec::from_iter(list.iter().map(|access| access.value));
        let loops = all().flat_map(|access| access.axes.iter().flatten()).max().map_or(0, |last| last + 1);
        let index = |axis: &Option<usize>| match *axis {
            Some(position) => AffineExpr::dim(context, position),
            None => AffineExpr::constant(context, 0),
        };
        let map = |access: &Access| {
            AffineMap::new(context, loops, 0, &Vec::from_iter(access.axes.iter().map(index)))
                .attribute(context)
        };
        let iterator = |position| match outputs.iter().all(|output| output.axes.contains(&Some(position))) {
            true => self.parse_attribute("#linalg.iterator_type<parallel>"),
            false => self.parse_attribute("#linalg.iterator_type<reduction>"),
        };
        let op = self
            .op("linalg.generic")
            .groups(&[&values(inputs), &values(outputs)])
            .attr("indexing_maps", Vec::from_iter(all().map(map)))
            .attr("iterator_types", Vec::from_iter((0..loops).map(iterator)))
            .results(outputs.iter().map(|output| output.value.ty()))
            .regions(1)
            .build();
        let inner = self.inside(op, 0, &Vec::from_iter(all().map(|access| access.value.ty().element())));
        inner.op("linalg.yield").operands(body(&inner, &inner.block().arguments())).build();
        op
    }

    /// A new tensor, each element of which `body` computes from an element of each input.
    pub fn map(
        &self,
        inputs: &[Access<'c>],
        element: Type<'c>,
        sizes: &[Size<'c>],
        body: impl FnOnce(&Self, &[Value<'c>]) -> Value<'c>,
    ) -> Value<'c> {
        let output = Access::identity(self.empty(element, sizes));
        self.generic(inputs, &output, |b, elements| body(b, &elements[..inputs.len()]))
    }
}

/// The ranked operand whose shape the tensor's op keeps.
fn same_shape(tensor: Value<'_>) -> Option<Value<'_>> {
    let op = tensor.definition()?;
    let operand = match op.name() {
        "linalg.generic" => *op.operand_groups().get(1)?.get(tensor.index())?,
        "tensor.cast" => op.operand(0),
        _ => return None,
    };
    (operand.ty().sizes().len() == tensor.ty().sizes().len()).then_some(operand)
}

/// The sizes of the op's result, if it is given them.
fn given_sizes(op: Op<'_>) -> Option<Vec<Size<'_>>> {
    let values = match op.name() {
        "tensor.empty" => op.operands(),
        "tensor.expand_shape" => op.operands().split_off(1),
        "tensor.extract_slice" => op.operand_groups().swap_remove(2),
        _ => return None,
    };
    let shown = op.result(0).ty().sizes();
    let given = op.attribute("static_output_shape").and_then(|sizes| sizes.integers());
    Some(Size::join(given.as_ref().unwrap_or(&shown), &values)).filter(|sizes| sizes.len() == shown.len())
}

impl<'c> Op<'c> {
    /// The offset, size and step for each axis of a `tensor.extract_slice`'s source.
    pub fn ranges(self) -> Vec<[Size<'c>; 3]> {
        let groups = self.operand_groups();
        let list = |(name, at): (&str, usize)| {
            Size::join(
                &self.attribute(name).and_then(|list| list.integers()).unwrap_or_default(),
                &groups[at],
            )
        };
        let [offsets, sizes, steps] =
            [("static_offsets", 1), ("static_sizes", 2), ("static_strides", 3)].map(list);
        itertools::izip!(offsets, sizes, steps).map(Into::into).collect()
    }

    /// The axes of the longer shape that make up each axis of the shorter, in a collapse or an expansion.
    pub fn reassociation(self) -> Vec<std::ops::Range<usize>> {
        let groups = self.attribute("reassociation").and_then(|groups| groups.elements()).unwrap_or_default();
        let lengths = groups.into_iter().map(|group| group.elements().unwrap_or_default().len());
        lengths.scan(0, |end, length| Some(std::mem::replace(end, *end + length)..*end)).collect()
    }
}
