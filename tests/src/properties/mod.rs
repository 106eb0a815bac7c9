//! Compiled programs against the oracle, with one thread and with several.
//!
//! `MGCC_TEST_PROGRAMS` sets how many random programs there are, and `MGCC_TEST_SEED` the first one's seed.

mod edges;
mod execute;
mod generator;
mod input;
mod memory;
mod ops;
mod products;
mod program;
mod shrink;
mod values;

use std::ops::Range;
use std::{env, panic};

use fastrand::Rng;
use itertools::Itertools;

use crate::file_tests;
use crate::oracle::Element;
use crate::support::Scratch;
use execute::Compiled;
use generator::{Scale, generate};
use program::Program;
use shrink::shrink;

#[test]
fn random_small_programs() {
    check_random(seeds(1), &Scale::SMALL);
}

#[test]
fn random_large_programs() {
    check_random(seeds(8), &Scale::LARGE);
}

/// Code compiled ahead of time is not specialised to its arguments, and other machines have other vectors.
#[test]
fn random_programs_give_the_same_bits_on_every_machine() {
    for (scale, seed) in [&Scale::SMALL, &Scale::LARGE].into_iter().cartesian_product(seeds(64)) {
        let (program, scratch) = (generate(seed, scale), Scratch::new());
        let mut files = program.inputs().map(|(id, input)| scratch.write(format!("v{id}.npy"), input.npy()));
        let text =
            format!("// CALL: {}\n{program}", files.by_ref().map(|path| format!("{path:?}")).join(" "));
        println!("// Seed {seed}\n{text}");
        file_tests::check(scratch.write("random.mlir", text).to_str().unwrap());
    }
}

/// An oracle that allowed anything would pass every program.
#[test]
fn the_oracle_decides_most_elements() {
    let programs = (0..100).map(|seed| generate(seed, &Scale::SMALL)).collect_vec();
    let results = programs.iter().flat_map(|program| program.results.iter().map(|&id| &program.values[id]));
    let elements = results.flat_map(|result| &result.expected.elements).collect_vec();
    let exact = elements.iter().filter(|element| element.is_exact()).count();
    let unknown = elements.iter().filter(|element| matches!(element, Element::Unknown)).count();
    assert!(
        exact > elements.len() / 2 && unknown < elements.len() / 20,
        "{exact}, {unknown} of {}",
        elements.len()
    );
}

fn check_random(seeds: Range<u64>, scale: &Scale) {
    for seed in seeds {
        // With `--nocapture`, this tells which program ended the process.
        println!("seed {seed}");
        let check = |program: &Program| {
            let attempt = || {
                let compiled = Compiled::new(program)?;
                compiled.check(program)?;
                compiled.check_outputs(program, &mut Rng::with_seed(seed))
            };
            panic::catch_unwind(attempt).unwrap_or_else(|_| Err("a panic".into()))
        };
        let program = generate(seed, scale);
        if check(&program).is_err() {
            let smallest = shrink(program, |smaller| check(smaller).is_err());
            panic!("seed {seed}: {}\n{}", check(&smallest).err().unwrap_or_default(), smallest.describe());
        }
    }
}

/// One in `rarity` of the programs, and at least one.
fn seeds(rarity: u64) -> Range<u64> {
    let setting = |name, default| env::var(name).map_or(default, |text| text.parse::<u64>().expect(name));
    let first = setting("MGCC_TEST_SEED", 0);
    first..first + setting("MGCC_TEST_PROGRAMS", 384).div_ceil(rarity)
}
