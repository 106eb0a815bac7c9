//! Keeps `memref.alloca` from overflowing the stack, or outliving its function.
//!
//! Small ones move to the function's entry, out of any loop. The rest become buffers of the pool.

use rustc_hash::FxHashSet;

use super::descriptor::{cast, field, llvm_type, stored_bytes};
use crate::ir::{Block, Builder, Op, TypeExt, Value, is_memref};

/// The most bytes of them in one function: a quarter of the least stack that a thread is likely to have.
const BUDGET: i64 = 32 << 10;

/// With `zeroed`, those that stay are cleared, since LLVM may delete the check of an undefined index.
pub fn confine(function: Op, zeroed: bool) {
    let (entry, mut room) = (function.body(), BUDGET);
    for alloca in function.descendants().into_iter().filter(|op| op.name() == "memref.alloca") {
        let (reach, bytes) = (Reach::of(alloca), static_bytes(alloca));
        // In a loop of branches, a buffer that is passed on may still be in use when the next is made.
        if bytes.is_some() && (function.blocks().len() == 1 || !reach.is_passed) {
            Builder::at_start(entry, alloca.location()).insert(alloca);
        }
        let block = alloca.block().unwrap_or(entry);
        if let Some(bytes) = bytes.filter(|&bytes| block == entry && bytes <= room && !reach.is_returned) {
            room -= bytes;
            if zeroed {
                clear(alloca, bytes);
            }
            continue;
        }
        let exits = match block == entry {
            true if !reach.is_returned => {
                function.blocks().into_iter().flat_map(Block::terminator).filter(is_return).collect()
            }
            false if !reach.is_passed && block.region().blocks().len() == 1 => {
                Vec::from_iter(block.terminator())
            }
            _ => Vec::new(),
        };
        let alloc =
            Builder::before(alloca).op("memref.alloc").operands(alloca.operands()).attrs(alloca.attributes());
        let buffer = alloc.value(alloca.result(0).ty());
        alloca.replace(&[buffer]);
        for exit in exits {
            Builder::before(exit).op("memref.dealloc").operands([buffer]).build();
        }
    }
}

fn static_bytes(alloca: Op) -> Option<i64> {
    let ty = alloca.operands().is_empty().then(|| alloca.result(0).ty())?;
    Some(ty.sizes().into_iter().fold(stored_bytes(ty.element())?, i64::saturating_mul))
}

fn clear(alloca: Op, bytes: i64) {
    let (b, buffer) = (&Builder::after(alloca), alloca.result(0));
    if !buffer.ty().has_memory_space() {
        let start = field(b, cast(b, buffer, llvm_type(b, buffer.ty())), 1, b.pointer_type());
        let zero = b.integer(b.int_type(8), 0);
        b.op("llvm.intr.memset").operands([start, zero, b.i64(bytes)]).attr("isVolatile", false).build();
    }
}

fn is_return(op: &Op) -> bool {
    op.name() == "func.return"
}

/// How far a buffer, or a view of it, may get.
#[derive(Default)]
struct Reach {
    /// To a terminator.
    is_passed: bool,
    is_returned: bool,
}

impl Reach {
    fn of(alloca: Op) -> Self {
        let (mut reach, mut seen, mut pending) = (Self::default(), FxHashSet::default(), alloca.results());
        while let Some(value) = pending.pop() {
            for (user, _) in value.uses().into_iter().filter(|&(user, _)| seen.insert(user)) {
                let is_last = user.next().is_none();
                reach.is_passed |= is_last;
                reach.is_returned |= is_return(&user);
                let leaves_region = is_last && user.successors().is_empty() && !is_return(&user);
                let carrier = user.parent().filter(|_| leaves_region).unwrap_or(user);
                let blocks = [carrier.blocks(), carrier.successors()].concat();
                let given =
                    carrier.results().into_iter().chain(blocks.into_iter().flat_map(Block::arguments));
                pending.extend(given.filter(|value: &Value| is_memref(value.ty())));
            }
        }
        reach
    }
}
