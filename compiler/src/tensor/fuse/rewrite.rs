//! Makes one `linalg.generic` of each stage.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::choose::{Choice, Stage};
use super::graph::{Graph, Node, Placement};
use crate::ir::{Access, Builder, Mapping, TypeExt, Value, mark};

pub fn rewrite<'c>(graph: &Graph<'c>, choice: &Choice<'c>) {
    let mut replacements = Vec::new();
    for kernel in choice.kernels.iter().rev() {
        let b = Builder::before(graph.nodes[kernel.last].nest.op);
        let stages = kernel.stages.iter().rev().map(|&stage| Fused::new(&b, graph, &choice.stages[stage]));
        for (at, stage) in stages.collect_vec().into_iter().enumerate() {
            replacements.extend(stage.build(&b, at > 0));
        }
    }
    replacements.into_iter().for_each(|(old, new)| old.replace_uses(new));
    graph.nodes.iter().rev().for_each(|node| node.nest.op.erase());
}

/// A stage, with its loops in their final order.
struct Fused<'a, 'c> {
    graph: &'a Graph<'c>,
    root: &'a Node<'c>,
    /// In the program's order.
    members: Vec<(usize, Placement, bool)>,
    inputs: IndexSet<Access<'c>, FxBuildHasher>,
    outputs: Vec<Access<'c>>,
}

impl<'a, 'c> Fused<'a, 'c> {
    fn new(b: &Builder<'c>, graph: &'a Graph<'c>, stage: &Stage<'c>) -> Self {
        let renumber = |position: usize| match &stage.frame {
            Some(frame) => frame.iter().position(|&other| other == position),
            None => Some(position),
        };
        let framed = |(node, placement, is_stored): &(usize, Placement, bool)| {
            (*node, Vec::from_iter(placement.iter().map(|position| position.and_then(renumber))), *is_stored)
        };
        let members = stage.members.iter().rev().map(framed).collect_vec();
        let computed: FxHashSet<_> =
            members.iter().map(|(node, placement, _)| (*node, placement.clone())).collect();
        let (mut inputs, mut outputs) = (IndexSet::default(), Vec::new());
        for (index, placement, is_stored) in &members {
            let node = &graph.nodes[*index];
            let reads = node.nest.reads().map(|at| node.operand(at, placement));
            inputs.extend(
                reads.filter(|read| member(graph, read).is_none_or(|member| !computed.contains(&member))),
            );
            for at in (node.nest.first_output()..node.nest.operands.len()).filter(|_| *is_stored) {
                let output = node.operand(at, placement);
                let value =
                    if node.nest.is_start(at) { output.value } else { destination(b, graph, output.value) };
                outputs.push(Access { value, ..output });
            }
        }

        // A reduced loop takes its size from an operand, and the one that gave it may be gone.
        let root = &graph.nodes[stage.root];
        for position in 0..root.extents.len() {
            let own = renumber(position);
            if !inputs.iter().chain(&outputs).any(|operand| operand.axes.contains(&own)) {
                let size = |operand: &Access<'c>| {
                    Some(graph.origins.size(b, operand.value, operand.axis_of(position)?))
                };
                let sizes = Vec::from_iter(root.nest.operands.iter().find_map(size));
                inputs.insert(Access { value: b.empty(b.int_type(8), &sizes), axes: vec![own] });
            }
        }
        Self { graph, root, members, inputs, outputs }
    }

    /// Returns each old result with the new one.
    fn build(&self, b: &Builder<'c>, follows: bool) -> Vec<(Value<'c>, Value<'c>)> {
        let (b, mut stored) = (b.at(self.root.nest.op.location()), Vec::new());
        let op = b.generic_op(&Vec::from_iter(self.inputs.iter().cloned()), &self.outputs, |b, elements| {
            let (mut computed, mut yielded) = (FxHashMap::default(), Vec::new());
            for (index, placement, is_stored) in &self.members {
                let node = &self.graph.nodes[*index];
                let (nest, b, mut values) = (&node.nest, b.at(node.nest.op.location()), Mapping::default());
                for (at, read) in nest.reads().map(|at| (at, node.operand(at, placement))) {
                    let inside = member(self.graph, &read).and_then(|member| computed.get(&member).copied());
                    values.insert(
                        nest.elements[at],
                        inside.unwrap_or_else(|| {
                            elements[self.inputs.get_index_of(&read).expect("it is an input")]
                        }),
                    );
                }
                for &(old, position) in &nest.indices {
                    let index =
                        |position| b.op("linalg.index").attr("dim", position as i64).value(b.index_type());
                    values.insert(
                        old,
                        position.and_then(|position| placement[position]).map_or_else(|| b.index(0), index),
                    );
                }
                nest.ops.iter().for_each(|&op| _ = b.copy(op, &mut values));
                for (&(result, combiner), old) in nest.results.iter().zip(nest.op.results()) {
                    let value = values.get(&result).copied().unwrap_or(result);
                    computed.insert((*index, placement.clone()), value);
                    if *is_stored {
                        let total = elements[self.inputs.len() + stored.len()];
                        yielded
                            .push(combiner.map_or(value, |combiner| b.binary(combiner.name, total, value)));
                        stored.push(old);
                    }
                }
            }
            yielded
        });
        let marks = [
            (mark::FUSED, true),
            (mark::CHECKED, true),
            (mark::FOLLOWS, follows),
            (mark::PRODUCT, self.root.nest.is_product),
        ];
        marks.into_iter().filter(|mark| mark.1).for_each(|(name, _)| op.set_attribute(name, ()));
        stored.into_iter().zip(op.results()).collect()
    }
}

/// The node and placement that would compute what a stage reads.
fn member<'c>(graph: &Graph<'c>, read: &Access<'c>) -> Option<(usize, Placement)> {
    let &index = graph.producers.get(&read.value)?;
    let node = &graph.nodes[index];
    (node.nest.results.len() == 1 && !node.nest.is_reduction()).then(|| (index, node.placement(&read.axes)))
}

/// The output for a result that is written everywhere. One that a loop or a slice gives stays, since
/// bufferization can then work in place.
fn destination<'c>(b: &Builder<'c>, graph: &Graph<'c>, output: Value<'c>) -> Value<'c> {
    let origin = graph.origins.of(output);
    let owner = origin.block().and_then(|block| block.parent()).filter(|_| origin.definition().is_none());
    let is_argument = owner.is_some_and(|op| op.name() == "func.func");
    if origin.defined_by("tensor.empty").is_some() || (origin == output && !is_argument) {
        return origin;
    }
    b.empty(origin.ty().element(), &b.sizes(origin))
}
