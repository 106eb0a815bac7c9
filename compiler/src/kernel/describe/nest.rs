//! Reads a `linalg.generic`, if it fits a kernel.

use itertools::Itertools;
use melior::ir::TypeLike;

use super::Combiner;
use crate::ir::{Access, AttributeExt, Op, Type, TypeExt, Value, mark};

/// The most arrays of one op. Each may need a tile on the stack.
const MAX_OPERANDS: usize = 40;

/// A loop nest whose indices are plain loops, and whose body is arithmetic that cannot fail.
/// Loops that the types show to run once are left out, unless the op is fused.
pub struct Nest<'c> {
    pub op: Op<'c>,
    /// For each loop, whether it is reduced.
    pub reduced: Vec<bool>,
    /// The inputs, then the outputs.
    pub operands: Vec<Access<'c>>,
    /// The body's argument for each operand.
    pub elements: Vec<Value<'c>>,
    /// Each `linalg.index`, and its loop.
    pub indices: Vec<(Value<'c>, Option<usize>)>,
    /// The rest of the body, without combiners.
    pub ops: Vec<Op<'c>>,
    /// For each output, the value that is stored in it or combined with it.
    pub results: Vec<(Value<'c>, Option<Combiner>)>,
    pub is_product: bool,
}

impl<'c> Nest<'c> {
    /// Or why the op does not fit.
    pub fn of(op: Op<'c>) -> Result<Self, String> {
        if op.name() != "linalg.generic" {
            return Err("it is not a `linalg.generic`".into());
        }
        let (mut operands, loops) = read_operands(op)?;
        let runs_once = |position: &usize| {
            let sizes =
                operands.iter().flat_map(|operand| operand.axes.iter().zip(operand.value.ty().sizes()));
            !op.has(mark::FUSED)
                && sizes.filter(|(axis, _)| **axis == Some(*position)).all(|(_, size)| size == 1)
        };
        let kept: Vec<_> = (0..loops).filter(|position| !runs_once(position)).collect();
        let renumber = |old: usize| kept.iter().position(|&position| position == old);
        operands
            .iter_mut()
            .flat_map(|operand| &mut operand.axes)
            .for_each(|axis| *axis = axis.and_then(renumber));

        let (elements, mut ops) = (op.body().arguments(), op.body().ops());
        let yielded = ops.pop().map(Op::operands).unwrap_or_default();
        let first_output = operands.len() - yielded.len();
        let lacks =
            |output: &Access| Vec::from_iter((0..kept.len()).map(|at| !output.axes.contains(&Some(at))));
        let mut patterns =
            operands[first_output..].iter().map(lacks).filter(|lacks| lacks.contains(&true)).dedup();
        let reduced = patterns.next().unwrap_or_else(|| vec![false; kept.len()]);
        if patterns.next().is_some() || yielded.is_empty() {
            return Err("its outputs are not reduced along the same loops".into());
        }

        let mut results = Vec::new();
        for (at, value) in (first_output..).zip(yielded) {
            let output = &operands[at];
            if output
                .axes
                .iter()
                .zip(output.value.ty().sizes())
                .any(|(axis, size)| axis.is_none() && size != 1)
            {
                return Err("it writes only a part of an output".into());
            } else if lacks(output).contains(&true) {
                let (step, part, combiner) =
                    combination(value, elements[at]).ok_or("its reduction is not one plain combiner")?;
                ops.retain(|&other| other != step);
                results.push((part, Some(combiner)));
            } else {
                results.push((value, None));
            }
        }
        let index = |op: Op<'c>| {
            (op.result(0), op.attribute("dim").and_then(|dim| renumber(dim.integer()? as usize)))
        };
        let indices = ops.extract_if(.., |op| op.name() == "linalg.index").map(index).collect();
        if let Some(odd) = ops.iter().find(|&&op| !is_arithmetic(op)) {
            return Err(format!("its body has `{}`, which may fail or has no vector form", odd.name()));
        }
        for (operand, element) in operands.iter().zip(&elements).filter(|pair| !pair.0.value.ty().is_shaped())
        {
            // A scalar input is just a value that the body uses.
            element.replace_uses(operand.value);
            results
                .iter_mut()
                .filter(|result| result.0 == *element)
                .for_each(|result| result.0 = operand.value);
        }
        let mut nest = Self { op, reduced, operands, elements, indices, ops, results, is_product: false };
        nest.is_product = if op.has(mark::FUSED) { op.has(mark::PRODUCT) } else { nest.looks_like_product() };
        Ok(nest)
    }

    pub fn outputs(&self) -> &[Access<'c>] {
        &self.operands[self.first_output()..]
    }

    pub fn first_output(&self) -> usize {
        self.operands.len() - self.results.len()
    }

    pub fn is_reduction(&self) -> bool {
        self.reduced.contains(&true)
    }

    /// The positions of the operands whose elements the body reads. A reduction's start is not one.
    pub fn reads(&self) -> impl Iterator<Item = usize> {
        (0..self.operands.len()).filter(move |&at| self.elements[at].is_used() && !self.is_start(at))
    }

    /// Whether an operand is what a reduction starts from.
    pub fn is_start(&self, at: usize) -> bool {
        at.checked_sub(self.first_output()).is_some_and(|at| self.results[at].1.is_some())
    }

    /// The one value in every element of a tensor, if it comes from an op that does nothing else.
    pub fn fill_of(tensor: Value<'c>) -> Option<Value<'c>> {
        let op = tensor.defined_by("linalg.generic")?;
        let [value] = op.body().terminator()?.operands()[..] else { return None };
        (value.block() != Some(op.body()) && Self::of(op).is_ok()).then_some(value)
    }

    /// The operand that it copies, if that is all it does.
    pub fn view(&self) -> Option<&Access<'c>> {
        match self.results[..] {
            [(value, None)] => {
                Some(&self.operands[self.elements.iter().position(|&element| element == value)?])
            }
            _ => None,
        }
    }

    /// The loop that moves fastest through the largest inputs, given the loop that does so for each.
    /// It depends on the program alone, so the order of a reduction does not change with its layout.
    pub fn fastest(&self, fastest_of: impl Fn(&Access<'c>) -> Option<usize>) -> usize {
        let mut votes = vec![0_u64; self.reduced.len()];
        for input in self.reads().map(|at| &self.operands[at]) {
            if let Some(position) = fastest_of(input) {
                votes[position] += 1 << (2 * input.axes.iter().flatten().count().min(24));
            }
        }
        votes.iter().position_max().unwrap_or_default()
    }

    fn looks_like_product(&self) -> bool {
        let ([multiply], [(part, Some(combiner))], [x, y, _]) =
            (&self.ops[..], &self.results[..], &self.operands[..])
        else {
            return false;
        };
        let in_both = |at: usize| x.axes.contains(&Some(at)) && y.axes.contains(&Some(at));
        matches!(
            (multiply.name(), combiner.name),
            ("arith.mulf", "arith.addf") | ("arith.muli", "arith.addi")
        ) && *part == multiply.result(0)
            && part.ty().bits() > 1
            && self.elements[..2].iter().all(|element| multiply.operands().contains(element))
            && self.reduced.iter().positions(|&reduced| reduced).exactly_one().is_ok_and(in_both)
            && !(0..self.reduced.len()).all(in_both)
    }
}

/// The operands, and the number of loops.
fn read_operands(op: Op<'_>) -> Result<(Vec<Access<'_>>, usize), String> {
    let maps = op.attribute("indexing_maps").and_then(|maps| maps.elements()).unwrap_or_default();
    let (mut operands, mut loops) = (Vec::new(), 0);
    for (value, map) in op.operands().into_iter().zip(maps.iter().filter_map(|map| map.affine_map())) {
        let ty = value.ty();
        let is_buffer = ty.is_mem_ref() && ty.strides().is_some() && !ty.has_memory_space();
        let is_tensor = ty.is_ranked_tensor() && ty == ty.element().tensor(&ty.sizes());
        let is_of_kind = if op.results().is_empty() { is_buffer } else { is_tensor };
        if !is_lane(ty.element()) || (ty.is_shaped() && !is_of_kind) {
            return Err(format!("an operand has the type {ty}"));
        }
        let axis = |at| match map.result(at).ok()? {
            index if index.is_dim() => Some(Some(index.dim_position())),
            index => (index.is_constant() && index.constant_value() == 0).then_some(None),
        };
        let axes: Option<Vec<_>> = (0..map.result_count()).map(axis).collect();
        let axes = axes.filter(|axes| axes.iter().flatten().all_unique());
        operands.push(Access { value, axes: axes.ok_or("an index is not a plain loop")? });
        loops = map.dim_count();
    }
    if operands.len() > MAX_OPERANDS {
        return Err(format!("it has more than {MAX_OPERANDS} operands"));
    }
    Ok((operands, loops))
}

/// The op that makes `value` by combining `total` with another value, that value, and how.
fn combination<'c>(value: Value<'c>, total: Value<'c>) -> Option<(Op<'c>, Value<'c>, Combiner)> {
    let [(step, side)] = total.uses()[..] else { return None };
    let combiner = Combiner::named(step.name())?;
    (value == step.result(0) && value.uses().len() == 1).then(|| (step, step.operand(1 - side), combiner))
}

/// Whether a vector may have elements of this type.
pub fn is_lane(ty: Type) -> bool {
    let is_integer =
        ty.is_integer() && matches!(ty.bits(), 1 | 8 | 16 | 32 | 64) && ty == ty.with_integers(ty.bits());
    ty.is_f32() || ty.is_f64() || ty.is_index() || is_integer
}

fn is_arithmetic(op: Op) -> bool {
    let divides = (op.name().contains("div") || op.name().contains("rem")) && op.name().ends_with('i');
    matches!(op.dialect(), "arith" | "math")
        && !op.name().ends_with("powi")
        && op.results().len() == 1
        && op.operands().into_iter().chain(op.results()).all(|value| is_lane(value.ty()))
        && !(divides
            && (op.operand(1).ty().bits() == 1 || matches!(op.operand(1).as_integer(), None | Some(0 | -1))))
}
