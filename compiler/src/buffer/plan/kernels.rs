//! Finds memory for the results of a kernel's stages, and calls it.

use itertools::Itertools;

use super::Planner;
use crate::ir::{Builder, Op, Type, TypeExt, Value};
use crate::kernel::describe::{Array, Nest, Stage};

impl<'c> Planner<'_, '_, 'c> {
    /// If the ops are [a pair](super::pairs), `pair` has its loops.
    pub fn run_kernel(&mut self, b: &Builder<'c>, ops: &[Op<'c>], pair: Option<&Vec<Option<usize>>>) {
        let (mut stages, mut temporaries) = (Vec::new(), Vec::new());
        for op in ops {
            let mut nest = self.nests.remove(op).expect("the function's ops fit");
            for (value, _) in &mut nest.results {
                *value = self.scalars.get(value).copied().unwrap_or(*value);
            }
            let loops = nest.sizes(|tensor| self.arrays[&tensor].sizes.clone());
            let mut outputs = Vec::new();
            for (at, (tensor, output)) in
                (nest.first_output()..).zip(op.results().into_iter().zip(nest.outputs()))
            {
                let sizes = output
                    .axes
                    .iter()
                    .map(|axis| axis.map_or_else(|| b.i64(1), |at| loops[at]))
                    .collect_vec();
                if Nest::fill_of(tensor).is_some() && !self.is_read(tensor) {
                    self.arrays.insert(tensor, Array::absent(b, &sizes));
                    return;
                }
                let start = Nest::fill_of(output.value);
                let array = if tensor.is_used() && tensor.uses().iter().all(|(user, _)| ops.contains(user)) {
                    Array { local: Some(stages.len() << 8 | at), ..Array::absent(b, &sizes) }
                } else {
                    temporaries.extend((!self.results.includes(tensor)).then(|| tensor.ty()));
                    self.allocate(b, tensor, &sizes)
                };
                if nest.is_start(at) && start.is_none() {
                    self.kernels.copy(b, tensor.ty().element(), &self.arrays[&output.value], &array);
                }
                self.arrays.insert(tensor, array.clone());
                outputs.push((array, start));
            }
            stages.push(Stage::new(b, &nest, &loops, |tensor| self.arrays[&tensor].clone(), &outputs));
        }
        let (Some(loops), [reduction, map]) = (pair, &mut stages[..]) else {
            return self.kernels.call(b, stages, &remark(&temporaries));
        };
        if self.kernels.call_short(b, [reduction.clone(), map.clone()], loops, &remark(&temporaries)) {
            return;
        }
        let between = ops[0].result(0);
        let array = self.allocate(b, between, &self.arrays[&between].sizes.clone());
        for (mut stage, temporaries) in stages.into_iter().zip([vec![between.ty()], temporaries]) {
            for cursor in stage.cursors.iter_mut().filter(|cursor| cursor.local.is_some()) {
                (cursor.pointer, cursor.local) = (array.pointer, None);
            }
            self.kernels.call(b, vec![stage], &remark(&temporaries));
        }
    }

    /// Whether anything needs the tensor's elements in memory. A reduction takes a fill as a scalar.
    pub fn is_read(&self, tensor: Value<'c>) -> bool {
        tensor.uses().into_iter().any(|(user, at)| match self.nests.get(&user) {
            Some(nest) if nest.is_start(at) => Nest::fill_of(tensor).is_none(),
            Some(nest) => nest.elements[at].is_used(),
            None => user.name() != "tensor.dim",
        })
    }
}

fn remark(temporaries: &[Type]) -> String {
    match temporaries {
        [] => "no temporary".to_owned(),
        [only] => format!("writes the temporary {only}"),
        _ => format!("writes the temporaries {}", temporaries.iter().format(", ")),
    }
}
