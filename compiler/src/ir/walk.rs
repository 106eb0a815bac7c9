//! Finding one's way among ops.

use melior::ir::TypeLike;
use rustc_hash::FxHashMap;

use super::{AttributeExt, Block, Op, Type, Value};

/// Old values to the new ones that stand for them.
pub type Mapping<'c> = FxHashMap<Value<'c>, Value<'c>>;

impl<'c> Op<'c> {
    /// The part of the name before the first dot.
    pub fn dialect(self) -> &'c str {
        self.name().split('.').next().unwrap_or_default()
    }

    /// The blocks of all its regions.
    pub fn blocks(self) -> Vec<Block<'c>> {
        self.regions().into_iter().flat_map(|region| region.blocks()).collect()
    }

    /// The first block of its first region.
    pub fn body(self) -> Block<'c> {
        *self.blocks().first().expect("the op has a body")
    }

    /// Every op inside this one, at any depth, each before the ops inside it.
    pub fn descendants(self) -> Vec<Self> {
        let children = |op: Self| op.blocks().into_iter().flat_map(Block::ops).rev();
        let (mut found, mut pending) = (Vec::new(), Vec::from_iter(children(self)));
        while let Some(op) = pending.pop() {
            found.push(op);
            pending.extend(children(op));
        }
        found
    }

    /// The ops around this one, innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |op| op.parent())
    }

    pub fn result_types(self) -> Vec<Type<'c>> {
        self.results().into_iter().map(Value::ty).collect()
    }

    /// Its operands, in the groups that `operandSegmentSizes` gives.
    pub fn operand_groups(self) -> Vec<Vec<Value<'c>>> {
        let mut operands = self.operands().into_iter();
        let sizes = self.attribute("operandSegmentSizes").and_then(|sizes| sizes.integers());
        sizes.into_iter().flatten().map(|size| operands.by_ref().take(size as usize).collect()).collect()
    }

    pub fn has(self, attribute: &str) -> bool {
        self.attribute(attribute).is_some()
    }

    /// Makes every use of its results use `values`, and erases it.
    pub(crate) fn replace(self, values: &[Value<'c>]) {
        for (result, &value) in itertools::zip_eq(self.results(), values) {
            result.replace_uses(value);
        }
        self.erase();
    }
}

impl<'c> Block<'c> {
    /// The ops that it holds now.
    pub fn ops(self) -> Vec<Op<'c>> {
        std::iter::successors(self.first(), |op| op.next()).collect()
    }
}

impl<'c> Value<'c> {
    /// The op that defines this value, if it has that name.
    pub fn defined_by(self, name: &str) -> Option<Op<'c>> {
        self.definition().filter(|op| op.name() == name)
    }

    /// The op that defines this value, if that is a scalar constant or a null pointer.
    pub fn as_constant(self) -> Option<Op<'c>> {
        let is_constant = |op: &Op| matches!(op.name(), "arith.constant" | "llvm.mlir.zero");
        self.definition().filter(|op| is_constant(op) && !self.ty().is_shaped())
    }

    /// The value of a scalar integer or index `arith.constant`; `true` is 1.
    pub fn as_integer(self) -> Option<i64> {
        self.defined_by("arith.constant")?.attribute("value")?.integer()
    }

    /// The value of a scalar float `arith.constant`.
    pub fn as_float(self) -> Option<f64> {
        self.defined_by("arith.constant")?.attribute("value")?.float()
    }
}
