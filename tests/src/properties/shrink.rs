//! Cuts a failing program down to one that still fails.

use itertools::Itertools;

use super::input::Input;
use super::program::{Id, Origin, Program};
use crate::oracle::{Element, Tensor};

pub fn shrink(mut program: Program, fails: impl Fn(&Program) -> bool) -> Program {
    loop {
        let Some(smaller) = smaller_programs(&program).find(&fails) else { return program };
        program = smaller;
    }
}

/// With fewer results, with an operand as the result, or with an argument in place of an op.
fn smaller_programs(program: &Program) -> impl Iterator<Item = Program> {
    let ops = program.values.iter().positions(|value| matches!(value.origin, Origin::Op(..)));
    let results = &program.results;
    let fewer = results.iter().copied().combinations(results.len() - 1).filter(|rest| !rest.is_empty());
    let single = ops.clone().map(|id| vec![id]).filter(move |single| single != results);
    let with_other_results = single.chain(fewer).map(|results| rebuild(program, &results, None));
    with_other_results.chain(ops.rev().map(|cut| rebuild(program, results, Some(cut))))
}

/// What `results` need of a program, where `cut` is an argument.
fn rebuild(program: &Program, results: &[Id], cut: Option<Id>) -> Program {
    let mut is_needed = (0..program.values.len()).map(|id| results.contains(&id)).collect_vec();
    for (id, value) in program.values.iter().enumerate().rev() {
        if let (Origin::Op(_, operands), true) = (&value.origin, is_needed[id] && Some(id) != cut) {
            operands.iter().for_each(|&operand| is_needed[operand] = true);
        }
    }
    let renamed =
        |ids: &[Id]| ids.iter().map(|&id| is_needed[..id].iter().filter(|&&is| is).count()).collect_vec();
    let mut smaller = Program { values: Vec::new(), results: renamed(results) };
    for (id, value) in program.values.iter().enumerate().filter(|&(id, _)| is_needed[id]) {
        let is_dynamic = |axis: usize| value.sizes[axis].is_none();
        match &value.origin {
            _ if Some(id) == cut => smaller.argument(
                Input { buffer: example(&value.expected), view: value.expected.view() },
                is_dynamic,
            ),
            Origin::Argument(input) => smaller.argument(input.clone(), is_dynamic),
            Origin::Constant => smaller.constant(value.expected.clone()),
            Origin::Op(op, operands) => smaller.apply(op.clone(), &renamed(operands)),
        };
    }
    smaller
}

/// Exact values that `tensor` allows.
fn example(tensor: &Tensor) -> Tensor {
    let elements = tensor.elements.iter().map(|&element| match element {
        Element::Integer(_) => element,
        Element::Float(low, _) => tensor.dtype.number(low),
        Element::Unknown => tensor.dtype.number(1.0),
    });
    Tensor { dtype: tensor.dtype, shape: tensor.shape.clone(), elements: elements.collect() }
}
