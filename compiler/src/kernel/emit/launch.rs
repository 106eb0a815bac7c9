//! What a kernel's code needs around its loops: threads, memory, and functions of its own.

use std::cell::{Cell, RefCell};

use indexmap::IndexSet;
use melior::ir::TypeLike;
use mgcc_runtime::threads::MIN_SHARE_NANOSECONDS;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::ir::{Builder, Compare, Mapping, Op, Type, Value, mark};
use crate::job::Isa;
use crate::kernel::describe::{Role, Stage};
use crate::lower::descriptor::null;
use crate::lower::memory::{allocate, free};

/// Past this many bytes of operands, results would not be in the cache for their reader anyway.
/// Measured with a 32 MiB L3: non-temporal stores cost a tenth at 24 MiB, and save as much at 32.
const STREAM_BYTES: i64 = 28 << 20;

/// The units of work for each thread, so that one that is held up can hand some over.
const UNITS_A_WORKER: i64 = 16;

/// Emits one kernel for one instruction set.
pub struct Emitter<'a, 'c> {
    pub isa: Isa,
    /// Whether the module has code for other instruction sets too.
    pub is_variant: bool,
    /// The kernel's symbol.
    pub name: String,
    /// At the end of the module.
    pub module: Builder<'c>,
    /// Whether the kernel's stores bypass the cache, if they may.
    pub streams: Cell<Option<Value<'c>>>,
    /// The symbols that kernels have defined.
    pub defined: &'a RefCell<FxHashSet<String>>,
}

impl<'c> Emitter<'_, 'c> {
    /// A new function for this instruction set, and a builder for its body.
    pub fn function(&self, name: &str, inputs: &[Type<'c>]) -> (Op<'c>, Builder<'c>) {
        let function = self.module.function(name, inputs, &[]);
        function.set_attribute(mark::KERNEL, ());
        if self.is_variant {
            function.set_attribute(mark::CPU, self.isa.cpu());
        }
        self.defined.borrow_mut().insert(name.to_owned());
        (function, self.module.inside(function, 0, inputs))
    }

    /// Calls a function that all kernels share. `define` makes its body from its arguments, the first time.
    pub fn call_shared(
        &self,
        b: &Builder<'c>,
        name: &str,
        arguments: &[Value<'c>],
        define: impl FnOnce(&Builder<'c>, &[Value<'c>]),
    ) {
        let name = format!("mg.{name}.{:?}", self.isa).to_lowercase();
        if !self.defined.borrow().contains(&name) {
            let (_, body) = self.function(&name, &Vec::from_iter(arguments.iter().map(|value| value.ty())));
            define(&body, &body.block().arguments());
            body.ret(&[]);
        }
        b.call(&name, arguments, &[]);
    }

    /// How many threads should share `units` of work that take one about `nanoseconds`.
    pub fn workers(&self, b: &Builder<'c>, units: Value<'c>, nanoseconds: Value<'c>) -> Value<'c> {
        let is_long = b.compare(Compare::Ge, nanoseconds, 2 * MIN_SHARE_NANOSECONDS as i64);
        let ask = |b: &Builder<'c>| b.call_external("mgrt_workers", &[units, nanoseconds], &[units.ty()]);
        b.branch(b.and(is_long, b.compare(Compare::Gt, units, 1)), ask, |b| vec![b.i64(1)])[0]
    }

    /// How many of `total` things to put in a unit of work: at least 1, and all of them for one thread.
    pub fn grain(&self, b: &Builder<'c>, total: Value<'c>, workers: Value<'c>) -> Value<'c> {
        let shared = |b: &Builder<'c>| vec![b.div(total, b.mul(workers, UNITS_A_WORKER))];
        b.max(b.branch(b.compare(Compare::Gt, workers, 1), shared, |_| vec![total])[0], 1)
    }

    /// Runs `body(unit, worker)` for each of `0..units`, on up to `workers` threads. It may use any scalar
    /// or pointer of the function that `b` is in, and must neither allocate nor fail.
    pub fn parallel(
        &self,
        b: &Builder<'c>,
        (units, workers): (Value<'c>, Value<'c>),
        body: impl FnOnce(&Builder<'c>, Value<'c>, Value<'c>),
    ) {
        if workers.as_integer() == Some(1) || units.as_integer() == Some(0) {
            b.each((0, units, 1), |b, unit| body(b, unit, b.i64(0)));
            return self.fence(b);
        }
        let (word, pointer) = (b.int_type(64), b.pointer_type());
        let mut names = (0..).map(|number| format!("{}.task{number}", self.name));
        let name = names.find(|name| !self.defined.borrow().contains(name)).unwrap_or_default();
        let (task, inside) = self.function(&name, &[pointer, word, word, word]);
        let [environment, begin, end, worker] = [0, 1, 2, 3].map(|at| inside.block().argument(at));
        inside.each((begin, end, 1), |b, unit| body(b, unit, worker));
        self.fence(&inside);
        inside.ret(&[]);

        let mut captured = IndexSet::<_, FxBuildHasher>::default();
        capture(task, |b, value| {
            let slot = b.advance(environment, word, captured.insert_full(value).0 as i64);
            if value.ty().is_llvm_pointer_type() {
                b.load(pointer, slot)
            } else {
                b.load_element(value.ty(), slot)
            }
        });
        let slots = b.stack(word, captured.len().max(1) as i64, 64);
        for (slot, &value) in (0..).map(|at| b.advance(slots, word, at)).zip(&captured) {
            if value.ty().is_llvm_pointer_type() {
                b.store(value, slot);
            } else {
                b.store_element(value, slot)
            }
        }
        let ty = b.function_type(&[pointer, word, word, word], &[]);
        let task = b.op("func.constant").attr("value", b.symbol(&name)).value(ty);
        b.call_external("mgrt_parallel", &[task, slots, units, workers], &[]);
    }

    /// Runs `body` with a buffer of this many bytes, aligned to 64.
    pub fn with_buffer(&self, b: &Builder<'c>, bytes: Value<'c>, body: impl FnOnce(Value<'c>)) {
        let is_needed = b.compare(Compare::Ne, bytes, 0);
        let buffer = b.branch(is_needed, |b| vec![allocate(b, bytes)], |b| vec![null(b)])[0];
        body(buffer);
        b.when(is_needed, |b| free(b, buffer));
    }

    /// Has the stage's stores bypass the cache if it touches too much memory for them to stay there.
    /// ARM cores notice that by themselves. [`Emitter::parallel`] fences the stores.
    pub fn stream_if_large(&self, b: &Builder<'c>, stage: &mut Stage<'c>) {
        let bytes = stage.bytes(b);
        let is_large = b.and(b.bool(self.isa != Isa::Neon), b.compare(Compare::Gt, bytes, STREAM_BYTES));
        for cursor in stage.cursors.iter_mut().filter(|cursor| cursor.local.is_none()) {
            if let Role::Write { streams } = &mut cursor.role {
                self.streams.set(Some(is_large));
                *streams = is_large;
            }
        }
    }

    /// Orders non-temporal stores before the store that tells another thread that they are done.
    fn fence(&self, b: &Builder<'c>) {
        b.when(self.streams.get().unwrap_or_else(|| b.bool(false)), |b| {
            let fence = b.op("llvm.call_intrinsic").groups(&[&[], &[]]).attr("intrin", "llvm.x86.sse.sfence");
            fence.attr("op_bundle_sizes", &[0_i32; 0][..]).build();
        });
    }
}

/// Cuts a function loose from the one whose values it was built with. It gets copies of constants, and for
/// each other value what `supply` builds at its start.
pub fn capture<'c>(function: Op<'c>, mut supply: impl FnMut(&Builder<'c>, Value<'c>) -> Value<'c>) {
    let ops = function.descendants();
    let blocks: FxHashSet<_> = ops.iter().filter_map(|op| op.block()).collect();
    let (b, mut inside) = (Builder::at_start(function.body(), function.location()), Mapping::default());
    for op in ops {
        for (at, value) in op.operands().into_iter().enumerate() {
            if !value.block().is_some_and(|block| blocks.contains(&block)) {
                let bring = || match value.as_constant() {
                    Some(constant) => b.copy(constant, &mut Mapping::default()).result(0),
                    None => supply(&b, value),
                };
                op.set_operand(at, *inside.entry(value).or_insert_with(bring));
            }
        }
    }
}
