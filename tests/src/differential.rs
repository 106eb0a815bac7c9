//! Runs each program in `tests/upstream` through mgcc, and through `mlir-opt` with `mlir-runner`.
//!
//! A program's `ARGUMENTS:` line gives a shape for each argument of its `@run`, such as `Nx3xf32`. After
//! integers, `<K` keeps them in `0..K`; `written:` marks the memrefs that are outputs too. The results must
//! have the same bits, unless a `NEAR:` line gives a relative error.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use mgcc::ir::{Module, Op, Type, TypeExt, context};

use crate::support::{Scratch, repository};

/// No size is a multiple of a vector's length, or of a tile's.
const SIZES: [(&str, usize); 4] = [("N", 13), ("M", 19), ("K", 7), ("L", 131)];

/// The most passes that `stock.sh` runs.
const STOCK_STEPS: usize = 22;

#[test]
fn mgcc_agrees_with_mlir_runner() {
    let files = fs::read_dir(repository().join("tests/upstream")).unwrap().map(|entry| entry.unwrap().path());
    let programs =
        files.filter(|path| path.extension().is_some_and(|it| it == "mlir")).sorted().collect_vec();
    assert!(programs.len() >= 40);
    let fails =
        |&(number, path): &(usize, &PathBuf)| std::panic::catch_unwind(|| compare(path, number)).is_err();
    let failed = programs.iter().enumerate().filter(fails).collect_vec();
    assert!(failed.is_empty(), "these disagree: {failed:#?}");
}

fn compare(path: &Path, number: usize) {
    let text = fs::read_to_string(path).unwrap();
    let directive = |name| text.lines().find_map(|line| line.strip_prefix(name));
    let mut random = fastrand::Rng::with_seed(text.len() as u64);
    let shapes = directive("// ARGUMENTS:").unwrap().split_whitespace();
    let arguments = shapes.map(|shape| Argument::new(shape, &mut random)).collect_vec();
    let tolerance = directive("// NEAR:").map_or(0.0, |error| error.trim().parse().unwrap());

    let scratch = Scratch::new();
    scratch.write("whole.mlir", with_main(&text, &arguments));
    let lower = format!("'{}' whole.mlir", path.with_file_name("stock.sh").display());
    let printed = |line: &str| scratch.shell(line).succeeds().stdout.lines().map(Number::read).collect_vec();
    let helpers = "$(llvm-config --libdir)/libmlir_c_runner_utils.so";
    let expected =
        printed(&format!("{lower} | mlir-runner --entry-point-result=void --shared-libs={helpers}"));
    assert!(!expected.is_empty());
    let check = |how: &str, found: Vec<Number>| {
        assert_eq!(found.len(), expected.len(), "{} {how}", path.display());
        for (at, (found, expected)) in found.iter().zip(&expected).enumerate() {
            let agrees = found.agrees_with(expected, tolerance);
            assert!(agrees, "{} {how}: element {at} is {found:?}, not {expected:?}", path.display());
        }
    };

    // mgcc takes over from the stock pipeline, at another point for each program.
    let steps = format!("STEPS={}", number % STOCK_STEPS + 1);
    check(&steps, printed(&format!("{steps} {lower} | mgcc --jit -")));

    let values = arguments.iter().map(|it| format!("{}={}", it.shape(), it.elements.join(" "))).collect_vec();
    for flags in [&[][..], &["--unchecked"]] {
        let command = [&["--jit", path.to_str().unwrap(), "-e", "run"], flags].concat();
        let ours = scratch.mgcc(&command.into_iter().chain(values.iter().map(String::as_str)).collect_vec());
        let words = ours.succeeds().stdout.split(|letter: char| "[], \n".contains(letter));
        let words = words.filter(|word| !word.is_empty()).zip_eq(&expected);
        check(&flags.concat(), words.map(|(word, like)| like.parse_like(word)).collect());
    }
}

struct Argument {
    sizes: Vec<usize>,
    element: String,
    elements: Vec<String>,
    is_written: bool,
}

impl Argument {
    /// Floats are small multiples of a quarter, so that sums are exact in any order.
    fn new(description: &str, random: &mut fastrand::Rng) -> Self {
        let number = |word: &str| {
            SIZES.iter().find(|it| it.0 == word).map_or_else(|| word.parse().unwrap(), |it| it.1)
        };
        let shape = description.trim_start_matches("written:");
        let (shape, range) =
            shape.split_once('<').map_or((shape, -100..100), |(shape, end)| (shape, 0..number(end) as i32));
        let (sizes, element) = shape.rsplit_once('x').unwrap();
        let sizes = sizes.split('x').map(number).collect_vec();
        let draw = || match element.starts_with('f') {
            true => format!("{:?}", f64::from(random.i32(-12..=12)) / 4.0),
            false => random.i32(range.clone()).to_string(),
        };
        let elements = std::iter::repeat_with(draw).take(sizes.iter().product()).collect();
        Self { sizes, element: element.into(), elements, is_written: description.starts_with("written:") }
    }

    fn shape(&self) -> String {
        format!("{}x{}", self.sizes.iter().join("x"), self.element)
    }

    fn literal(&self) -> String {
        let nest = |items: Vec<String>, &size| {
            items.chunks(size).map(|row| format!("[{}]", row.join(", "))).collect()
        };
        format!("dense<{}>", self.sizes.iter().rev().fold(self.elements.clone(), nest)[0])
    }
}

/// The program, with a `@main` that calls `@run` and prints each output's elements.
fn with_main(text: &str, arguments: &[Argument]) -> String {
    let context = context();
    let module = Module::parse(&context, text).unwrap();
    let run = Op::module(&module).functions().into_iter().find(|op| op.symbol() == Some("run")).unwrap();
    let (inputs, results) = run.signature();
    let (mut globals, mut body) = (String::new(), String::new());
    for (at, (argument, ty)) in arguments.iter().zip_eq(&inputs).enumerate() {
        let (shape, literal) = (argument.shape(), argument.literal());
        if dialect(*ty) == "tensor" {
            writeln!(body, "%given{at} = arith.constant {literal} : tensor<{shape}>").unwrap();
        } else {
            writeln!(globals, "memref.global \"private\" @given{at} : memref<{shape}> = {literal}").unwrap();
            writeln!(body, "%given{at} = memref.get_global @given{at} : memref<{shape}>").unwrap();
        }
        writeln!(body, "%in{at} = {0}.cast %given{at} : {0}<{shape}> to {ty}", dialect(*ty)).unwrap();
    }
    let names = (0..inputs.len()).map(|at| format!("%in{at}")).collect_vec();
    let bind = if results.is_empty() { String::new() } else { format!("%out:{} =", results.len()) };
    let [takes, gives] = [&inputs, &results].map(|types| types.iter().join(", "));
    writeln!(body, "{bind} func.call @run({}) : ({takes}) -> ({gives})", names.join(", ")).unwrap();

    let returned = results.iter().enumerate().map(|(at, &ty)| (format!("%out#{at}"), ty));
    let written = names
        .into_iter()
        .zip(inputs)
        .zip(arguments)
        .filter(|(_, it)| it.is_written)
        .map(|(output, _)| output);
    body.extend(returned.chain(written).map(|(name, ty)| print(&name, ty)));
    format!("{text}\n{globals}func.func @main() {{\n{body}return\n}}\n")
}

/// Prints a line for each element: its type, and a float's bits or an integer's value.
fn print(array: &str, ty: Type) -> String {
    let (rank, element, dialect) = (ty.sizes().len(), ty.element(), dialect(ty));
    let loops = (0..rank).map(|axis| {
        format!(
            "%axis{axis} = arith.constant {axis} : index\n\
             %size{axis} = {dialect}.dim {array}, %axis{axis} : {ty}\n\
             scf.for %i{axis} = %zero to %size{axis} step %one {{\n"
        )
    });
    let (read, bits) = (if dialect == "tensor" { "tensor.extract" } else { "memref.load" }, ty.bits());
    format!(
        "scf.execute_region {{\n%zero = arith.constant 0 : index\n%one = arith.constant 1 : index\n{}\
         %v = {read} {array}[{}] : {ty}\n%bits = arith.bitcast %v : {element} to i{bits}\n\
         vector.print str \"{element} \"\nvector.print %bits : i{bits}\n{}scf.yield\n}}\n",
        loops.format(""),
        (0..rank).map(|axis| format!("%i{axis}")).join(", "),
        "}\n".repeat(rank)
    )
}

fn dialect(ty: Type) -> &'static str {
    if ty.to_string().starts_with("tensor") { "tensor" } else { "memref" }
}

#[derive(Debug)]
enum Number {
    Integer(i64),
    Single(f32),
    Double(f64),
}

impl Number {
    fn read(line: &str) -> Self {
        let (ty, bits) = line.split_once(' ').unwrap();
        let bits: i64 = bits.parse().unwrap();
        match ty {
            "f32" => Self::Single(f32::from_bits(bits as u32)),
            "f64" => Self::Double(f64::from_bits(bits as u64)),
            _ => Self::Integer(bits),
        }
    }

    fn parse_like(&self, word: &str) -> Self {
        match self {
            Self::Integer(_) => {
                Self::Integer(word.replace("true", "1").replace("false", "0").parse().unwrap())
            }
            Self::Single(_) => Self::Single(word.parse().unwrap()),
            Self::Double(_) => Self::Double(word.parse().unwrap()),
        }
    }

    fn agrees_with(&self, expected: &Self, tolerance: f64) -> bool {
        let is_near = |x: f64, y: f64| x.to_bits() == y.to_bits() || (x - y).abs() < tolerance * y.abs();
        match (self, expected) {
            (Self::Integer(x), Self::Integer(y)) => x == y,
            (&Self::Single(x), &Self::Single(y)) => is_near(x.into(), y.into()),
            (&Self::Double(x), &Self::Double(y)) => is_near(x, y),
            _ => false,
        }
    }
}
