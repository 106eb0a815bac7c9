//! The math functions' accuracy and bits, and the quality of the inner loops that this CPU cannot run.

use itertools::Itertools;

use crate::support::{Architecture, Machine, Scratch, repository};

/// Builds `ulp`, from `tests/accuracy`, with these flags for `mgcc`.
fn build_ulp(scratch: &Scratch, architecture: Architecture, flags: &str) {
    let (folder, cc) = (repository().join("tests/accuracy"), architecture.c_compiler());
    for name in ["functions.mg", "ulp.c"] {
        scratch.write(name, std::fs::read(folder.join(name)).unwrap());
    }
    scratch.shell(&format!("mgcc functions.mg {flags} -o functions.o")).succeeds();
    scratch.shell(&format!("{cc} -O2 -Wall -Werror ulp.c functions.o -lm -o ulp")).succeeds();
}

#[test]
fn math_functions_are_within_2_ulp() {
    let scratch = Scratch::new();
    build_ulp(&scratch, Architecture::HOST, "--cpu native");
    assert_eq!(scratch.shell("./ulp sample 600000").succeeds().stdout.lines().count(), 20);
}

#[test]
fn math_functions_give_the_same_bits_everywhere() {
    let scratch = Scratch::new();
    build_ulp(&scratch, Architecture::HOST, "--cpu native");
    let hashes = scratch.shell("./ulp bits 10000").succeeds().stdout.clone();
    for (flags, machines) in Machine::selected().into_iter().into_group_map_by(Machine::flags) {
        build_ulp(&scratch, machines[0].architecture, &flags);
        for machine in machines {
            scratch.shell(&format!("{} ./ulp bits 10000", machine.launcher())).prints(&hashes);
        }
    }
}

/// Prints the table of `docs/numerics.md`.
#[test]
fn neon_inner_loops_do_not_spill() {
    // Each with an instruction that its loop has once for each vector of results, or of terms.
    let kernels = [
        ("add", "(a: tensor[?x?], b: tensor[?x?]) = a + b", "fadd"),
        ("sigmoid", "(a: tensor[?x?]) = 1 / (1 + exp(-a))", "fdiv"),
        ("matmul", "(a: tensor[?x?], b: tensor[?x?]) = a @ b", "fmla"),
    ];
    let scratch = Scratch::new();
    for (name, definition, instruction) in kernels {
        scratch.write("kernel.mg", format!("def {name}{definition}"));
        let assembly = scratch.shell("mgcc kernel.mg --target aarch64 --emit asm").succeeds().stdout.clone();
        let lanes = |lines: &[&str]| {
            2 * lines.iter().filter(|line| line.starts_with(instruction) && line.contains(".2d")).count()
        };
        let lines = assembly.lines().map(str::trim).collect_vec();
        let hottest = single_block_loops(&lines).max_by_key(|lines| lanes(lines)).unwrap();
        let text = hottest.join("\n");
        assert!(lanes(hottest) > 0, "{name} has no vector loop");
        assert!(!text.contains("[sp") && !text.contains("[x29, #-"), "{name} spills:\n{text}");

        scratch.write("loop.s", text + "\n");
        let cycles = ["neoverse-n1", "neoverse-v2"].map(|cpu| {
            let report =
                scratch.shell(&format!("llvm-mca -mtriple=aarch64 -mcpu={cpu} -iterations=1000 loop.s"));
            let total = report.succeeds().stdout.lines().find_map(|line| line.strip_prefix("Total Cycles:"));
            total.unwrap().trim().parse::<f64>().unwrap() / 1000.0 / lanes(hottest) as f64
        });
        println!(
            "| {name} | {} | {} | {:.2} |",
            lanes(hottest),
            hottest.len() - 1,
            cycles.iter().format(" | ")
        );
    }
}

/// Each run of lines from a label to a branch back to it, with no label between.
fn single_block_loops<'a>(lines: &'a [&'a str]) -> impl Iterator<Item = &'a [&'a str]> {
    lines.chunk_by(|_, next| !next.starts_with(".LBB")).filter_map(|block| {
        let label = block[0].split_once(':')?.0;
        Some(&block[..=block.iter().position(|line| line.ends_with(label))?])
    })
}
