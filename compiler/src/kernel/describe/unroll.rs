//! Unrolls a short inner loop, so that vectors run across many rows instead of along one of a few elements.
//!
//! The stages of a row kernel become one map. So does a reduction down a few rows, and either may take in the
//! map after it. Each reduction keeps the order that its own kind of kernel gives it.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Combiner, Cursor, Kind, Loop, MAX_STEP, Role, Stage};
use crate::ir::{Builder, Mapping, Op, Value};

/// The longest row of a map that is unrolled. A longer one fills enough of a vector.
const MAX_MAPPED: i64 = 4;
/// With fewer rows than this, or a costlier result, compiling would take longer than it saves.
const MIN_ROWS: i64 = 64;
const MAX_COST: i64 = 400;

/// The map that does the work of a kernel's stages, if they are worth unrolling, and the op that holds its
/// body. That is to be erased once the map has been emitted.
pub fn unrolled<'c>(b: &Builder<'c>, kind: Kind, stages: &[Stage<'c>]) -> Option<(Stage<'c>, Op<'c>)> {
    let mut stages = stages.to_vec();
    let inner = stages[0].inner();
    match kind {
        Kind::Product => return None,
        Kind::Columns => stages[0].reorder(b, &Vec::from_iter((0..inner - 1).chain([inner, inner - 1])), 0),
        Kind::Map | Kind::Rows => {}
    }
    suits(&stages).then(|| unroll(b, kind, &stages))
}

/// As [`unrolled`], for a reduction along one loop and a map of its results. Neither has been arranged.
/// `loops` has the map's loop for each of the reduction's, and none for the reduced one.
pub fn unrolled_with_map<'c>(
    b: &Builder<'c>,
    [mut reduction, mut map]: [Stage<'c>; 2],
    loops: &[Option<usize>],
) -> Option<(Stage<'c>, Op<'c>)> {
    let kind = Kind::of_reduction(&reduction);
    let order =
        (0..loops.len()).sorted_by_key(|&at| (loops[at].is_none(), at == reduction.fastest)).collect_vec();
    reduction.reorder(b, &order, 0);
    map.reorder(b, &order.iter().filter_map(|&at| loops[at]).collect_vec(), 0);
    map.loops.push(Loop { size: b.i64(1), reduced: false });
    map.cursors.iter_mut().for_each(|cursor| cursor.strides.push(b.i64(0)));
    // Vectors will run along the map's last loop, and its stores must too.
    let is_along =
        |cursor: &Cursor| cursor.is_source() || cursor.strides[loops.len() - 2].as_integer() == Some(1);
    (map.cursors.iter().all(is_along) && suits(std::slice::from_ref(&reduction)))
        .then(|| unroll(b, kind, &[reduction, map]))
}

fn unroll<'c>(b: &Builder<'c>, kind: Kind, stages: &[Stage<'c>]) -> (Stage<'c>, Op<'c>) {
    let inner = stages[0].inner();
    let holder = b.op("scf.execute_region").regions(1).build();
    let body = b.inside(holder, 0, &[]);
    let mut map =
        Unrolled { b, kind, body, reads: Vec::new(), writes: Vec::new(), rows: FxHashMap::default() };
    stages.iter().for_each(|stage| map.add(stage));
    let mut map = Stage {
        loops: stages[0].loops[..inner].to_vec(),
        cursors: [map.reads, map.writes].concat(),
        ops: body.block().ops().into(),
        lines: stages.iter().flat_map(|stage| stage.lines.iter().copied()).collect(),
        fastest: inner - 1,
        is_product: false,
        is_distant: b.bool(false),
    };
    map.arrange_map(b);
    (map, holder)
}

fn suits(stages: &[Stage]) -> bool {
    let most = if stages[0].reductions().next().is_some() { MAX_STEP } else { MAX_MAPPED };
    let cost = |stage: &Stage| {
        let (across, inner) = (stage.inner() - 1, stage.inner());
        let length = stage.loops[inner].size.as_integer().filter(|length| (2..=most).contains(length))?;
        let is_known = |cursor: &Cursor| {
            cursor.local.is_some() || cursor.is_uniform() || cursor.strides[across].as_integer().is_some()
        };
        let has_rows = stage.loops[across].size.as_integer().is_none_or(|rows| rows >= MIN_ROWS);
        (has_rows
            && stage.loops[..inner].iter().all(|each| !each.reduced)
            && stage.cursors.iter().all(is_known))
        .then(|| length * (stage.cost() + stage.cursors.len() as i64))
    };
    stages.iter().map(cost).sum::<Option<i64>>().is_some_and(|cost| cost <= MAX_COST)
}

struct Unrolled<'a, 'c> {
    b: &'a Builder<'c>,
    kind: Kind,
    body: Builder<'c>,
    reads: Vec<Cursor<'c>>,
    writes: Vec<Cursor<'c>>,
    /// One row of each array that a stage has written, by its pointer.
    rows: FxHashMap<Value<'c>, Vec<Value<'c>>>,
}

impl<'c> Unrolled<'_, 'c> {
    fn add(&mut self, stage: &Stage<'c>) {
        let length = stage.loops[stage.inner()].size.as_integer().unwrap_or_default() as usize;
        let (mut columns, changing) = (vec![Mapping::default(); length], stage.varying().1);
        for cursor in stage.cursors.iter().filter(|cursor| cursor.is_source()) {
            let row = self.rows.get(&cursor.pointer).cloned().unwrap_or_else(|| self.read(cursor, length));
            for (column, &value) in columns.iter_mut().zip(row.iter().cycle()) {
                column.insert(cursor.value, value);
            }
        }
        for &op in stage.ops.iter() {
            let (old, first) = (op.result(0), self.body.copy(op, &mut columns[0]).result(0));
            for column in &mut columns[1..] {
                let new = if changing.contains(&old) { self.body.copy(op, column).result(0) } else { first };
                column.insert(old, new);
            }
        }
        for cursor in stage.cursors.iter().filter(|cursor| !cursor.is_source()) {
            let value = |column: &Mapping<'c>| column.get(&cursor.value).copied().unwrap_or(cursor.value);
            let extended = |column| cursor.extend(&self.body, value(column), cursor.element);
            let mut row = columns.iter().map(extended).collect_vec();
            if let Role::Reduce { combiner, start, resumes } = cursor.role {
                let held = Cursor { role: Role::Read, extension: None, ..cursor.clone() };
                let start = if resumes.as_integer() == Some(0) { start } else { self.read(&held, 1)[0] };
                row = vec![self.body.binary(combiner.name, start, self.combine(combiner, row))];
            }
            if cursor.local.is_none() {
                let role = Role::Write { streams: self.b.bool(false) };
                let fields = self.fields(cursor, row.len());
                self.writes.extend(fields.into_iter().zip(&row).map(|(at, &value)| Cursor {
                    role,
                    value,
                    extension: None,
                    ..at
                }));
            }
            self.rows.insert(cursor.pointer, row);
        }
    }

    /// The values of a row, or the one value that all of it has.
    fn read(&mut self, cursor: &Cursor<'c>, length: usize) -> Vec<Value<'c>> {
        if matches!(cursor.role, Role::Index) && !cursor.is_uniform() {
            return (0..length as i64).map(|column| self.body.index(column)).collect();
        }
        let fields = self.fields(cursor, if cursor.is_uniform() { 1 } else { length });
        let read = |field: Cursor<'c>| {
            let value = self.body.block().add_argument(field.element, self.body.location);
            self.reads.push(Cursor { value, ..field });
            value
        };
        fields.into_iter().map(read).collect()
    }

    /// A cursor over the outer loops for each of the first `count` columns.
    fn fields(&self, cursor: &Cursor<'c>, count: usize) -> Vec<Cursor<'c>> {
        let (mut outer, count) = (cursor.clone(), count as i64);
        let step = outer.strides.pop().expect("there is an inner loop");
        let is_dense = count > 1
            && step.as_integer() == Some(1)
            && outer.strides.last().and_then(|stride| stride.as_integer()) == Some(count);
        let field = |column| match is_dense {
            true => Cursor { field: Some(column), ..outer.clone() },
            false => Cursor { pointer: cursor.ahead(self.b, self.b.mul(step, column)), ..outer.clone() },
        };
        (0..count).map(field).collect()
    }

    /// Folds a column in turn, and a row by halves, as if it were padded to a power of two.
    fn combine(&self, combiner: Combiner, mut row: Vec<Value<'c>>) -> Value<'c> {
        if self.kind == Kind::Columns {
            return row[1..].iter().fold(row[0], |total, &next| self.body.binary(combiner.name, total, next));
        }
        while row.len() > 1 {
            for (at, high) in row.split_off(row.len().next_power_of_two() / 2).into_iter().enumerate() {
                row[at] = self.body.binary(combiner.name, row[at], high);
            }
        }
        row[0]
    }
}
