//! Makes a random valid program from a seed.

use fastrand::Rng;
use itertools::Itertools;

use super::input::{Input, Layout, Values, pick};
use super::ops::{COMPARISONS, binary_ops, reductions, unary_ops};
use super::program::{Id, Origin, Program};
use crate::oracle::{Dtype, Op, common_shape};

/// How large a program's tensors are.
pub struct Scale {
    pub sizes: &'static [usize],
    /// The range of the first argument's count of elements. No other value exceeds it.
    pub elements: (usize, usize),
    pub most_steps: usize,
}

impl Scale {
    /// Empty axes, and sizes around the vector widths.
    pub const SMALL: Self = Self {
        sizes: &[0, 1, 1, 2, 2, 3, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33, 65],
        elements: (0, 3000),
        most_steps: 14,
    };
    /// Enough to use threads, and to cross the blocks of sums, transposes and matrix products.
    pub const LARGE: Self = Self {
        sizes: &[1, 2, 3, 8, 19, 64, 127, 129, 256, 259, 513, 1025, 4099, 33_001, 70_001],
        elements: (33_000, 220_000),
        most_steps: 7,
    };
}

/// The oracle's multiplications in one matrix product.
const MOST_PRODUCTS: usize = 4_000_000;

pub fn generate(seed: u64, scale: &Scale) -> Program {
    let mut rng = Rng::with_seed(seed);
    let values = pick(&mut rng, &[Values::Ordinary, Values::Whole, Values::Special]);
    let dynamic_share = pick(&mut rng, &[0.0, 0.5, 1.0]);
    let mut generator = Generator { rng, scale, values, dynamic_share, program: Program::default() };
    let (dtype, shape) = (generator.dtype(), generator.first_shape());
    let mut last = generator.argument(dtype, &shape, &[]);
    for _ in 0..generator.rng.usize(1..=scale.most_steps) {
        let from = if generator.rng.u8(..4) == 0 { generator.any_value() } else { last };
        last = generator.step(from).unwrap_or(last);
    }
    generator.finish()
}

struct Generator<'a> {
    rng: Rng,
    scale: &'a Scale,
    values: Values,
    /// The chance that an argument's axis is `?`.
    dynamic_share: f32,
    program: Program,
}

impl Generator<'_> {
    /// Adds ops that use `x`, or none if the kind that it draws does not suit `x`.
    fn step(&mut self, x: Id) -> Option<Id> {
        let dtype = self.dtype_of(x);
        match self.rng.u8(..20) {
            0..3 => {
                let name = pick(&mut self.rng, &unary_ops(dtype));
                Some(self.program.apply(Op::Map(name, dtype), &[x]))
            }
            3..8 => {
                let y = self.partner(dtype, x);
                Some(self.binary(x, y))
            }
            8 => self.scalar(x),
            9 => Some(self.compare(x)),
            10 => {
                let to = self.dtype();
                Some(self.program.apply(Op::Map("cast", to), &[x]))
            }
            11..15 => self.view(x),
            15..18 => self.reduce(x),
            _ => self.matmul(x),
        }
    }

    fn binary(&mut self, x: Id, y: Id) -> Id {
        let dtype = self.dtype_of(x);
        // Powers of random values are mostly NaN, which would hide every later op.
        let names = if dtype != Dtype::Bool && self.rng.bool() {
            vec!["add", "sub", "mul"]
        } else {
            binary_ops(dtype)
        };
        let operands = if self.rng.bool() { [x, y] } else { [y, x] };
        self.program.apply(Op::Map(pick(&mut self.rng, &names), dtype), &operands)
    }

    fn scalar(&mut self, x: Id) -> Option<Id> {
        let (names, values): (&[_], &[_]) = match self.dtype_of(x) {
            Dtype::Bool => return None,
            Dtype::F64 | Dtype::F32 => {
                (&["add", "sub", "mul", "div"], &[0.0, -0.0, 1.0, -1.0, 2.0, 0.1, 49.0])
            }
            _ => (&["add", "sub", "mul"], &[0.0, 1.0, 2.0, 100.0]),
        };
        let (name, value) = (pick(&mut self.rng, names), pick(&mut self.rng, values));
        Some(self.program.apply(Op::Scalar { name, value, reversed: self.rng.bool() }, &[x]))
    }

    /// A comparison, often followed by a selection.
    fn compare(&mut self, x: Id) -> Id {
        let (dtype, name) = (self.dtype_of(x), pick(&mut self.rng, &COMPARISONS));
        let y = self.partner(dtype, x);
        if self.rng.u8(..3) == 0 {
            return self.program.apply(Op::Map(name, pick(&mut self.rng, &[dtype, Dtype::Bool])), &[x, y]);
        }
        let condition = self.program.apply(Op::Map(name, Dtype::Bool), &[x, y]);
        let otherwise = self.partner(dtype, condition);
        self.program.apply(Op::Map("select", dtype), &[condition, x, otherwise])
    }

    fn view(&mut self, x: Id) -> Option<Id> {
        let mut shape = self.shape_of(x);
        let rank = shape.len();
        let op = match self.rng.u8(..7) {
            0 | 1 if rank == 2 => Op::Transpose,
            0 | 1 => {
                let mut order = (0..rank).collect_vec();
                self.rng.shuffle(&mut order);
                Op::Permute(order)
            }
            2 | 3 => Op::Slice(shape.iter().map(|&size| self.range(size)).collect()),
            4 => {
                shape.retain(|&size| size != 1 || self.rng.bool());
                shape.insert(self.rng.usize(..=shape.len()), 1);
                Op::Reshape(shape)
            }
            5 => Op::Reshape(self.factors(shape.iter().product())),
            _ => Op::Broadcast(self.widened(x)?),
        };
        Some(self.program.apply(op, &[x]))
    }

    /// A reduction, which half of the time is used again beside its input, as in softmax.
    fn reduce(&mut self, x: Id) -> Option<Id> {
        let kind = self.rng.choice(reductions(self.dtype_of(x)))?;
        let rank = self.shape_of(x).len();
        let axis = Some(self.rng.usize(..=rank)).filter(|&axis| axis < rank);
        let reduced = self.program.apply(Op::Reduce(kind, axis), &[x]);
        Some(if self.rng.bool() { self.binary(x, reduced) } else { reduced })
    }

    fn matmul(&mut self, x: Id) -> Option<Id> {
        let (dtype, shape) = (self.dtype_of(x), self.shape_of(x));
        let (batch, &[m, k]) = shape.split_last_chunk().filter(|_| dtype != Dtype::Bool)?;
        let kind = self.rng.u8(..4);
        let matrices = batch.iter().product::<usize>().max(1);
        let fits = |n: usize| {
            matrices * m.max(k) * n <= self.scale.elements.1 && matrices * m * k * n <= MOST_PRODUCTS
        };
        if kind == 0 && batch.is_empty() && fits(m) {
            let transposed = self.program.apply(Op::Transpose, &[x]);
            return Some(self.program.apply(Op::Matmul, &[x, transposed]));
        }
        let free =
            self.rng.choice(self.scale.sizes.iter().copied().filter(|&size| fits(size)).collect_vec())?;
        let (mut other, repeated) = self.narrowed(batch);
        other.extend(if kind == 1 { [free, m] } else { [k, free] });
        let y = self.argument(dtype, &other, &repeated);
        Some(self.program.apply(Op::Matmul, &if kind == 1 { [y, x] } else { [x, y] }))
    }

    /// A value that broadcasts against `x`: one that exists, a constant, or a new argument.
    fn partner(&mut self, dtype: Dtype, x: Id) -> Id {
        let existing =
            (0..self.program.values.len()).filter(|&y| self.dtype_of(y) == dtype && self.broadcasts(x, y));
        let existing = existing.collect_vec();
        if let Some(y) = self.rng.choice(existing).filter(|_| self.rng.bool()) {
            return y;
        }
        let full = self.widened(x).filter(|_| self.rng.u8(..4) == 0).unwrap_or_else(|| self.shape_of(x));
        let (shape, repeated) = self.narrowed(&full);
        if shape.iter().all(|&size| size <= 33)
            && shape.iter().product::<usize>() <= 100
            && self.rng.u8(..3) == 0
        {
            let mut tensor = self.values.tensor(&mut self.rng, dtype, &shape);
            if let Some(&first) = tensor.elements.first().filter(|_| self.rng.bool()) {
                tensor.elements.fill(first);
            }
            return self.program.constant(tensor);
        }
        self.argument(dtype, &shape, &repeated)
    }

    fn broadcasts(&self, x: Id, y: Id) -> bool {
        let axes = |id: Id| self.program.values[id].sizes.iter().zip(self.shape_of(id)).rev();
        axes(x).zip(axes(y)).all(|(x, y)| x.1 == y.1 || *x.0 == Some(1) || *y.0 == Some(1))
            && self.is_in_scale(&common_shape([&self.shape_of(x)[..], &self.shape_of(y)]))
    }

    /// A shape that `x` broadcasts to.
    fn widened(&mut self, x: Id) -> Option<Vec<usize>> {
        let mut shape = self.shape_of(x);
        for axis in self.program.values[x].sizes.iter().positions(|&size| size == Some(1)).collect_vec() {
            shape[axis] = self.size();
        }
        if shape.len() < 4 && self.rng.u8(..3) == 0 {
            shape.insert(0, self.size());
        }
        self.is_in_scale(&shape).then_some(shape)
    }

    /// A shape that broadcasts to `shape`, and which of its axes repeat.
    fn narrowed(&mut self, shape: &[usize]) -> (Vec<usize>, Vec<usize>) {
        let dropped = if self.rng.u8(..4) == 0 { self.rng.usize(..=shape.len()) } else { 0 };
        let mut shape = shape[dropped..].to_vec();
        let repeated = (0..shape.len()).filter(|_| self.rng.u8(..4) == 0).collect_vec();
        repeated.iter().for_each(|&axis| shape[axis] = 1);
        (shape, repeated)
    }

    fn argument(&mut self, dtype: Dtype, shape: &[usize], static_axes: &[usize]) -> Id {
        let layout = if self.rng.bool() { Layout::RowMajor } else { pick(&mut self.rng, &Layout::ALL) };
        let input = Input::random(&mut self.rng, dtype, shape, layout, self.values);
        self.program
            .argument(input, |axis| !static_axes.contains(&axis) && self.rng.f32() < self.dynamic_share)
    }

    fn range(&mut self, size: usize) -> [i64; 3] {
        let size = size as i64;
        let step = pick(&mut self.rng, &[1, 1, 1, -1, 2, -3]);
        let low = pick(&mut self.rng, &[i64::MIN, i64::MIN, 0, 1, size / 3, -size, -2]);
        let high = pick(&mut self.rng, &[i64::MAX, i64::MAX, size, -1, -1, size + 5]);
        if step > 0 { [low, high, step] } else { [high, low, step] }
    }

    /// A shape of `count` elements.
    fn factors(&mut self, mut count: usize) -> Vec<usize> {
        let mut shape = Vec::new();
        for _ in 0..self.rng.u8(..3) {
            let divisors = (1..=count.max(3)).filter(|&divisor| count.is_multiple_of(divisor)).collect_vec();
            shape.push(pick(&mut self.rng, &divisors));
            count /= shape[shape.len() - 1];
        }
        shape.push(count);
        self.rng.shuffle(&mut shape);
        shape
    }

    fn first_shape(&mut self) -> Vec<usize> {
        loop {
            let shape = (0..pick(&mut self.rng, &[0, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4, 5]))
                .map(|_| self.size())
                .collect_vec();
            if self.is_in_scale(&shape) && shape.iter().product::<usize>() >= self.scale.elements.0 {
                return shape;
            }
        }
    }

    /// An empty axis counts as 1, which is what a reduction makes of it.
    fn is_in_scale(&self, shape: &[usize]) -> bool {
        shape.iter().fold(1_usize, |count, &size| count.saturating_mul(size.max(1))) <= self.scale.elements.1
    }

    /// Returns most values that nothing uses, and sometimes one that is used, is an argument, or is returned twice.
    fn finish(mut self) -> Program {
        let is_used = |id: &Id| {
            self.program
                .values
                .iter()
                .any(|value| matches!(&value.origin, Origin::Op(_, operands) if operands.contains(id)))
        };
        let last = self.program.values.len() - 1;
        let mut results = (0..last).filter(|id| !is_used(id)).collect_vec();
        results.retain(|_| self.rng.u8(..5) != 0);
        results.push(last);
        while self.rng.u8(..3) == 0 {
            results.push(self.any_value());
        }
        Program { results, ..self.program }
    }

    fn any_value(&mut self) -> Id {
        self.rng.usize(..self.program.values.len())
    }

    fn dtype(&mut self) -> Dtype {
        let choices = if self.rng.u8(..3) == 0 { &Dtype::ALL[..] } else { &[Dtype::F64, Dtype::F32] };
        pick(&mut self.rng, choices)
    }

    fn size(&mut self) -> usize {
        pick(&mut self.rng, self.scale.sizes)
    }

    fn dtype_of(&self, id: Id) -> Dtype {
        self.program.values[id].expected.dtype
    }

    fn shape_of(&self, id: Id) -> Vec<usize> {
        self.program.values[id].expected.shape.clone()
    }
}
