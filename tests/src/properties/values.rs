//! Values that array compilers are known to get wrong, at each length and place where a kernel changes its path.

use itertools::iproduct;

use super::ops::check_all;
use super::program::{Id, Program};
use crate::oracle::Dtype::{F32, F64};
use crate::oracle::{Dtype, Element, Op, Tensor};

const NAN: f64 = f64::NAN;
const INFINITY: f64 = f64::INFINITY;
const LONG: usize = 100_003;

#[test]
fn nan_is_not_lost() {
    for (dtype, name) in iproduct!([F64, F32], ["max", "min"]) {
        check(dtype, map(name), &[(&[NAN, 1.0], NAN), (&[1.0, NAN], NAN)]);
        check(dtype, reduce(name), &[(&[NAN], NAN)]);
    }
    check(F32, map("relu"), &[(&[NAN], NAN)]);
}

#[test]
fn zero_keeps_its_sign() {
    check(F64, map("max"), &[(&[-0.0, 0.0], 0.0), (&[0.0, -0.0], 0.0)]);
    check(F32, map("min"), &[(&[-0.0, 0.0], -0.0), (&[0.0, -0.0], -0.0)]);
    check(F64, map("neg"), &[(&[0.0], -0.0)]);
    check(F32, map("relu"), &[(&[-0.0], 0.0)]);
}

#[test]
fn false_identities_are_not_used() {
    let with_itself = |name| move |program: &mut Program, x: &[Id]| map(name)(program, &[x[0], x[0]]);
    check(F64, scalar("add", 0.0), &[(&[-0.0], 0.0)]);
    check(F32, scalar("mul", 0.0), &[(&[INFINITY], NAN)]);
    check(F64, with_itself("sub"), &[(&[INFINITY], NAN)]);
    check(F32, with_itself("div"), &[(&[0.0], NAN)]);
}

#[test]
fn products_are_not_contracted() {
    let difference_of_products = |program: &mut Program, x: &[Id]| {
        let products = [map("mul")(program, &x[..2]), map("mul")(program, &x[2..])];
        map("sub")(program, &products)
    };
    check(F32, difference_of_products, &[(&[4097.0; 4], 0.0)]);
}

#[test]
fn pow_has_its_special_values() {
    check(
        F64,
        map("pow"),
        &[(&[-2.0, 3.0], -8.0), (&[-2.0, 0.5], NAN), (&[0.0, 0.0], 1.0), (&[1.0, NAN], 1.0)],
    );
    check(F32, map("pow"), &[(&[-2.0, 3.0], -8.0)]);
}

#[test]
fn math_functions_reach_the_ends_of_their_range() {
    check(F64, map("tanh"), &[(&[1e-9], 1e-9), (&[1e3], 1.0)]);
    check(F64, map("exp"), &[(&[710.0], INFINITY), (&[-745.0], 5e-324)]);
    // The oracle allows these their 2 ULP.
    for (name, x) in [("exp", 709.7), ("log", 5e-324), ("sin", 1e22)] {
        check_all(
            placements().map(|(length, place, leaf)| placed(F64, &map(name), &[x], length, place, leaf)),
        );
    }
}

#[test]
fn idle_lanes_do_not_leak() {
    let sum_of_exp = |program: &mut Program, x: &[Id]| {
        let exponentials = map("exp")(program, x);
        reduce("sum")(program, &[exponentials])
    };
    for (dtype, leaf, length) in iproduct!([F64, F32], LEAVES, [1, 3, 17]) {
        let negatives = [-4.0, -9.0, -6.0].into_iter().cycle().take(length).collect();
        check_all([
            expecting(whole(dtype, &reduce("max"), &[negatives], leaf), 0, -4.0),
            expecting(whole(dtype, &reduce("min"), &[vec![INFINITY; length]], leaf), 0, INFINITY),
            expecting(whole(dtype, &sum_of_exp, &[vec![0.0; length]], leaf), 0, length as f64),
        ]);
    }
}

#[test]
fn division_is_not_by_the_reciprocal() {
    for (dtype, divisor, (length, leaf)) in
        iproduct!([F64, F32], [3.0, 49.0], [LONG, 1000].into_iter().zip(LEAVES))
    {
        check_all([whole(dtype, &scalar("div", divisor), &[(0..length).map(|x| x as f64).collect()], leaf)]);
    }
}

/// Adds ops to a program's operands, and gives the last.
trait Formula: Fn(&mut Program, &[Id]) -> Id {}
impl<F: Fn(&mut Program, &[Id]) -> Id> Formula for F {}

fn map(name: &'static str) -> impl Formula {
    move |program: &mut Program, x: &[Id]| {
        program.apply(Op::Map(name, program.values[x[0]].expected.dtype), x)
    }
}

fn scalar(name: &'static str, value: f64) -> impl Formula {
    move |program: &mut Program, x: &[Id]| program.apply(Op::Scalar { name, value, reversed: false }, x)
}

fn reduce(kind: &'static str) -> impl Formula {
    move |program: &mut Program, x: &[Id]| program.apply(Op::Reduce(kind, None), x)
}

/// Brings a tensor into a program.
type Leaf = fn(&mut Program, Tensor) -> Id;
const LEAVES: [Leaf; 2] = [Program::dynamic_argument, Program::constant];

/// Checks that the formula takes each list of special operands to the result beside it.
fn check(dtype: Dtype, formula: impl Formula, cases: &[(&[f64], f64)]) {
    check_all(iproduct!(placements(), cases).map(|((length, place, leaf), &(specials, result))| {
        expecting(placed(dtype, &formula, specials, length, place, leaf), place, result)
    }));
}

/// A length, the place of the special element, and the kind of operand. A constant costs a compile each.
fn placements() -> impl Iterator<Item = (usize, usize, Leaf)> + Clone {
    let arguments = [1, 3, 17, LONG]
        .into_iter()
        .flat_map(|length| [0, length / 2, length - 1].map(|place| (length, place)));
    let constants = [(1, 0), (3, 1), (17, 0), (17, 16), (LONG, LONG / 2)];
    let with = |leaf| move |(length, place)| (length, place, leaf);
    arguments.map(with(LEAVES[0])).chain(constants.map(with(LEAVES[1])))
}

fn placed(
    dtype: Dtype,
    formula: &impl Formula,
    specials: &[f64],
    length: usize,
    place: usize,
    leaf: Leaf,
) -> Program {
    let operand = |&special| (0..length).map(|index| if index == place { special } else { 1.5 }).collect();
    whole(dtype, formula, &specials.iter().map(operand).collect::<Vec<_>>(), leaf)
}

fn whole(dtype: Dtype, formula: &impl Formula, operands: &[Vec<f64>], leaf: Leaf) -> Program {
    let mut program = Program::default();
    let tensor = |values: &Vec<f64>| Tensor {
        dtype,
        shape: vec![values.len()],
        elements: values.iter().map(|&value| dtype.number(value)).collect(),
    };
    let operands: Vec<_> = operands.iter().map(|values| leaf(&mut program, tensor(values))).collect();
    program.results = vec![formula(&mut program, &operands)];
    program
}

/// Narrows the oracle's answer at `place`, or a reduction's only answer, to the known result.
fn expecting(mut program: Program, place: usize, result: f64) -> Program {
    let elements = &mut program.values[program.results[0]].expected.elements;
    let place = place.min(elements.len() - 1);
    assert!(
        elements[place].allows(Element::point(result)),
        "the oracle gives {:?} for {result}",
        elements[place]
    );
    elements[place] = Element::point(result);
    program
}
