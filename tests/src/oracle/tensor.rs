//! Row-major tensors, and strided ways to read them.

use itertools::Itertools;

use super::{Dtype, Element};

#[derive(Clone)]
pub struct Tensor {
    pub dtype: Dtype,
    pub shape: Vec<usize>,
    pub elements: Vec<Element>,
}

impl Tensor {
    pub fn view(&self) -> View {
        View::row_major(&self.shape)
    }

    /// Copies out the elements that `view` reaches.
    pub fn gather(&self, view: &View) -> Self {
        let elements = view.places().into_iter().map(|place| self.elements[place]).collect();
        Self { dtype: self.dtype, shape: view.shape(), elements }
    }
}

#[derive(Clone, Debug)]
pub struct View {
    pub offset: isize,
    /// The size and stride of each axis.
    pub axes: Vec<(usize, isize)>,
}

impl View {
    pub fn row_major(shape: &[usize]) -> Self {
        let stride = |axis: usize| shape[axis + 1..].iter().product::<usize>() as isize;
        Self { offset: 0, axes: (0..shape.len()).map(|axis| (shape[axis], stride(axis))).collect() }
    }

    pub fn shape(&self) -> Vec<usize> {
        self.axes.iter().map(|&(size, _)| size).collect()
    }

    /// Where each element is in the buffer, in row-major order.
    pub fn places(&self) -> Vec<usize> {
        let mut places = vec![self.offset];
        for &(size, stride) in &self.axes {
            let mut finer = Vec::with_capacity(places.len() * size);
            for place in places {
                finer.extend((0..size as isize).map(|index| place + index * stride));
            }
            places = finer;
        }
        places.into_iter().map(|place| place as usize).collect()
    }

    pub fn broadcast(self, shape: &[usize]) -> Self {
        let padded = [vec![(1, 0); shape.len() - self.axes.len()], self.axes].concat();
        let repeat = |((size, stride), &wanted)| (wanted, if size == wanted { stride } else { 0 });
        Self { offset: self.offset, axes: padded.into_iter().zip(shape).map(repeat).collect() }
    }

    pub fn permute(self, order: &[usize]) -> Self {
        Self { offset: self.offset, axes: order.iter().map(|&axis| self.axes[axis]).collect() }
    }

    /// Python's `start:stop:step` on each axis, found by walking the indices.
    pub fn slice(mut self, ranges: &[[i64; 3]]) -> Self {
        for ((size, stride), &[start, stop, step]) in self.axes.iter_mut().zip(ranges) {
            let [start, stop] =
                [start, stop].map(|bound| if bound < 0 { bound + *size as i64 } else { bound });
            let all = 0..*size as i64;
            let between = match step {
                1.. => all.filter(|&index| start <= index && index < stop).collect_vec(),
                _ => all.rev().filter(|&index| start >= index && index > stop).collect_vec(),
            };
            self.offset += between.first().map_or(0, |&first| first as isize * *stride);
            *size = between.iter().step_by(step.unsigned_abs() as usize).count();
            *stride *= step as isize;
        }
        self
    }
}
