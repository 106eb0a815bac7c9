//! The builder: where new ops go, and the way to make any op.

use melior::ir::attribute::FlatSymbolRefAttribute;
use melior::ir::r#type::IntegerType;

use super::{Attr, Attribute, Block, Context, Location, Mapping, Op, Type, Value, context_of};

/// An insertion point and a location. Ops come out in the order in which they are built.
#[derive(Clone, Copy)]
pub struct Builder<'c> {
    block: Block<'c>,
    before: Option<Op<'c>>,
    pub location: Location<'c>,
}

/// An op being described; see [`Builder::op`].
#[must_use]
pub struct NewOp<'c> {
    builder: Builder<'c>,
    pub(super) name: String,
    pub(super) operands: Vec<Value<'c>>,
    pub(super) results: Vec<Type<'c>>,
    pub(super) attributes: Vec<(&'c str, Attribute<'c>)>,
    pub(super) successors: Vec<Block<'c>>,
    pub(super) regions: usize,
}

impl<'c> Builder<'c> {
    /// Builds just before `op`, with its location.
    pub fn before(op: Op<'c>) -> Self {
        Self { block: op.block().expect("the op is in a block"), before: Some(op), location: op.location() }
    }

    /// Builds just after `op`, with its location.
    pub fn after(op: Op<'c>) -> Self {
        Self { before: op.next(), ..Self::before(op) }
    }

    pub fn at_start(block: Block<'c>, location: Location<'c>) -> Self {
        Self { block, before: block.first(), location }
    }

    pub fn at_end(block: Block<'c>, location: Location<'c>) -> Self {
        Self { block, before: None, location }
    }

    /// The same insertion point with another location.
    pub fn at(&self, location: Location<'c>) -> Self {
        Self { location, ..*self }
    }

    pub fn block(&self) -> Block<'c> {
        self.block
    }

    pub fn context(&self) -> &'c Context {
        context_of(self.location)
    }

    /// The nearest op around the insertion point that has this name.
    pub fn enclosing(&self, name: &str) -> Option<Op<'c>> {
        std::iter::successors(self.block.parent(), |op| op.parent()).find(|op| op.name() == name)
    }

    /// Starts any op: `b.op("arith.addf").operands([x, y]).value(x.ty())`.
    pub fn op(&self, name: &str) -> NewOp<'c> {
        NewOp {
            builder: *self,
            name: name.to_owned(),
            operands: Vec::new(),
            results: Vec::new(),
            attributes: Vec::new(),
            successors: Vec::new(),
            regions: 0,
        }
    }

    /// Moves an op here.
    pub fn insert(&self, op: Op<'c>) {
        op.place(self.block, self.before);
    }

    /// Copies an op here, with all that is inside it. The copy uses what `mapping` puts in place of the
    /// values that the op used, and `mapping` learns its results.
    pub fn copy(&self, op: Op<'c>, mapping: &mut Mapping<'c>) -> Op<'c> {
        let copy = op.duplicate();
        self.insert(copy);
        for user in std::iter::once(copy).chain(copy.descendants()) {
            for (index, operand) in user.operands().iter().enumerate() {
                if let Some(&value) = mapping.get(operand) {
                    user.set_operand(index, value);
                }
            }
        }
        mapping.extend(op.results().into_iter().zip(copy.results()));
        copy
    }

    /// A builder for a new block at the end of one of `op`'s regions.
    pub fn inside(&self, op: Op<'c>, region: usize, arguments: &[Type<'c>]) -> Self {
        Self::at_end(op.regions()[region].add_block(arguments, self.location), self.location)
    }

    pub fn int_type(&self, bits: u32) -> Type<'c> {
        IntegerType::new(self.context(), bits).into()
    }

    pub fn index_type(&self) -> Type<'c> {
        Type::index(self.context())
    }

    pub fn pointer_type(&self) -> Type<'c> {
        self.context().get_or_load_dialect("llvm");
        melior::dialect::llvm::r#type::pointer(self.context(), 0)
    }

    /// A reference to a symbol.
    pub fn symbol(&self, name: &str) -> Attribute<'c> {
        FlatSymbolRefAttribute::new(self.context(), name).into()
    }

    /// A dialect's attribute that the C API cannot build, such as `#vector.kind<add>`.
    pub fn parse_attribute(&self, text: &str) -> Attribute<'c> {
        Attribute::parse(self.context(), text).unwrap_or_else(|| panic!("`{text}` is not an attribute"))
    }
}

impl<'c> NewOp<'c> {
    pub fn operands(mut self, values: impl IntoIterator<Item = Value<'c>>) -> Self {
        self.operands.extend(values);
        self
    }

    /// Operands in groups, with the `operandSegmentSizes` that tells them apart.
    pub fn groups(self, groups: &[&[Value<'c>]]) -> Self {
        let sizes: Vec<_> = groups.iter().map(|group| group.len() as i32).collect();
        self.operands(groups.concat()).attr("operandSegmentSizes", &sizes[..])
    }

    pub fn results(mut self, types: impl IntoIterator<Item = Type<'c>>) -> Self {
        self.results.extend(types);
        self
    }

    pub fn attr(mut self, name: &'c str, value: impl Attr<'c>) -> Self {
        self.attributes.push((name, value.attribute(self.builder.context())));
        self
    }

    pub fn attrs(mut self, attributes: impl IntoIterator<Item = (&'c str, Attribute<'c>)>) -> Self {
        self.attributes.extend(attributes);
        self
    }

    pub fn successors(mut self, blocks: impl IntoIterator<Item = Block<'c>>) -> Self {
        self.successors.extend(blocks);
        self
    }

    /// Gives it this many empty regions; [`Builder::inside`] fills them.
    pub fn regions(self, regions: usize) -> Self {
        Self { regions, ..self }
    }

    pub fn build(self) -> Op<'c> {
        let op = Op::create(&self, self.builder.location);
        self.builder.insert(op);
        op
    }

    /// Builds it with one result of this type, and returns that.
    pub fn value(self, ty: Type<'c>) -> Value<'c> {
        self.results([ty]).build().result(0)
    }
}
