//! Programs that make a compiler's work grow faster than their text. One that does so never finishes here.

use itertools::Itertools;

use crate::support::Scratch;

/// Steps of two ops each. They keep every value a small integer, and leave nothing to fold.
fn chain(steps: usize) -> String {
    format!("def f(x: tensor[?], y: tensor[?]) = {{\n{}  x\n}}\n", "  let x = abs(x + y)\n".repeat(steps))
}

#[test]
fn a_chain_of_ten_thousand_ops() {
    let scratch = Scratch::new();
    scratch.write("chain.mg", chain(5000));
    scratch.mgcc(&["--jit", "chain.mg", "[1, 2, 3]", "[1, 2, 0]"]).prints("[5001, 10002, 3]");
}

#[test]
fn code_grows_in_step_with_a_chain() {
    let scratch = Scratch::new();
    let [short, long] = [100, 1000].map(|steps| {
        scratch.write("chain.mg", chain(steps));
        scratch.mgcc(&["chain.mg", "--emit", "vector"]).succeeds().stdout.lines().count()
    });
    assert!(long <= 11 * short, "200 ops gave {short} lines, and 2000 gave {long}");
}

#[test]
fn a_value_used_twice_sixty_four_times() {
    let scratch = Scratch::new();
    scratch
        .write("double.mg", format!("def f(x: tensor[?]) = {{\n{}  x\n}}\n", "  let x = x + x\n".repeat(64)));
    scratch.mgcc(&["--jit", "double.mg", "[1, -0.5]"]).prints(&format!(
        "[{:e}, {:e}]",
        2_f64.powi(64),
        -2_f64.powi(63)
    ));
}

/// Each level reads the one before through two views, so fusing them all would copy the first 2^40 times.
#[test]
fn a_value_used_through_two_views_forty_times() {
    let scratch = Scratch::new();
    let levels = "  let x = (x + transpose(x)) / 2\n  let x = (x + x[::-1, :]) / 2\n".repeat(20);
    scratch.write("views.mg", format!("def f(x: tensor[?x?]) = {{\n{levels}  x\n}}\n"));
    // The columns' distance from their mean, 2 at first, halves twenty times.
    let (low, high) = (3.0 - 0.5_f64.powi(19), 3.0 + 0.5_f64.powi(19));
    let expected = format!("[[{low}, {high}],\n [{low}, {high}]]");
    scratch.mgcc(&["--jit", "views.mg", "[[1, 2], [4, 5]]"]).prints(&expected);
}

#[test]
fn rank_twelve() {
    let scratch = Scratch::new();
    let (shape, reversed) = (["?"; 12].join("x"), (0..12).rev().join(", "));
    scratch
        .write("rank.mg", format!("def f(x: tensor[{shape}]) = sum(sum(x + permute(x, {reversed}), 5) * x)"));
    // Each of the 4096 elements becomes (3 + 3) * 2 * 3.
    let expected = format!("{}147456{}", "[".repeat(12), "]".repeat(12));
    scratch.mgcc(&["--jit", "rank.mg", &format!("{}xf64=3", ["2"; 12].join("x"))]).prints(&expected);
}

#[test]
fn a_five_megabyte_literal() {
    let scratch = Scratch::new();
    let count = 520_000_u64;
    let list = (0..count).map(|number| format!("{number}.0")).join(", ");
    assert!(list.len() > 5_000_000);
    let tensor = format!("tensor<{count}xf64>");
    scratch.write("literal.mg", format!("print sum([{list}])"));
    scratch.write(
        "literal.mlir",
        format!(
            r#"func.func @main() -> tensor<1xf64> {{
                 %list = mg.constant dense<[{list}]> : {tensor}
                 %sum = mg.reduce %list {{kind = "sum"}} : {tensor} -> tensor<1xf64>
                 return %sum : tensor<1xf64>
               }}"#
        ),
    );
    for file in ["literal.mg", "literal.mlir"] {
        scratch.mgcc(&["--jit", file]).prints(&format!("[{}]", count * (count - 1) / 2));
    }
}
