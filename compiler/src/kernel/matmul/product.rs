//! A product's stages, arranged as a batch of `m x k` times `k x n`.

use std::rc::Rc;

use crate::ir::{Builder, Compare, Type, TypeExt, Value};
use crate::job::Isa;
use crate::kernel::describe::{Cursor, Loop, Role, Stage, Window};
use crate::kernel::emit::Tile;

/// Picoseconds for a vector's multiply-add, and to bring in a byte of a factor. Measured on Zen 5.
const MULTIPLY_PS: i64 = 160;
const BYTE_PS: i64 = 12;

pub struct Product<'c> {
    /// Its loops are the batch, `m`, `n` and `k`. Its cursors are the left factor, the right and the result.
    terms: Stage<'c>,
    /// What becomes of the sums. Its loops are the batch, `m` and `n`, and its first cursor reads a sum.
    pub finish: Stage<'c>,
    /// The type that the terms are computed in.
    pub element: Type<'c>,
}

impl<'c> Product<'c> {
    /// `n` is the result's last loop, so a matrix times a vector becomes a vector times a matrix.
    pub fn new(b: &Builder<'c>, stages: &[Stage<'c>]) -> Self {
        let mut terms = stages[0].clone();
        if let [both, _] = &terms.cursors[..] {
            // Fusion has found that the factors read the same elements.
            terms.cursors.insert(0, both.clone());
        }
        let (mut batch, k) = (terms.positions(false), terms.positions(true)[0]);
        let parallel = batch.clone();
        let repeating = |at: usize| terms.cursors[..2].iter().position(|factor| factor.repeats_along(at));
        let free = batch.iter().copied().filter(|&at| repeating(at).is_some());
        let n = free.max_by_key(|&at| Some(at) == terms.cursors[2].last);
        if n.and_then(repeating) == Some(1) {
            terms.cursors.swap(0, 1);
        }
        let m = batch.iter().copied().rfind(|&at| Some(at) != n && terms.cursors[1].repeats_along(at));
        batch.retain(|&at| ![m, n].contains(&Some(at)));
        let order = Vec::from_iter(batch.into_iter().map(Some).chain([m, n, Some(k)]));
        let among_parallel = |at: &Option<usize>| parallel.iter().position(|&position| Some(position) == *at);
        let epilogue_order = Vec::from_iter(order[..order.len() - 1].iter().map(among_parallel));

        let mut terms = arranged(b, &terms, &order);
        let (columns, right) = (terms.inner() - 1, &mut terms.cursors[1]);
        // The stride of a single column may be anything.
        let is_single = b.compare(Compare::Eq, terms.loops[columns].size, 1);
        right.strides[columns] = b.select(is_single, b.i64(1), right.strides[columns]);
        let finish = finish(b, &terms, stages.get(1).map(|epilogue| arranged(b, epilogue, &epilogue_order)));
        let element = terms.cursors[2].element;
        let element = if element.holds_floats() { element } else { b.int_type(element.bits()) };
        Self { terms, finish, element }
    }

    /// `m`, `n` and `k`.
    pub fn sizes(&self) -> [Value<'c>; 3] {
        [0, 1, 2].map(|at| self.terms.loops[self.rows() + at].size)
    }

    /// The position of the loop `m`. Those before it are the batch.
    pub fn rows(&self) -> usize {
        self.terms.loops.len() - 3
    }

    /// The left and the right factor.
    pub fn factors(&self) -> [Tile<'c>; 2] {
        [self.matrix(0, [0, 2]), self.matrix(1, [2, 1])]
    }

    /// The result's cursor, which says what the sums start from, and its memory.
    pub fn result(&self) -> (&Cursor<'c>, Tile<'c>) {
        (&self.terms.cursors[2], self.matrix(2, [0, 1]))
    }

    fn matrix(&self, cursor: usize, loops: [usize; 2]) -> Tile<'c> {
        let cursor = &self.terms.cursors[cursor];
        Tile { pointer: cursor.pointer, strides: loops.map(|at| cursor.strides[self.rows() + at]) }
    }

    /// The part of it that lies in these ranges of the batch, `m` and `n`.
    pub fn window(&self, b: &Builder<'c>, windows: &[Window<'c>]) -> Self {
        Self { terms: self.terms.window(b, windows), finish: self.finish.window(b, windows), ..*self }
    }

    /// The elements in a register.
    pub fn lanes(&self, isa: Isa) -> i64 {
        isa.vector_bytes() / self.element.bytes()
    }

    /// About how long one thread takes.
    pub fn nanoseconds(&self, b: &Builder<'c>, isa: Isa) -> Value<'c> {
        let [m, n, k] = self.sizes();
        let multiplies = b.mul(m, b.ceil_div(n, self.lanes(isa)));
        let term = b.add(b.mul(multiplies, MULTIPLY_PS), b.mul(b.add(m, n), BYTE_PS * self.element.bytes()));
        let all = b.mul(b.mul(term, k), self.finish.count(b, 0..self.rows()));
        b.add(b.div(all, 1024), self.finish.nanoseconds(b, isa))
    }
}

/// A stage with these of its loops, in this order. `None` is a new loop that runs once.
fn arranged<'c>(b: &Builder<'c>, stage: &Stage<'c>, order: &[Option<usize>]) -> Stage<'c> {
    let (mut arranged, once) = (stage.clone(), Loop { size: b.i64(1), reduced: false });
    arranged.loops = order.iter().map(|at| at.map_or(once, |at| stage.loops[at])).collect();
    for cursor in &mut arranged.cursors {
        cursor.strides =
            order.iter().map(|at| at.map_or_else(|| b.i64(0), |at| cursor.strides[at])).collect();
    }
    arranged
}

/// The stage that takes each sum through the epilogue, and stores it too unless only that needs it.
fn finish<'c>(b: &Builder<'c>, terms: &Stage<'c>, epilogue: Option<Stage<'c>>) -> Stage<'c> {
    let mut plain = arranged(b, terms, &Vec::from_iter((0..terms.inner()).map(Some)));
    let mut result = plain.cursors.remove(2);
    let mut finish = epilogue.unwrap_or(Stage { cursors: Vec::new(), ops: Rc::new([]), ..plain });
    let reads_result = |cursor: &Cursor<'c>| {
        let is_same = result.local.map_or(cursor.pointer == result.pointer, |_| cursor.local == result.local);
        cursor.is_source() && is_same
    };
    if let Some(at) = finish.cursors.iter().position(reads_result) {
        result.value = finish.cursors.remove(at).value;
    }
    let strides = [vec![b.i64(0); finish.inner()], vec![b.i64(1)]].concat();
    finish.cursors.insert(0, Cursor { role: Role::Read, strides, ..result });
    if result.local.is_none() {
        finish.cursors.push(Cursor { role: Role::Write { streams: b.bool(false) }, ..result });
    }
    finish
}
