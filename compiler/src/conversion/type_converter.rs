//! How types map, and how a value gets from one side of the map to the other.

use melior::ir::r#type::FunctionType;

use crate::ir::{AttributeExt, Builder, Op, Type, TypeExt, Value};

/// Maps each type to one type. A type that no conversion takes stays as it is, and is *legal*.
#[derive(Default)]
pub struct TypeConverter<'a> {
    conversions: Vec<Conversion<'a>>,
    pub(super) to_source: Vec<Materialization<'a>>,
    pub(super) to_target: Vec<Materialization<'a>>,
}

type Conversion<'a> = Box<dyn for<'c> Fn(Type<'c>) -> Option<Type<'c>> + 'a>;
type Materialization<'a> = Box<dyn for<'c> Fn(&Builder<'c>, Value<'c>, Type<'c>) -> Option<Value<'c>> + 'a>;

impl<'a> TypeConverter<'a> {
    /// A converter that changes no type.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a conversion, which is tried before the earlier ones, and gives `None` to leave a type to them.
    pub fn add_conversion(
        &mut self,
        convert: impl for<'c> Fn(Type<'c>) -> Option<Type<'c>> + 'a,
    ) -> &mut Self {
        self.conversions.push(Box::new(convert));
        self
    }

    /// Adds a way to turn a converted value back into the given type, for an op that was not converted.
    /// Where none gives a value, a `builtin.unrealized_conversion_cast` is left.
    pub fn add_source_materialization(
        &mut self,
        build: impl for<'c> Fn(&Builder<'c>, Value<'c>, Type<'c>) -> Option<Value<'c>> + 'a,
    ) -> &mut Self {
        self.to_source.push(Box::new(build));
        self
    }

    /// Adds a way to turn an unconverted value into the given type, for an op that was converted.
    /// Where none gives a value, a `builtin.unrealized_conversion_cast` is left.
    pub fn add_target_materialization(
        &mut self,
        build: impl for<'c> Fn(&Builder<'c>, Value<'c>, Type<'c>) -> Option<Value<'c>> + 'a,
    ) -> &mut Self {
        self.to_target.push(Box::new(build));
        self
    }

    /// The type that stands for `ty`. A function type that no conversion takes has its signature converted.
    pub fn convert_type<'c>(&self, ty: Type<'c>) -> Type<'c> {
        let converted = self.conversions.iter().rev().find_map(|convert| convert(ty));
        converted.or_else(|| self.convert_signature(ty)).unwrap_or(ty)
    }

    /// Converts the arguments and results of a function type; `None` for any other type.
    pub fn convert_signature<'c>(&self, ty: Type<'c>) -> Option<Type<'c>> {
        let (inputs, results) = ty.function_parts()?;
        let convert = |types: Vec<_>| Vec::from_iter(types.into_iter().map(|ty| self.convert_type(ty)));
        Some(FunctionType::new(ty.owner(), &convert(inputs), &convert(results)).into())
    }

    /// Whether the type stays as it is.
    pub fn is_legal(&self, ty: Type) -> bool {
        self.convert_type(ty) == ty
    }

    /// Whether the op's operands, results, block arguments and type attributes (a function's signature
    /// is one) all have legal types.
    pub fn is_op_legal(&self, op: Op) -> bool {
        let arguments = op.blocks().into_iter().flat_map(|block| block.arguments());
        let values = op.operands().into_iter().chain(op.results()).chain(arguments);
        // Reading every attribute of every op is slow, and only a symbol declares types that no value has.
        let attributes = if op.has("sym_name") { op.attributes() } else { Vec::new() };
        let declared = attributes.into_iter().filter_map(|(_, attribute)| attribute.as_type());
        values.map(Value::ty).chain(declared).all(|ty| self.is_legal(ty))
    }
}
