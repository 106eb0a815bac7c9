//! Loops, branches and run-time checks.

use super::{Builder, Compare, Op, Operand, Value, mark};

impl<'c> Builder<'c> {
    /// `for i in (start..end).step_by(step)`, carrying values; `body` returns their next state.
    pub fn fold(
        &self,
        (start, end, step): (impl Operand<'c>, Value<'c>, impl Operand<'c>),
        initial: &[Value<'c>],
        body: impl FnOnce(&Self, Value<'c>, &[Value<'c>]) -> Vec<Value<'c>>,
    ) -> Vec<Value<'c>> {
        let bounds = [start.like(self, end.ty()), end, step.like(self, end.ty())];
        if let [Some(start), Some(end), Some(step)] = bounds.map(Value::as_integer) {
            if end <= start {
                return initial.to_vec();
            } else if end - start <= step {
                return body(self, bounds[0], initial);
            }
        }
        let types: Vec<_> = [&[end], initial].concat().into_iter().map(Value::ty).collect();
        let op = self.op("scf.for").operands([&bounds, initial].concat()).results(types[1..].to_vec());
        let op = op.regions(1).build();
        let inner = self.inside(op, 0, &types);
        let arguments = inner.block().arguments();
        let next = body(&inner, arguments[0], &arguments[1..]);
        inner.op("scf.yield").operands(next).build();
        op.results()
    }

    /// `for i in (start..end).step_by(step)`.
    pub fn each(
        &self,
        range: (impl Operand<'c>, Value<'c>, impl Operand<'c>),
        body: impl FnOnce(&Self, Value<'c>),
    ) {
        self.fold(range, &[], |b, index, _| {
            body(b, index);
            Vec::new()
        });
    }

    /// The values of `yes` if `condition` holds, and else those of `no`.
    pub fn branch(
        &self,
        condition: Value<'c>,
        yes: impl FnOnce(&Self) -> Vec<Value<'c>>,
        no: impl FnOnce(&Self) -> Vec<Value<'c>>,
    ) -> Vec<Value<'c>> {
        match condition.as_integer() {
            Some(0) => return no(self),
            Some(_) => return yes(self),
            None => {}
        }
        // The result types are known only once an arm is built, so the arms start in a stand-in.
        let draft = self.op("scf.if").operands([condition]).regions(2).build();
        let arms = [0, 1].map(|region| self.inside(draft, region, &[]));
        let values = yes(&arms[0]);
        arms[0].op("scf.yield").operands(values.iter().copied()).build();
        arms[1].op("scf.yield").operands(no(&arms[1])).build();
        if values.is_empty() {
            return values;
        }
        let op = self.op("scf.if").operands([condition]).results(values.into_iter().map(Value::ty));
        let op = op.regions(2).build();
        for (region, drafted) in op.regions().into_iter().zip(draft.regions()) {
            region.take_body(drafted);
        }
        draft.erase();
        op.results()
    }

    /// Runs `yes` if `condition` holds, and else `no`.
    pub fn either(&self, condition: Value<'c>, yes: impl FnOnce(&Self), no: impl FnOnce(&Self)) {
        fn valueless<'c>(arm: impl FnOnce(&Builder<'c>)) -> impl FnOnce(&Builder<'c>) -> Vec<Value<'c>> {
            |b| {
                arm(b);
                Vec::new()
            }
        }
        self.branch(condition, valueless(yes), valueless(no));
    }

    /// Runs `body` if `condition` holds.
    pub fn when(&self, condition: Value<'c>, body: impl FnOnce(&Self)) {
        self.either(condition, body, |_| {});
    }

    /// Fails the call unless `x` compares so with `y`. In `message`, `{0}` and `{1}` stand for the two.
    /// Returns the assertion, unless it is plain that it holds.
    pub fn check(&self, how: Compare, x: Value<'c>, y: impl Operand<'c>, message: &str) -> Option<Op<'c>> {
        let y = y.like(self, x.ty());
        let mut holds = self.compare(how, x, y);
        match holds.as_integer() {
            Some(1) => return None,
            // The message reads its values from the comparison, so a false one must not be folded away.
            Some(_) => {
                let comparison = self.op("arith.cmpi").operands([x, y]).attr("predicate", how.predicates().0);
                holds = comparison.value(self.int_type(1));
            }
            None => {}
        }
        Some(self.op("cf.assert").operands([holds]).attr("msg", message).attr(mark::ASSERTION, ()).build())
    }
}
