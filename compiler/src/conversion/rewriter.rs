//! What a pattern changes the module through, and the casts that keep it well typed meanwhile.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::{TypeConverter, UNREALIZED_CAST};
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::ir::{Builder, Op, Type, Value};

/// Replaces, erases and retypes ops for a pattern.
///
/// A value that changes type is cast back for its users, so each op is seen with its old types until
/// its own turn. Casts that cancel are removed when the conversion ends, and so are erased ops.
pub struct ConversionPatternRewriter<'c> {
    converter: &'c TypeConverter<'c>,
    current: Op<'c>,
    erased: IndexSet<Op<'c>, FxBuildHasher>,
    casts: IndexMap<Op<'c>, Towards, FxBuildHasher>,
}

#[derive(Clone, Copy)]
enum Towards {
    Source,
    Target,
}

impl<'c> ConversionPatternRewriter<'c> {
    /// A builder just before the op being rewritten, with its location.
    pub fn builder(&self) -> Builder<'c> {
        Builder::before(self.current)
    }

    /// The conversion's type converter.
    pub fn type_converter(&self) -> &'c TypeConverter<'c> {
        self.converter
    }

    /// Makes the users of `op` use `values`, whose types may differ from its results', and erases it.
    ///
    /// # Panics
    ///
    /// Unless there is one value for each result.
    pub fn replace_op(&mut self, op: Op<'c>, values: &[Value<'c>]) {
        for (result, &value) in itertools::zip_eq(op.results(), values) {
            result.replace_uses(self.cast(value, result.ty(), Towards::Source));
        }
        self.erase_op(op);
    }

    /// Erases `op` and all that is inside it. It must have no users left when the conversion ends.
    pub fn erase_op(&mut self, op: Op<'c>) {
        self.erased.insert(op);
    }

    /// Gives the op's results their converted types.
    pub fn convert_result_types(&mut self, op: Op<'c>) {
        op.results().into_iter().for_each(|result| self.retype(result));
    }

    /// Gives the arguments of the op's blocks their converted types.
    pub fn convert_region_types(&mut self, op: Op<'c>) {
        op.blocks().into_iter().flat_map(|block| block.arguments()).for_each(|value| self.retype(value));
    }

    /// The value of the converted type that stands for `value`.
    pub fn remapped_value(&mut self, value: Value<'c>) -> Value<'c> {
        self.cast(value, self.converter.convert_type(value.ty()), Towards::Target)
    }

    pub(super) fn new(converter: &'c TypeConverter<'c>, module: Op<'c>) -> Self {
        Self { converter, current: module, erased: IndexSet::default(), casts: IndexMap::default() }
    }

    /// Turns to `op`, and returns its converted operands.
    pub(super) fn start(&mut self, op: Op<'c>) -> Vec<Value<'c>> {
        self.current = op;
        op.operands().into_iter().map(|operand| self.remapped_value(operand)).collect()
    }

    /// Whether the op is part of the program, and not erased or one of the rewriter's casts.
    pub(super) fn is_live(&self, op: Op<'c>) -> bool {
        !self.casts.contains_key(&op) && !self.is_erased(op)
    }

    pub(super) fn has_casts(&self) -> bool {
        !self.casts.is_empty()
    }

    /// Destroys the erased ops, and resolves the casts.
    pub(super) fn finish(mut self) -> Result<()> {
        let mut casts = std::mem::take(&mut self.casts);
        casts.retain(|&cast, _| !self.is_erased(cast));
        self.casts = casts;
        for &cast in self.casts.keys() {
            if let Some(origin) = self.origin(cast.operand(0), cast.result(0).ty()) {
                cast.result(0).replace_uses(origin);
            }
        }
        self.destroy_erased()?;
        while let Some((cast, towards)) = self.casts.pop() {
            self.materialize(cast, towards);
        }
        Ok(())
    }

    fn is_erased(&self, op: Op<'c>) -> bool {
        self.erased.contains(&op) || op.ancestors().any(|outer| self.erased.contains(&outer))
    }

    fn retype(&mut self, value: Value<'c>) {
        let (old, new) = (value.ty(), self.converter.convert_type(value.ty()));
        if old != new {
            let uses = value.uses();
            value.set_type(new);
            let cast = self.cast(value, old, Towards::Source);
            uses.into_iter().for_each(|(user, index)| user.set_operand(index, cast));
        }
    }

    /// `value` itself, or the value that it was cast from, whichever has this type.
    fn origin(&self, value: Value<'c>, ty: Type<'c>) -> Option<Value<'c>> {
        let input = |value: &Value<'c>| {
            value.definition().filter(|op| self.casts.contains_key(op)).map(|cast| cast.operand(0))
        };
        std::iter::successors(Some(value), input).find(|value| value.ty() == ty)
    }

    fn cast(&mut self, value: Value<'c>, ty: Type<'c>, towards: Towards) -> Value<'c> {
        self.origin(value, ty).unwrap_or_else(|| {
            let b = match (value.definition(), value.block()) {
                (Some(op), _) => Builder::after(op),
                (None, block) => Builder::at_start(block.expect("an argument has a block"), value.location()),
            };
            let cast = b.op(UNREALIZED_CAST).operands([value]).results([ty]).build();
            self.casts.insert(cast, towards);
            cast.result(0)
        })
    }

    /// Destroys the erased ops, and the casts that only they needed.
    fn destroy_erased(&mut self) -> Result<()> {
        let users = |op: Op<'c>| op.results().into_iter().flat_map(Value::uses).map(|(user, _)| user);
        let mut pending = Vec::from_iter(self.casts.keys().copied());
        while let Some(cast) = pending.pop() {
            if users(cast).all(|user| self.is_erased(user)) && self.erased.insert(cast) {
                pending.extend(cast.operand(0).definition().filter(|input| self.casts.contains_key(input)));
            }
        }
        self.casts.retain(|cast, _| !self.erased.contains(cast));

        let is_outermost = |op: &Op<'c>| op.parent().is_some_and(|parent| !self.is_erased(parent));
        let doomed = Vec::from_iter(self.erased.iter().copied().filter(is_outermost));
        let all = Vec::from_iter(doomed.iter().flat_map(|&op| std::iter::once(op).chain(op.descendants())));
        for &op in &all {
            if let Some(user) = users(op).find(|&user| !self.is_erased(user)) {
                let message =
                    format!("a pattern erased '{}', but '{}' still uses it", op.name(), user.name());
                return Err(Diagnostic::new(Kind::Lowering, message).at(op.location()).into());
            }
        }
        // Erased ops may use each other in any order.
        all.into_iter().for_each(|op| op.set_operands(&[]));
        doomed.into_iter().for_each(Op::erase);
        Ok(())
    }

    fn materialize(&self, cast: Op<'c>, towards: Towards) {
        let builders = match towards {
            Towards::Source => &self.converter.to_source,
            Towards::Target => &self.converter.to_target,
        };
        let (b, input, ty) = (Builder::before(cast), cast.operand(0), cast.result(0).ty());
        let built = builders.iter().rev().find_map(|build| build(&b, input, ty));
        if let Some(value) = built.filter(|&value| value != cast.result(0)) {
            cast.replace(&[value]);
        }
    }
}
