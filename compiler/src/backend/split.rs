//! Shares a module's kernels out among threads, since generating their code is most of a first call.
//!
//! An LLVM context is for one thread, so each thread reads the module anew and drops what is not its own.

use inkwell::module::{Linkage, Module};
use inkwell::values::FunctionValue;
use itertools::Itertools;
use mgcc_runtime::threads;
use rustc_hash::FxHashSet;

use crate::ir::{Builder, Op, mark};

/// Each thread pays for reading the module and for setting up LLVM's passes.
const MOST_SHARES: usize = 4;
/// Kernels of fewer instructions than this are done before another thread would have begun.
const LEAST_WEIGHT: usize = 100;
/// A function costs as much as this many instructions before its first one.
const FUNCTION_WEIGHT: usize = 30;

/// Makes the kernels external, so that they can be reached wherever they are loaded, and gives their names.
/// There are none if the module has an alias or the like, which would tie them to it.
pub fn expose_kernels(module: Op) -> Vec<String> {
    let ops = module.body().ops();
    let is_plain = ops.iter().all(|op| matches!(op.name(), "llvm.func" | "llvm.mlir.global"));
    let expose = |kernel: Op| {
        kernel.set_attribute("linkage", Builder::before(kernel).parse_attribute("#llvm.linkage<external>"));
        Some(kernel.symbol()?.to_owned())
    };
    ops.into_iter().filter(|op| is_plain && op.has(mark::KERNEL)).filter_map(expose).collect()
}

/// For each function of a module, in order, the share that defines it. All but the kernels are in share 0.
pub struct Shares(Vec<usize>);

impl Shares {
    pub fn of(code: &Module, kernels: &[String]) -> Self {
        let kernels: FxHashSet<_> = kernels.iter().map(String::as_bytes).collect();
        let weigh = |function: FunctionValue| {
            let blocks = function.get_basic_block_iter().map(|block| block.get_instructions().count());
            let weight = blocks.sum1().map_or(0, |all: usize| all + FUNCTION_WEIGHT);
            (kernels.contains(function.get_name().to_bytes()), weight)
        };
        let functions = code.get_functions().map(weigh).collect_vec();
        let worthwhile = 1 + functions.iter().filter(|it| it.0).map(|it| it.1).sum::<usize>() / LEAST_WEIGHT;
        let (mut loads, mut owners) =
            (vec![0; threads::count().min(worthwhile).min(MOST_SHARES)], vec![0; functions.len()]);
        for (at, &(is_kernel, weight)) in functions.iter().enumerate().sorted_by_key(|(_, it)| (it.0, !it.1))
        {
            if is_kernel {
                owners[at] = loads.iter().position_min().unwrap_or_default();
            }
            loads[owners[at]] += weight;
        }
        Self(owners)
    }

    pub fn count(&self) -> usize {
        self.0.iter().max().map_or(1, |last| last + 1)
    }

    /// Marks the definitions of the other shares, which the first pass then drops.
    pub fn keep(&self, code: &Module, share: usize) {
        let functions = code.get_functions().map(|function| function.as_global_value()).zip(&self.0);
        // Kernels use no variables, and each share keeps a copy of the constants that it needs.
        let exported = code
            .get_globals()
            .filter(|global| !matches!(global.get_linkage(), Linkage::Internal | Linkage::Private));
        for (global, &owner) in functions.chain(exported.map(|global| (global, &0))) {
            if owner != share && !global.is_declaration() {
                global.set_linkage(Linkage::AvailableExternally);
            }
        }
    }
}
