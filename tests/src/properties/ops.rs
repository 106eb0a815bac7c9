//! Every op on every element type that it takes.

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::execute::{Compiled, compare};
use super::input::{Input, Layout, Values, specials};
use super::memory::Fence;
use super::program::{Id, Program};
use crate::oracle::{Dtype, Element, Op, Tensor};

pub const COMPARISONS: [&str; 6] = ["ge", "gt", "le", "lt", "eq", "ne"];

pub fn unary_ops(dtype: Dtype) -> Vec<&'static str> {
    match dtype {
        Dtype::Bool => vec!["not"],
        Dtype::Signed(_) | Dtype::Unsigned(_) => vec!["neg", "abs", "relu"],
        _ => "neg abs relu sqrt exp log expm1 log1p tanh sin cos erf floor ceil".split(' ').collect(),
    }
}

pub fn binary_ops(dtype: Dtype) -> Vec<&'static str> {
    match dtype {
        Dtype::Bool => vec!["and", "or"],
        Dtype::Signed(_) | Dtype::Unsigned(_) => vec!["add", "sub", "mul", "max", "min"],
        _ => vec!["add", "sub", "mul", "max", "min", "div", "pow", "atan2"],
    }
}

pub fn reductions(dtype: Dtype) -> Vec<&'static str> {
    match dtype {
        Dtype::Bool => vec![],
        Dtype::Signed(_) | Dtype::Unsigned(_) => vec!["sum", "max", "min", "prod"],
        _ => vec!["sum", "max", "min", "prod", "mean"],
    }
}

macro_rules! for_each_dtype {
    ($($name:ident: $dtype:expr),*) => {$(
        mod $name {
            use super::Dtype::*;
            #[test] fn elementwise() { super::elementwise($dtype) }
            #[test] fn constants_give_the_bits_of_arguments() { super::constants($dtype) }
            #[test] fn views() { super::views($dtype) }
            #[test] fn reduce() { super::reduce($dtype) }
            #[test] fn matmul() { super::matmul($dtype) }
        }
    )*};
}

for_each_dtype!(f64: F64, f32: F32, i8: Signed(8), i16: Signed(16), i32: Signed(32), i64: Signed(64));
for_each_dtype!(ui8: Unsigned(8), ui16: Unsigned(16), ui32: Unsigned(32), ui64: Unsigned(64));

mod i1 {
    use super::Dtype::Bool;

    #[test]
    fn elementwise() {
        super::elementwise(Bool);
    }

    #[test]
    fn constants_give_the_bits_of_arguments() {
        super::constants(Bool);
    }

    #[test]
    fn views() {
        super::views(Bool);
    }
}

/// Odd, and enough for several threads.
const LONG: usize = 20_011;

/// Each elementwise op, with how many operands it has.
fn elementwise_ops(dtype: Dtype) -> Vec<(Op, usize)> {
    let unary = unary_ops(dtype).into_iter().map(|name| (Op::Map(name, dtype), 1));
    let binary = binary_ops(dtype).into_iter().map(|name| (Op::Map(name, dtype), 2));
    let comparisons = iproduct!([dtype, Dtype::Bool], COMPARISONS).map(|(to, name)| (Op::Map(name, to), 2));
    let casts = Dtype::ALL.map(|to| (Op::Map("cast", to), 1));
    let value = if dtype.is_float() { 0.1 } else { 100.0 };
    let scalars = iproduct!(binary_ops(dtype), [false, true])
        .filter(|(name, _)| ["add", "sub", "mul", "div"].contains(name))
        .map(|(name, reversed)| (Op::Scalar { name, value, reversed }, 1));
    unary
        .chain(binary)
        .chain(comparisons)
        .chain(casts)
        .chain(scalars)
        .chain([(Op::Map("select", dtype), 3)])
        .collect()
}

/// Every pair of special values, then random ones up to `length`, and a random mask.
fn operands(dtype: Dtype, length: usize) -> [Tensor; 3] {
    let rng = &mut Rng::with_seed(1);
    let (mut x, mut y): (Vec<Element>, Vec<Element>) = iproduct!(specials(dtype), specials(dtype)).unzip();
    let rest = length.saturating_sub(x.len());
    x.extend(Values::Ordinary.tensor(rng, dtype, &[rest]).elements);
    y.extend(Values::Ordinary.tensor(rng, dtype, &[rest]).elements);
    let shape = vec![x.len()];
    let [x, y] = [x, y].map(|elements| Tensor { dtype, shape: shape.clone(), elements });
    [Values::Whole.tensor(rng, Dtype::Bool, &shape), x, y]
}

fn elementwise_program(
    ops: &[(Op, usize)],
    operands: &[Tensor; 3],
    leaf: fn(&mut Program, Tensor) -> Id,
) -> Program {
    let mut program = Program::default();
    let [mask, x, y] = operands.clone().map(|operand| leaf(&mut program, operand));
    for (op, count) in ops {
        program.output(op.clone(), [&[x][..], &[x, y], &[mask, x, y]][count - 1]);
    }
    program
}

fn elementwise(dtype: Dtype) {
    let operands = operands(dtype, LONG);
    for ops in elementwise_ops(dtype).chunks(4) {
        check_all([elementwise_program(ops, &operands, Program::dynamic_argument)]);
    }
}

fn constants(dtype: Dtype) {
    let run = |ops: &[(Op, usize)], operands: &[Tensor; 3], leaf| {
        let program = elementwise_program(ops, operands, leaf);
        Compiled::new(&program).and_then(|compiled| compiled.run(&program, Fence::After)).unwrap()
    };
    // Constants of one value each are the ones that a compiler folds.
    let splats = operands(dtype, 0).map(|Tensor { dtype, elements, .. }| Tensor {
        dtype,
        shape: vec![3],
        elements: vec![elements[elements.len() * 3 / 4]; 3],
    });
    for operands in [operands(dtype, 0), splats] {
        let ops = elementwise_ops(dtype);
        let (folded, computed) =
            (run(&ops, &operands, Program::constant), run(&ops, &operands, Program::dynamic_argument));
        for ((op, _), (folded, computed)) in ops.iter().zip(folded.iter().zip(&computed)) {
            compare(computed, folded, format_args!("{op:?} on constants")).unwrap();
        }
    }
}

fn views(dtype: Dtype) {
    let rng = &mut Rng::with_seed(2);
    let cases = [([0, 3], Layout::RowMajor), ([18, 9], Layout::Scattered), ([201, 135], Layout::RowMajor)];
    check_all(cases.map(|([rows, columns], layout)| {
        let mut program = Program::default();
        let x =
            program.argument(Input::random(rng, dtype, &[rows, columns], layout, Values::Special), |_| true);
        program.output(Op::Transpose, &[x]);
        program.output(Op::Slice(vec![[-2, i64::MIN, -1], [1, i64::MAX, 2]]), &[x]);
        program.output(Op::Broadcast(vec![2, rows, columns]), &[x]);
        let blocks = program.apply(Op::Reshape(vec![3, rows * columns / 9, 3]), &[x]);
        program.output(Op::Permute(vec![2, 0, 1]), &[blocks]);
        program
    }));
}

fn reduce(dtype: Dtype) {
    let rng = &mut Rng::with_seed(3);
    let cases = [
        ([0, 3], Values::Whole),
        ([3, 0], Values::Whole),
        ([1, 1], Values::Special),
        ([5, 17], Values::Special),
        ([19, 3], Values::Ordinary),
        ([131, 259], Values::Ordinary),
        ([2, 9001], Values::Whole),
    ];
    for axis in [Some(0), Some(1), None] {
        check_all(cases.map(|(shape, values)| {
            let mut program = Program::default();
            let x = program.dynamic_argument(values.tensor(rng, dtype, &shape));
            reductions(dtype).into_iter().for_each(|kind| program.output(Op::Reduce(kind, axis), &[x]));
            program
        }));
    }
}

fn matmul(dtype: Dtype) {
    let rng = &mut Rng::with_seed(4);
    // Empty, tiny, both kinds of matrix-vector product, and edges of register tiles and packed panels.
    let sizes =
        [[0, 2, 3], [2, 0, 3], [1, 1, 1], [2, 3, 4], [1, 300, 70], [70, 300, 1], [37, 53, 67], [13, 530, 35]];
    let large = [[130, 67, 101], [3, 40, 2100]].into_iter().filter(|_| dtype.is_float());
    let layouts: &[_] =
        if dtype.is_float() { &[Layout::RowMajor, Layout::ColumnMajor] } else { &[Layout::RowMajor] };
    for (batch, values) in [(&[][..], Values::Ordinary), (&[2], Values::Whole)] {
        let sizes = sizes.into_iter().chain(large.clone().filter(|_| batch.is_empty()));
        check_all(iproduct!(layouts, sizes).map(|(&layout, [m, k, n])| {
            let mut program = Program::default();
            let operands = [[m, k], [k, n]].map(|matrix| {
                program
                    .argument(Input::random(rng, dtype, &[batch, &matrix].concat(), layout, values), |_| true)
            });
            program.output(Op::Matmul, &operands);
            program
        }));
    }
}

/// Neighbours with the same text are compiled once.
pub fn check_all(programs: impl IntoIterator<Item = Program>) {
    for (_, same) in &programs.into_iter().chunk_by(Program::to_string) {
        let mut compiled = None;
        for program in same {
            let compiled = compiled.get_or_insert_with(|| Compiled::new(&program)).as_ref();
            if let Err(why) = compiled.map_err(String::clone).and_then(|compiled| compiled.check(&program)) {
                panic!("{why}\n{:.4000}", program.describe());
            }
        }
    }
}
