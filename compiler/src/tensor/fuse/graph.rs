//! What fusion knows of each op, from the ops before it.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::ir::{Access, Op, Value};
use crate::kernel::describe::{Nest, op_cost};
use crate::tensor::origins::Origins;

/// The ops that fit a kernel, in a run of ops of one block.
#[derive(Default)]
pub struct Graph<'c> {
    pub nodes: Vec<Node<'c>>,
    /// The node that makes each tensor.
    pub producers: FxHashMap<Value<'c>, usize>,
    /// The position of each op of the run.
    positions: FxHashMap<Op<'c>, usize>,
    pub origins: Origins<'c>,
}

pub struct Node<'c> {
    pub nest: Nest<'c>,
    pub position: usize,
    pub cost: i64,
    /// The loop that would move fastest through memory if all that it reads were fused into it.
    pub fastest: usize,
    /// For each loop, a number that only loops of the same size share.
    pub extents: Vec<usize>,
    /// Whether it makes one value for each row that a reduction along rows has taken.
    pub is_per_row: bool,
}

/// For each loop of a node, the loop of a stage that runs it, or none for index 0.
pub type Placement = Vec<Option<usize>>;

impl<'c> Graph<'c> {
    pub fn new(ops: &[Op<'c>]) -> Self {
        let mut graph = Self::default();
        let mut extents = FxHashMap::default();
        for (position, &op) in ops.iter().enumerate() {
            graph.positions.insert(op, position);
            graph.origins.add(op);
            let Some(nest) = Nest::of(op).ok().filter(|_| !op.results().is_empty()) else { continue };
            let fastest = nest.fastest(|input| graph.fastest_through(input));
            let follows_rows = |at: usize| {
                let input = &nest.operands[at];
                input.axes.iter().flatten().count() == nest.reduced.len()
                    && graph.producers.get(&input.value).is_some_and(|&node| graph.nodes[node].is_per_row)
            };
            let is_per_row = match nest.is_reduction() {
                true => nest.reduced[fastest] && !nest.is_product,
                false => nest.reads().any(follows_rows),
            };
            let (cost, extents) =
                (nest.ops.iter().copied().map(op_cost).sum(), name_extents(&nest, &mut extents));
            graph.producers.extend(op.results().into_iter().map(|result| (result, graph.nodes.len())));
            graph.nodes.push(Node { nest, position, cost, fastest, extents, is_per_row });
        }
        graph
    }

    fn fastest_through(&self, input: &Access<'c>) -> Option<usize> {
        let producer = self.producers.get(&input.value).map(|&node| &self.nodes[node]);
        let producer = producer.filter(|node| !node.nest.is_reduction());
        let axis = producer.and_then(|node| node.nest.outputs()[input.value.index()].axis_of(node.fastest));
        axis.and_then(|axis| input.axes[axis]).or_else(|| input.last_loop())
    }

    /// The position of the first op that needs a result of this node in memory, if any does.
    pub fn first_outside_use(&self, node: &Node<'c>) -> Option<usize> {
        let position = |(user, operand): (Op<'c>, usize)| {
            let reader = user.results().first().and_then(|result| self.producers.get(result));
            match reader.map(|&reader| &self.nodes[reader]) {
                Some(reader) => reader.nest.is_start(operand).then_some(reader.position),
                None => Some(self.positions.get(&user).copied().unwrap_or(usize::MAX)),
            }
        };
        node.nest.op.results().into_iter().flat_map(Value::uses).filter_map(position).min()
    }
}

impl<'c> Node<'c> {
    /// Where its loops run in a stage that reads its first result at `axes`.
    pub fn placement(&self, axes: &[Option<usize>]) -> Placement {
        let output = &self.nest.outputs()[0];
        (0..self.nest.reduced.len())
            .map(|position| output.axis_of(position).and_then(|axis| axes[axis]))
            .collect()
    }

    /// One of its operands, in the loops of a stage.
    pub fn operand(&self, at: usize, placement: &Placement) -> Access<'c> {
        let Access { value, axes } = &self.nest.operands[at];
        Access {
            value: *value,
            axes: axes.iter().map(|axis| axis.and_then(|position| placement[position])).collect(),
        }
    }

    /// Its loops, in an order that is the same for all nodes with the same loops; and a key for those.
    pub fn space(&self) -> (Vec<usize>, Vec<(usize, bool)>) {
        let kind = |&position: &usize| (self.extents[position], self.nest.reduced[position]);
        let order: Vec<_> = (0..self.extents.len()).sorted_by_key(kind).collect();
        let key = order.iter().map(kind).collect();
        (order, key)
    }

    /// Whether it is a reduction that starts from one value everywhere, or no reduction.
    pub fn starts_plainly(&self) -> bool {
        let starts = (0..self.nest.operands.len()).filter(|&at| self.nest.is_start(at));
        starts.map(|at| self.nest.operands[at].value).all(|start| Nest::fill_of(start).is_some())
    }
}

/// Gives each loop the number of an axis that it runs over, and passes that on to its other axes.
fn name_extents<'c>(nest: &Nest<'c>, known: &mut FxHashMap<(Value<'c>, usize), usize>) -> Vec<usize> {
    let results = nest.op.results().into_iter().zip(nest.outputs());
    let tensors: Vec<_> =
        nest.reads().map(|at| (nest.operands[at].value, &nest.operands[at])).chain(results).collect();
    let name = |position| {
        let axes = tensors.iter().filter_map(|&(tensor, access)| Some((tensor, access.axis_of(position)?)));
        let extent = axes.clone().filter_map(|axis| known.get(&axis).copied()).min().unwrap_or(known.len());
        // The op's own result stands in for a loop that nothing is read along, so the number is taken.
        axes.chain([(nest.op.result(0), usize::MAX - position)])
            .for_each(|axis| _ = known.entry(axis).or_insert(extent));
        extent
    };
    (0..nest.reduced.len()).map(name).collect()
}
