//! Assigns each op to the stages that compute it. Ops come last first, so their users have their places.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Graph, Node, Placement};
use crate::ir::{Access, Value};
use crate::job::Job;
use crate::kernel::describe::{Nest, SIMPLE};

/// Past these a stage would run out of registers, and LLVM's time would grow faster than the code.
const MAX_COST: i64 = 600;
const MAX_ARRAYS: usize = 24;
/// The arrays of all stages of a kernel. Each may need a tile on the stack.
const MAX_KERNEL_ARRAYS: usize = 48;
/// How much a stage computes again, and in how many places, rather than pass it through memory.
const MAX_REPEATED_COST: i64 = 8 * SIMPLE;
const MAX_REPEATS: usize = 4;

#[derive(Default)]
pub struct Choice<'c> {
    pub stages: Vec<Stage<'c>>,
    /// Last first.
    pub kernels: Vec<Kernel>,
}

pub struct Kernel {
    /// The node in whose place it runs.
    pub last: usize,
    /// Last first.
    pub stages: Vec<usize>,
}

/// One loop nest. It has the loops of its root.
pub struct Stage<'c> {
    pub root: usize,
    kernel: usize,
    /// The nodes that it computes, last first, and whether it stores their results.
    pub members: Vec<(usize, Placement, bool)>,
    /// In a kernel of several stages, its loops in the order that they share.
    pub frame: Option<Vec<usize>>,
    reads: FxHashSet<Access<'c>>,
    stores: usize,
    cost: i64,
    repeated: i64,
}

/// A stage that reads a node's result, and where the node's loops then run.
type Use = (usize, Placement);

struct Chooser<'a, 'c> {
    graph: &'a Graph<'c>,
    choice: Choice<'c>,
    readers: FxHashMap<Value<'c>, Vec<(usize, Access<'c>)>>,
    /// The earliest stage so far with each set of loops.
    spaces: FxHashMap<Vec<(usize, bool)>, usize>,
}

pub fn choose<'c>(graph: &Graph<'c>, job: &Job) -> Choice<'c> {
    let (readers, spaces) = Default::default();
    let mut chooser = Chooser { graph, choice: Choice::default(), readers, spaces };
    for (index, node) in graph.nodes.iter().enumerate().rev() {
        if let Some(why) = chooser.place(index) {
            job.remark([node.nest.op.location()], format!("not fused with its users: {why}"));
        }
    }
    chooser.choice
}

impl<'c> Chooser<'_, 'c> {
    /// Returns why the node is in another kernel than its users, if it is.
    fn place(&mut self, index: usize) -> Option<&'static str> {
        let node = &self.graph.nodes[index];
        let results = node.nest.op.results();
        let reads = results.iter().filter_map(|result| self.readers.remove(result)).flatten().collect_vec();
        let outside = self.graph.first_outside_use(node);
        if results.len() > 1 {
            self.start_kernel(index);
            return (!reads.is_empty()).then_some("it has several results");
        }
        let mut uses =
            reads.iter().map(|(stage, read)| (*stage, node.placement(&read.axes))).unique().collect_vec();
        uses.sort_by_key(|&(stage, _)| (self.position(stage), std::cmp::Reverse(stage)));

        if !node.nest.is_reduction() && self.may_compute_in_each(node, &uses, outside.is_some()) {
            let is_repeated =
                uses.len() > 1 || uses.iter().any(|(stage, placement)| !self.covers(*stage, placement));
            reads.iter().for_each(|(stage, read)| _ = self.choice.stages[*stage].reads.remove(read));
            for (stage, placement) in std::mem::take(&mut uses) {
                self.choice.stages[stage].repeated +=
                    if is_repeated && !node.is_per_row { node.cost } else { 0 };
                self.add(index, (stage, placement), false);
            }
        }
        if uses.is_empty() && outside.is_none() {
            return None;
        }
        let first = uses.first().cloned().filter(|_| !node.nest.is_reduction());
        let mut hosts = first.into_iter().chain(self.sibling(node));
        if let Some(host) =
            hosts.find(|host| self.has_room(host.0, node) && self.may_store(node, host, &uses, outside))
        {
            let is_apart = uses.first().is_some_and(|first| self.position(first.0) != self.position(host.0));
            self.add(index, host, true);
            return is_apart.then(|| self.reason(node, &uses));
        }
        if self.lead_rows(index, &uses, outside) || self.lead_epilogue(index, &uses, outside) {
            return None;
        }
        let why = (!uses.is_empty()).then(|| self.reason(node, &uses));
        self.start_kernel(index);
        why
    }

    /// Whether each user should compute the node for itself.
    fn may_compute_in_each(&self, node: &Node, uses: &[Use], is_stored: bool) -> bool {
        let nest = &node.nest;
        let takes = |(stage, _): &Use| {
            self.has_room(*stage, node) && (nest.view().is_some() || !self.root(*stage).nest.is_product)
        };
        let is_once_a_row = |(stage, placement): &Use| {
            let missing =
                (0..self.root(*stage).extents.len()).filter(|&position| !placement.contains(&Some(position)));
            let root = &self.root(*stage).nest;
            // A reduction down columns comes back to each row for every vector of them.
            let is_along =
                |position| position == self.inner(*stage) && (root.reduced[position] || !root.is_reduction());
            node.is_per_row && missing.exactly_one().is_ok_and(is_along)
        };
        let whole_reads =
            nest.reads().filter(|&at| nest.operands[at].axes.iter().flatten().count() == nest.reduced.len());
        let is_cheap =
            |(stage, _): &Use| self.choice.stages[*stage].repeated + node.cost <= MAX_REPEATED_COST;
        uses.iter().all(takes)
            && match uses {
                _ if nest.ops.is_empty() => true,
                _ if uses.len() > MAX_REPEATS => false,
                _ if uses.iter().all(is_once_a_row) => true,
                _ if is_stored => false,
                [only] => self.covers(only.0, &only.1) || is_cheap(only),
                _ => whole_reads.count() <= 1 && uses.iter().all(is_cheap),
            }
    }

    /// A stage with the same loops that may compute the node beside its own work.
    fn sibling(&self, node: &Node) -> Option<Use> {
        let (order, key) = node.space();
        let stage = *self.spaces.get(&key).filter(|_| is_sociable(node))?;
        let mut placement = vec![None; order.len()];
        order.into_iter().zip(self.root(stage).space().0).for_each(|(own, its)| placement[own] = Some(its));
        let runs_alike =
            placement.get(node.fastest).is_none_or(|&fastest| fastest == Some(self.root(stage).fastest));
        runs_alike.then_some((stage, placement))
    }

    /// Whether `host` may store the node's result: it computes each element once, in time for every user.
    fn may_store(&self, node: &Node, (host, placement): &Use, uses: &[Use], outside: Option<usize>) -> bool {
        let is_in_time = |(stage, read): &Use| match self.position(*stage) == self.position(*host) {
            false => self.position(*stage) > self.position(*host),
            true if stage == host => !node.nest.is_reduction() && read == placement,
            true => {
                let same = |at: usize| {
                    node.nest.reduced[at]
                        || self.shared(*host, placement[at]) == self.shared(*stage, read[at])
                };
                stage < host && (0..placement.len()).all(same)
            }
        };
        self.covers(*host, placement)
            && !placement.contains(&None)
            && !self.root(*host).nest.is_product
            && outside.is_none_or(|position| position > self.position(*host))
            && uses.iter().all(is_in_time)
    }

    /// Makes a reduction along rows the first stage of the kernel that first uses it, if that goes by rows.
    fn lead_rows(&mut self, index: usize, uses: &[Use], outside: Option<usize>) -> bool {
        let (node, Some((user, placement))) = (&self.graph.nodes[index], uses.first()) else { return false };
        let (reduced, inner, loops) = (&node.nest.reduced, self.inner(*user), self.root(*user).extents.len());
        let kernel = self.choice.stages[*user].kernel;
        let goes_by_rows = |node: &Node| {
            let reduced = node.nest.reduced.iter().positions(|&reduced| reduced);
            !node.nest.is_product
                && node.starts_plainly()
                && reduced.into_iter().all(|position| position == node.fastest)
        };
        let stages = &self.choice.kernels[kernel].stages;
        let arrays: usize = stages.iter().map(|&stage| self.choice.stages[stage].arrays()).sum();
        if !(node.nest.is_reduction()
            && goes_by_rows(node)
            && stages.iter().all(|&stage| goes_by_rows(self.root(stage))))
            || (loops, placement.iter().flatten().count() + 1) != (reduced.len(), loops)
            || (loops < 2
                || placement.contains(&Some(inner))
                || arrays + 2 * node.nest.operands.len() > MAX_KERNEL_ARRAYS)
        {
            return false;
        }
        let own = || (0..loops).filter(|&position| position != inner).chain([inner]).collect();
        let theirs: Vec<_> = self.choice.stages[*user].frame.clone().unwrap_or_else(own);
        let frame = theirs
            .iter()
            .map(|&its| placement.iter().position(|&at| at == Some(its)).unwrap_or(node.fastest));
        let frame = frame.collect();
        let before = self.choice.stages[*user].frame.replace(theirs);
        let host = self.start_stage(index, kernel, Some(frame));
        if self.may_store(node, &host, uses, outside) {
            self.join_kernel(host);
            return true;
        }
        self.choice.stages.pop();
        self.choice.stages[*user].frame = before;
        false
    }

    /// Makes the one map that uses a matrix product its epilogue.
    fn lead_epilogue(&mut self, index: usize, uses: &[Use], outside: Option<usize>) -> bool {
        let (node, [(user, placement)], None) = (&self.graph.nodes[index], uses, outside) else {
            return false;
        };
        let (kernel, theirs) =
            (self.choice.stages[*user].kernel, placement.iter().flatten().copied().collect_vec());
        let is_lone_map =
            self.choice.kernels[kernel].stages.len() == 1 && !self.root(*user).nest.is_reduction();
        let fits = node.nest.is_product && node.starts_plainly() && is_lone_map;
        if fits && self.covers(*user, placement) && theirs.len() + 1 == placement.len() {
            self.choice.stages[*user].frame = Some(theirs);
            let host = self.start_stage(index, kernel, None);
            self.join_kernel(host);
            return true;
        }
        false
    }

    fn reason(&self, node: &Node, uses: &[Use]) -> &'static str {
        if uses.iter().any(|(stage, _)| self.root(*stage).nest.is_product) {
            "a matrix product reads it many times"
        } else if node.nest.is_product {
            "only a single elementwise loop over a product's result can be its epilogue"
        } else if node.nest.is_reduction() {
            "they need the whole reduction first, and do not go through it row by row"
        } else if uses.iter().any(|(stage, _)| !self.has_room(*stage, node)) {
            "their kernel is as large as one may be"
        } else if uses.iter().any(|(stage, placement)| !self.covers(*stage, placement)) {
            "it would be computed again for each element that it is broadcast to"
        } else {
            "it is used in several places, and costs more to compute again than to keep"
        }
    }

    fn start_kernel(&mut self, index: usize) {
        let host = self.start_stage(index, self.choice.kernels.len(), None);
        self.choice.kernels.push(Kernel { last: index, stages: Vec::new() });
        self.join_kernel(host);
    }

    fn start_stage(&mut self, root: usize, kernel: usize, frame: Option<Vec<usize>>) -> Use {
        let (members, reads) = Default::default();
        self.choice.stages.push(Stage {
            root,
            kernel,
            members,
            frame,
            reads,
            stores: 0,
            cost: 0,
            repeated: 0,
        });
        (self.choice.stages.len() - 1, (0..self.graph.nodes[root].extents.len()).map(Some).collect())
    }

    fn join_kernel(&mut self, host: Use) {
        let Stage { root, kernel, .. } = self.choice.stages[host.0];
        self.choice.kernels[kernel].stages.push(host.0);
        if is_sociable(&self.graph.nodes[root]) {
            self.spaces.insert(self.graph.nodes[root].space().1, host.0);
        }
        self.add(root, host, true);
    }

    fn add(&mut self, index: usize, (at, placement): Use, is_stored: bool) {
        let (node, stage) = (&self.graph.nodes[index], &mut self.choice.stages[at]);
        for read in node.nest.reads().map(|operand| node.operand(operand, &placement)) {
            if stage.reads.insert(read.clone()) {
                self.readers.entry(read.value).or_default().push((at, read));
            }
        }
        stage.cost += node.cost;
        stage.stores += usize::from(is_stored);
        stage.members.push((index, placement, is_stored));
    }

    fn has_room(&self, at: usize, node: &Node) -> bool {
        let (stage, more) = (&self.choice.stages[at], node.nest.reads().count());
        let kernel =
            self.choice.kernels[stage.kernel].stages.iter().map(|&other| self.choice.stages[other].arrays());
        let is_free = node.cost == 0 && more <= 1 && stage.arrays() <= MAX_ARRAYS;
        is_free
            || (stage.cost + node.cost <= MAX_COST
                && stage.arrays() + more <= MAX_ARRAYS
                && kernel.sum::<usize>() + more <= MAX_KERNEL_ARRAYS)
    }

    /// Whether a node with this placement runs along every loop of the stage.
    fn covers(&self, stage: usize, placement: &Placement) -> bool {
        placement.iter().flatten().count() == self.root(stage).extents.len()
    }

    /// The loop that a stage's vectors would run along.
    fn inner(&self, stage: usize) -> usize {
        let root = self.root(stage);
        let written = root.nest.outputs()[0].last_loop().filter(|_| !root.nest.is_reduction());
        let framed = self.choice.stages[stage].frame.as_ref().and_then(|frame| frame.last().copied());
        framed.or(written).unwrap_or(root.fastest)
    }

    /// The place of one of a stage's loops among those that its kernel's stages share.
    fn shared(&self, stage: usize, position: Option<usize>) -> Option<usize> {
        self.choice.stages[stage].frame.as_ref()?.iter().position(|&other| Some(other) == position)
    }

    /// The position at which the stage's kernel runs.
    fn position(&self, stage: usize) -> usize {
        self.graph.nodes[self.choice.kernels[self.choice.stages[stage].kernel].last].position
    }

    fn root(&self, stage: usize) -> &Node<'c> {
        &self.graph.nodes[self.choice.stages[stage].root]
    }
}

impl Stage<'_> {
    fn arrays(&self) -> usize {
        self.reads.len() + self.stores
    }
}

/// Whether a node may share a stage with others that neither feed nor use it. A fill stays alone, so that
/// a reduction can see what it starts from.
fn is_sociable(node: &Node) -> bool {
    !node.nest.is_product && node.starts_plainly() && Nest::fill_of(node.nest.op.result(0)).is_none()
}
