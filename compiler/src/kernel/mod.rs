//! The kernel generator: from `linalg.generic` on memory to threaded vector code.
//!
//! [`describe`] decides a kernel's loops, and [`emit`] holds the parts that `map`, `rows`, `columns` and
//! `matmul` build it from. A kernel is a function of pointers, sizes and strides, made once for all the
//! places that compute the same.

mod columns;
pub(crate) mod describe;
mod emit;
mod map;
mod matmul;
pub mod on_buffers;
mod rows;

use std::cell::RefCell;
use std::ops::RangeFrom;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use self::describe::{Array, Kind, Role, Stage, unrolled, unrolled_with_map};
use self::emit::{Emitter, Row, capture};
use crate::conversion::UNREALIZED_CAST;
use crate::diagnostic::Result;
use crate::ir::{Builder, Compare, Fingerprint, Op, Type, Value, run_pipeline};
use crate::job::Job;

/// The size of a core's L2 cache, or about it.
const L2_BYTES: i64 = 1 << 20;

/// The kernels of a module.
pub(crate) struct Kernels<'a, 'c> {
    module: Op<'c>,
    job: &'a Job,
    /// The name of each and how it uses threads, by what it computes.
    known: FxHashMap<Vec<usize>, (String, &'static str)>,
    defined: RefCell<FxHashSet<String>>,
    counters: RefCell<FxHashMap<&'static str, RangeFrom<usize>>>,
}

impl<'a, 'c> Kernels<'a, 'c> {
    pub fn new(module: Op<'c>, job: &'a Job) -> Self {
        let defined = module.body().ops().into_iter().filter_map(|op| Some(op.symbol()?.to_owned()));
        let (known, counters) = Default::default();
        Self { module, job, known, defined: RefCell::new(defined.collect()), counters }
    }

    /// Emits a call of the kernel that runs these stages. `remark` is added to what `--explain` says of it.
    pub fn call(&mut self, b: &Builder<'c>, mut stages: Vec<Stage<'c>>, remark: &str) {
        if stages[0].loops.is_empty() {
            return Row::new(b, &stages[0], self.job.isas[0]).store_scalars(b);
        }
        let kind = Kind::arrange(b, &mut stages);
        match unrolled(b, kind, &stages) {
            Some(unrolled) => self.call_unrolled(b, unrolled, remark),
            None => self.call_arranged(b, kind, stages, remark),
        }
    }

    /// Emits one call for a reduction and a map of its results, if the reduction is short, and says whether it
    /// did. For `loops`, see [`unrolled_with_map`].
    pub fn call_short(
        &mut self,
        b: &Builder<'c>,
        stages: [Stage<'c>; 2],
        loops: &[Option<usize>],
        remark: &str,
    ) -> bool {
        unrolled_with_map(b, stages, loops).map(|unrolled| self.call_unrolled(b, unrolled, remark)).is_some()
    }

    fn call_unrolled(&mut self, b: &Builder<'c>, (map, holder): (Stage<'c>, Op<'c>), remark: &str) {
        self.call_arranged(b, Kind::Map, vec![map], &format!("its short axis is unrolled; {remark}"));
        holder.erase();
    }

    fn call_arranged(&mut self, b: &Builder<'c>, kind: Kind, stages: Vec<Stage<'c>>, remark: &str) {
        let (key, arguments) = fingerprint(kind, &stages).finish();
        if !self.known.contains_key(&key) {
            let defined = self.define(b, kind, &stages, &arguments);
            self.known.insert(key.clone(), defined);
        }
        let (name, threads) = &self.known[&key];
        b.call(name, &arguments, &[]);

        let what = match (kind, stages.len()) {
            (Kind::Map, _) => "one elementwise loop".to_owned(),
            (Kind::Rows, 1) => "a reduction along rows".to_owned(),
            (Kind::Rows, passes) => format!("{passes} passes over each row while it is in the cache"),
            (Kind::Columns, _) => "a reduction down columns".to_owned(),
            (Kind::Product, 1) => "a matrix product".to_owned(),
            (Kind::Product, _) => "a matrix product with its elementwise epilogue".to_owned(),
        };
        let vectors =
            self.job.isas.iter().map(|&isa| format!("{} lanes of {}", stages[0].lanes(isa), isa.name()));
        let lines = stages.iter().flat_map(|stage| stage.lines.iter().copied());
        self.job.remark(lines, format!("{name}: {what}, on {}, {threads}; {remark}", vectors.format(" or ")));
    }

    pub fn copy(&mut self, b: &Builder<'c>, element: Type<'c>, from: &Array<'c>, to: &Array<'c>) {
        let stand_in = b.op(UNREALIZED_CAST).results([element]).build();
        self.call(b, vec![Stage::copy(b, stand_in.result(0), from, to)], "a copy");
        stand_in.erase();
    }

    /// Removes what kernels compute twice or never use, which is most of their ops, so later passes are quicker.
    pub fn finish(self) -> Result<()> {
        if self.known.is_empty() { Ok(()) } else { run_pipeline(self.module, "func.func(cse)") }
    }

    /// A name that nothing in the module has.
    pub fn new_symbol(&self, prefix: &'static str) -> String {
        let mut counters = self.counters.borrow_mut();
        let mut names = counters.entry(prefix).or_insert(1..).map(|number| format!("{prefix}{number}"));
        names.find(|name| self.defined.borrow_mut().insert(name.clone())).unwrap_or_default()
    }

    /// A builder at the end of the module, with the location of `b`.
    pub fn at_end(&self, b: &Builder<'c>) -> Builder<'c> {
        Builder::at_end(self.module.body(), b.location)
    }

    /// Makes the kernel for each instruction set, and if there are several, the function that picks one.
    fn define(
        &self,
        b: &Builder<'c>,
        kind: Kind,
        stages: &[Stage<'c>],
        arguments: &[Value<'c>],
    ) -> (String, &'static str) {
        let name = self.new_symbol("mg.kernel");
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
        let module = self.at_end(b);
        let emitter = |isa, is_variant, name| Emitter {
            isa,
            is_variant,
            name,
            module,
            streams: Default::default(),
            defined: &self.defined,
        };
        let (isas, is_variant) = (&self.job.isas, self.job.isas.len() > 1);
        let symbol = |isa| if is_variant { format!("{name}.{isa:?}").to_lowercase() } else { name.clone() };
        let mut threads = "on one thread, as it is small";
        for &isa in isas {
            let emitter = emitter(isa, is_variant, symbol(isa));
            let (function, inside) = emitter.function(&emitter.name, &types);
            let is_distant = inside.compare(Compare::Gt, stages[0].bytes(&inside), L2_BYTES);
            let stages = &stages.iter().map(|stage| Stage { is_distant, ..stage.clone() }).collect_vec();
            match kind {
                Kind::Map => map::emit(&emitter, &inside, &stages[0]),
                Kind::Rows => rows::emit(&emitter, &inside, stages),
                Kind::Columns => columns::emit(&emitter, &inside, &stages[0]),
                Kind::Product => matmul::emit(&emitter, &inside, stages),
            }
            inside.ret(&[]);
            let position = |value| arguments.iter().position(|&argument| argument == value);
            capture(function, |b, value| {
                b.block().argument(position(value).expect("the fingerprint has every value"))
            });
            if self.defined.borrow().contains(&format!("{}.task0", emitter.name)) {
                let is_static =
                    stages.iter().flat_map(|stage| &stage.loops).all(|each| each.size.as_integer().is_some());
                threads = if is_static { "threaded" } else { "threaded when large" };
            }
        }
        if is_variant {
            let (_, inside) = emitter(isas[0], false, name.clone()).function(&name, &types);
            let (arguments, level) =
                (inside.block().arguments(), inside.call_external("mgrt_isa", &[], &[inside.int_type(64)]));
            for (number, &isa) in (0..).zip(isas) {
                inside.when(inside.compare(Compare::Eq, level[0], number), |b| {
                    drop(b.call(&symbol(isa), &arguments, &[]))
                });
            }
            inside.ret(&[]);
        }
        (name, threads)
    }
}

/// Everything that a kernel's code depends on.
fn fingerprint<'c>(kind: Kind, stages: &[Stage<'c>]) -> Fingerprint<'c> {
    let mut print = Fingerprint::default();
    print.number(kind as usize);
    for stage in stages {
        [stage.loops.len(), stage.cursors.len(), stage.ops.len()]
            .into_iter()
            .for_each(|count| print.number(count));
        stage
            .cursors
            .iter()
            .filter(|cursor| cursor.is_source())
            .for_each(|cursor| print.define(cursor.value));
        stage.ops.iter().for_each(|&op| print.op(op));
        for each in &stage.loops {
            print.number(each.reduced.into());
            print.value(each.size);
        }
        for cursor in &stage.cursors {
            print.number(cursor.local.map_or(0, |number| number + 1));
            print.number(cursor.field.map_or(0, |field| field as usize + 1));
            match cursor.role {
                Role::Reduce { combiner, start, resumes } => {
                    print.number(combiner.name.as_ptr() as usize);
                    print.number(cursor.extension.map_or(0, |name| name.as_ptr() as usize));
                    [start, resumes].into_iter().for_each(|value| print.value(value));
                }
                role => {
                    print.number(usize::from(cursor.is_source()) + usize::from(matches!(role, Role::Index)))
                }
            }
            [cursor.value, cursor.pointer]
                .iter()
                .chain(&cursor.strides)
                .for_each(|&value| print.value(value));
        }
    }
    print
}
