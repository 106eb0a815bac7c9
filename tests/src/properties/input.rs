//! Seeded arguments: their values, and how they lie in memory.

use fastrand::Rng;
use itertools::Itertools;

use crate::oracle::{Dtype, Element, Tensor, View};

/// An argument: a strided view of a buffer.
#[derive(Clone)]
pub struct Input {
    pub buffer: Tensor,
    pub view: View,
}

#[derive(Clone, Copy, Debug)]
pub enum Layout {
    RowMajor,
    ColumnMajor,
    /// Rows with gaps between them, which start at an odd address.
    Padded,
    /// The axes in any order, each reversed, stepped or of stride 0.
    Scattered,
}

#[derive(Clone, Copy, Debug)]
pub enum Values {
    /// Floats of ordinary size, and integers of any.
    Ordinary,
    /// Small whole numbers, whose sums are exact in any order.
    Whole,
    /// Ordinary values with some special ones: few enough that a long row may have none.
    Special,
}

impl Input {
    pub fn random(rng: &mut Rng, dtype: Dtype, shape: &[usize], layout: Layout, values: Values) -> Self {
        let mut order = (0..shape.len()).collect_vec();
        let mut steps = vec![1_i64; shape.len()];
        match layout {
            Layout::RowMajor | Layout::Padded => {}
            Layout::ColumnMajor => order.reverse(),
            Layout::Scattered => {
                rng.shuffle(&mut order);
                steps.fill_with(|| pick(rng, &[1, 1, -1, -1, 2, -2, 0]));
            }
        }
        let mut stored = Vec::new();
        let mut ranges = Vec::new();
        for (position, &axis) in order.iter().enumerate() {
            let gap = usize::from(matches!(layout, Layout::Padded) && position + 1 == shape.len()) * 3;
            let step = steps[axis];
            stored.push(if step == 0 { 1 } else { shape[axis] * step.unsigned_abs() as usize + gap });
            ranges.push(if step < 0 {
                [i64::MAX, i64::MIN, step]
            } else {
                [gap as i64, i64::MAX, step.max(1)]
            });
        }
        let inverse = (0..shape.len()).sorted_by_key(|&position| order[position]).collect_vec();
        let view = View::row_major(&stored).slice(&ranges).permute(&inverse).broadcast(shape);
        Self { buffer: values.tensor(rng, dtype, &stored), view }
    }

    pub fn tensor(&self) -> Tensor {
        self.buffer.gather(&self.view)
    }

    /// The argument as a `.npy` file, in Fortran order if its first axis has unit stride.
    pub fn npy(&self) -> Vec<u8> {
        let is_fortran = self.view.axes.first().is_some_and(|&(_, stride)| stride == 1);
        let reversed = (0..self.view.axes.len()).rev().collect_vec();
        let stored = if is_fortran { self.view.clone().permute(&reversed) } else { self.view.clone() };
        let (class, bytes) = match self.buffer.dtype {
            Dtype::F64 => ('f', 8),
            Dtype::F32 => ('f', 4),
            Dtype::Bool => ('b', 1),
            Dtype::Signed(bits) => ('i', bits as usize / 8),
            Dtype::Unsigned(bits) => ('u', bits as usize / 8),
        };
        let shape = self.view.shape().iter().map(|size| format!("{size},")).join("");
        let order = if is_fortran { "True" } else { "False" };
        let header =
            format!("{{'descr': '<{class}{bytes}', 'fortran_order': {order}, 'shape': ({shape})}}\n");
        let mut file =
            [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes()].concat();
        for element in self.buffer.gather(&stored).elements {
            file.extend(&element.bytes(self.buffer.dtype)[..bytes]);
        }
        file
    }
}

impl Layout {
    pub const ALL: [Self; 4] = [Self::RowMajor, Self::ColumnMajor, Self::Padded, Self::Scattered];
}

impl Values {
    pub fn tensor(self, rng: &mut Rng, dtype: Dtype, shape: &[usize]) -> Tensor {
        let count: usize = shape.iter().product();
        let specials = specials(dtype);
        let rarity = (count / 20).max(4);
        let mut element = || match self {
            Self::Special if rng.usize(..rarity) == 0 => pick(rng, &specials),
            Self::Whole => dtype.number(f64::from(rng.i8(-4..=4))),
            _ if dtype.is_float() => dtype.number(rng.f64() * 5.0 - 2.0),
            _ => dtype.wrap(i128::from(rng.i64(..) >> rng.u32(..64))),
        };
        Tensor { dtype, shape: shape.to_vec(), elements: (0..count).map(|_| element()).collect() }
    }
}

/// The values at which ops and casts change their behaviour.
pub fn specials(dtype: Dtype) -> Vec<Element> {
    if !dtype.is_float() {
        let (low, high) = dtype.range();
        // The last two round wrongly if they reach f32 through f64.
        let values = [0, 1, -1, 2, -2, 256, low, low + 1, high, high - 1, high / 2 + 1, (1 << 24) + 1];
        let twice_rounded = [(1 << 60) + (1 << 36) + 1, (1 << 63) + (1 << 39) + 1];
        return values.into_iter().chain(twice_rounded).map(|value| dtype.wrap(value)).collect();
    }
    let ends = [0.0, dtype.tiny(), dtype.tiny() / dtype.epsilon(), dtype.largest(), f64::INFINITY];
    let powers = [7, 8, 16, 31, 32, 63, 64].map(|exponent| 2_f64.powi(exponent));
    let sizes = ends.into_iter().chain(powers).chain([1e-9, 0.5, 1.0, 2.0, 2.5, 3.0, 89.0, 710.0, 1e22]);
    sizes.flat_map(|size| [size, -size]).chain([f64::NAN]).map(|value| dtype.number(value)).collect()
}

pub fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}
