//! One pass of a kernel: a loop nest, placed on memory.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Array, Combiner, Nest};
use crate::ir::{Access, Builder, Location, Op, Type, TypeExt, Value};
use crate::job::Isa;

/// The longest stride that is loaded as contiguous vectors and shuffled.
pub const MAX_STEP: i64 = 8;

/// Every loop starts at 0, so a part of a stage is a stage too: see [`Stage::window`].
#[derive(Clone)]
pub struct Stage<'c> {
    /// Outermost first. Vectors run along the last, the inner loop.
    pub loops: Vec<Loop<'c>>,
    pub cursors: Vec<Cursor<'c>>,
    /// The scalar ops that make the values to store from those that are read.
    pub ops: Rc<[Op<'c>]>,
    /// The source lines that it comes from.
    pub lines: Rc<[Location<'c>]>,
    /// See [`Nest::fastest`].
    pub fastest: usize,
    pub is_product: bool,
    /// Whether its arrays are too large for the L2 cache, so that asking for them ahead pays.
    pub is_distant: Value<'c>,
}

#[derive(Clone, Copy)]
pub struct Loop<'c> {
    pub size: Value<'c>,
    pub reduced: bool,
}

/// How the loops move through one array.
#[derive(Clone)]
pub struct Cursor<'c> {
    pub role: Role<'c>,
    /// The value in the body that is read or stored.
    pub value: Value<'c>,
    pub element: Type<'c>,
    pub pointer: Value<'c>,
    /// For each loop. The constant 0 means that the array repeats along it.
    pub strides: Vec<Value<'c>>,
    /// The loop over the array's last axis.
    pub last: Option<usize>,
    /// See [`Array::local`].
    pub local: Option<usize>,
    /// In an unrolled stage, its place in a row whose every column has a cursor. The pointer is the row's.
    pub field: Option<i64>,
    /// How many bytes past each load memory is asked for, if not as usual.
    pub prefetch: Option<Value<'c>>,
    /// The op that makes an element of `value`, in [a narrow sum](super::narrow).
    pub extension: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub enum Role<'c> {
    Read,
    /// A `linalg.index`. Its "pointer" is that number, as an `i64`.
    Index,
    /// `streams` says whether stores should bypass the cache.
    Write {
        streams: Value<'c>,
    },
    /// The reduction starts from what the array holds if `resumes`, and else from `start`.
    Reduce {
        combiner: Combiner,
        start: Value<'c>,
        resumes: Value<'c>,
    },
    /// Memory that an emitter keeps beside the arrays.
    Spare,
}

/// A range of one loop.
#[derive(Clone, Copy)]
pub struct Window<'c> {
    pub position: usize,
    pub start: Value<'c>,
    pub size: Value<'c>,
}

impl<'c> Nest<'c> {
    /// The size of each loop, from those of the operands, which have been checked to agree.
    pub fn sizes(&self, sizes_of: impl Fn(Value<'c>) -> Vec<Value<'c>>) -> Vec<Value<'c>> {
        let mut sizes = vec![None; self.reduced.len()];
        for operand in self.operands.iter().filter(|operand| !operand.axes.is_empty()) {
            for (axis, size) in operand.axes.iter().zip(sizes_of(operand.value)) {
                if let Some(known) = axis.map(|position| &mut sizes[position])
                    && (known.is_none() || size.as_integer().is_some())
                {
                    *known = Some(size);
                }
            }
        }
        sizes.into_iter().map(|size| size.expect("some operand spans each loop")).collect()
    }
}

impl<'c> Stage<'c> {
    /// `inputs` gives the array to read an operand from. Each of `outputs` is an array and, for a reduction
    /// that does not start from what that holds, the scalar that it starts from.
    pub fn new(
        b: &Builder<'c>,
        nest: &Nest<'c>,
        sizes: &[Value<'c>],
        inputs: impl Fn(Value<'c>) -> Array<'c>,
        outputs: &[(Array<'c>, Option<Value<'c>>)],
    ) -> Self {
        let zero = b.i64(0);
        let cursor = |role, value: Value<'c>, access: &Access<'c>, array: &Array<'c>| {
            let size = |(axis, &own): (&Option<usize>, _)| axis.map_or(own, |position| sizes[position]);
            let array = array.with_sizes(b, &Vec::from_iter(access.axes.iter().zip(&array.sizes).map(size)));
            let stride = |position| access.axis_of(position).map_or(zero, |axis| array.strides[axis]);
            let (strides, last) = ((0..sizes.len()).map(stride).collect(), access.last_loop());
            Cursor { last, local: array.local, ..Cursor::new(role, value, array.pointer, strides) }
        };
        let read = |at: usize| {
            cursor(Role::Read, nest.elements[at], &nest.operands[at], &inputs(nest.operands[at].value))
        };
        let mut cursors: Vec<_> = nest.reads().map(read).collect();
        for &(value, along) in &nest.indices {
            let strides = (0..sizes.len()).map(|position| b.i64((along == Some(position)).into())).collect();
            cursors.push(Cursor::new(Role::Index, value, zero, strides));
        }
        for (&(value, combiner), access, (array, start)) in
            itertools::izip!(&nest.results, nest.outputs(), outputs)
        {
            let role = combiner.map_or(Role::Write { streams: b.bool(false) }, |combiner| Role::Reduce {
                combiner,
                start: start.unwrap_or_else(|| combiner.identity(b, value.ty())),
                resumes: b.bool(start.is_none()),
            });
            cursors.push(cursor(role, value, access, array));
        }
        let mut stage = Self {
            loops: sizes.iter().zip(&nest.reduced).map(|(&size, &reduced)| Loop { size, reduced }).collect(),
            cursors,
            ops: nest.ops[..].into(),
            lines: nest.op.body().ops().into_iter().map(Op::location).collect(),
            fastest: nest.fastest(Access::last_loop),
            is_product: nest.is_product,
            is_distant: b.bool(false),
        };
        stage.narrow_sums();
        stage
    }

    /// Copies an array. `element` is any value of its element type, and stands for the one being copied.
    pub fn copy(b: &Builder<'c>, element: Value<'c>, from: &Array<'c>, to: &Array<'c>) -> Self {
        let axes: Vec<_> =
            (0..to.sizes.len()).filter(|&axis| to.sizes[axis].as_integer() != Some(1)).collect();
        let cursor = |role, array: &Array<'c>| {
            let strides = array.with_sizes(b, &to.sizes).strides;
            let (strides, last) =
                (axes.iter().map(|&axis| strides[axis]).collect(), axes.len().checked_sub(1));
            Cursor { last, ..Cursor::new(role, element, array.pointer, strides) }
        };
        Self {
            loops: axes.iter().map(|&axis| Loop { size: to.sizes[axis], reduced: false }).collect(),
            cursors: vec![cursor(Role::Read, from), cursor(Role::Write { streams: b.bool(false) }, to)],
            ops: Rc::new([]),
            lines: Rc::new([b.location]),
            fastest: 0,
            is_product: false,
            is_distant: b.bool(false),
        }
    }

    /// The position of the inner loop.
    pub fn inner(&self) -> usize {
        self.loops.len() - 1
    }

    /// The number of iterations of some loops together.
    pub fn count(&self, b: &Builder<'c>, positions: impl IntoIterator<Item = usize>) -> Value<'c> {
        positions.into_iter().fold(b.i64(1), |count, position| b.mul(count, self.loops[position].size))
    }

    /// The positions of the loops that are reduced, or of those that are not.
    pub fn positions(&self, reduced: bool) -> Vec<usize> {
        (0..self.loops.len()).filter(|&position| self.loops[position].reduced == reduced).collect()
    }

    /// The cursors of the reductions, with their combiners.
    pub fn reductions(&self) -> impl Iterator<Item = (&Cursor<'c>, Combiner)> {
        self.cursors.iter().filter_map(|cursor| match cursor.role {
            Role::Reduce { combiner, .. } => Some((cursor, combiner)),
            _ => None,
        })
    }

    /// The part of it that lies in these ranges.
    pub fn window(&self, b: &Builder<'c>, windows: &[Window<'c>]) -> Self {
        let mut part = self.clone();
        for cursor in &mut part.cursors {
            let moved = |offset, window: &Window<'c>| {
                b.add(offset, b.mul(window.start, cursor.strides[window.position]))
            };
            cursor.pointer = cursor.ahead(b, windows.iter().fold(b.i64(0), moved));
        }
        windows.iter().for_each(|window| part.loops[window.position].size = window.size);
        part
    }

    /// Runs `body` on each single iteration of some loops, the last fastest.
    pub fn each(&self, b: &Builder<'c>, mut positions: Range<usize>, body: &dyn Fn(&Builder<'c>, &Self)) {
        let Some(position) = positions.next() else { return body(b, self) };
        b.each((0, self.loops[position].size, 1), |b, start| {
            self.window(b, &[Window { position, start, size: b.i64(1) }]).each(b, positions, body);
        });
    }

    /// The ops and the values that change along the inner loop.
    pub fn varying(&self) -> (Vec<Op<'c>>, FxHashSet<Value<'c>>) {
        let sources = self.cursors.iter().filter(|cursor| cursor.is_source() && !cursor.is_uniform());
        let mut values: FxHashSet<_> = sources.map(|cursor| cursor.value).collect();
        let varies =
            |op: &Op<'c>| op.operands().iter().any(|x| values.contains(x)) && values.insert(op.result(0));
        (self.ops.iter().copied().filter(varies).collect(), values)
    }

    /// The bytes of the widest element that it holds in vectors.
    pub fn widest(&self) -> i64 {
        let stored = self.cursors.iter().filter(|cursor| !cursor.is_source()).map(Cursor::lane_bytes);
        self.varying().1.into_iter().map(|value| value.ty().bytes()).chain(stored).max().unwrap_or(1)
    }

    /// How many elements it takes in one vector.
    pub fn lanes(&self, isa: Isa) -> i64 {
        isa.vector_bytes() / self.widest()
    }
}

impl<'c> Cursor<'c> {
    fn new(role: Role<'c>, value: Value<'c>, pointer: Value<'c>, strides: Vec<Value<'c>>) -> Self {
        let (last, local, field, prefetch, extension) = Default::default();
        Self { role, value, element: value.ty(), pointer, strides, last, local, field, prefetch, extension }
    }

    /// Its pointer, moved by this many elements.
    pub fn ahead(&self, b: &Builder<'c>, count: Value<'c>) -> Value<'c> {
        match self.role {
            Role::Index => b.add(self.pointer, count),
            _ => b.advance(self.pointer, self.element, count),
        }
    }

    /// Its stride along the inner loop, if that is not 1 and vectors take it directly all the same.
    pub fn step(&self) -> Option<i64> {
        let stride = self.strides.last()?.as_integer()?;
        let is_direct = self.field.is_some() || matches!(self.role, Role::Read);
        (is_direct && matches!(stride, -1 | 2..=MAX_STEP)).then_some(stride)
    }

    /// Whether it gives the body a value.
    pub fn is_source(&self) -> bool {
        matches!(self.role, Role::Read | Role::Index)
    }

    /// Whether it stays in place along a loop.
    pub fn repeats_along(&self, position: usize) -> bool {
        self.strides[position].as_integer() == Some(0)
    }

    /// Whether it stays in place along the inner loop.
    pub fn is_uniform(&self) -> bool {
        self.strides.last().is_none_or(|stride| stride.as_integer() == Some(0))
    }
}
