//! Attributes from Rust values, and back.

use melior::Context;
use melior::ir::attribute::{
    ArrayAttribute, AttributeLike, BoolAttribute, DenseI32ArrayAttribute, DenseI64ArrayAttribute,
    FloatAttribute, IntegerAttribute, StringAttribute, TypeAttribute,
};
use melior::ir::r#type::IntegerType;
use melior::ir::{AffineMap, Attribute, Type};

use super::{TypeExt, bridge};

/// A Rust value that stands for an attribute.
pub trait Attr<'c> {
    fn attribute(self, context: &'c Context) -> Attribute<'c>;
}

macro_rules! attrs {
    ($($ty:ty => |$value:pat_param, $context:pat_param| $make:expr;)*) => {$(
        impl<'c> Attr<'c> for $ty {
            fn attribute(self, $context: &'c Context) -> Attribute<'c> {
                let $value = self;
                $make.into()
            }
        }
    )*};
}

attrs! {
    Attribute<'c> => |attribute, _| attribute;
    () => |(), context| Attribute::unit(context);
    bool => |value, context| BoolAttribute::new(context, value);
    i32 => |value, context| IntegerAttribute::new(IntegerType::new(context, 32).into(), value.into());
    i64 => |value, context| IntegerAttribute::new(IntegerType::new(context, 64).into(), value);
    &str => |text, context| StringAttribute::new(context, text);
    &[i32] => |values, context| DenseI32ArrayAttribute::new(context, values);
    &[i64] => |values, context| DenseI64ArrayAttribute::new(context, values);
    Vec<Attribute<'c>> => |elements, context| ArrayAttribute::new(context, &elements);
    Type<'c> => |ty, _| TypeAttribute::new(ty);
    AffineMap<'c> => |map, _| bridge::affine_map_attribute(map);
}

/// The Rust value in an attribute, if it is of that kind.
pub trait AttributeExt<'c>: Copy {
    /// An integer, sign-extended unless it is unsigned; `true` is 1.
    fn integer(self) -> Option<i64>;
    fn float(self) -> Option<f64>;
    /// A string, or the name in a symbol reference.
    fn text(self) -> Option<&'c str>;
    /// A dense array of `i32` or `i64`.
    fn integers(self) -> Option<Vec<i64>>;
    fn elements(self) -> Option<Vec<Attribute<'c>>>;
    fn as_type(self) -> Option<Type<'c>>;
    fn affine_map(self) -> Option<AffineMap<'c>>;
    /// The one number that fills a dense literal.
    fn splat(self) -> Option<Attribute<'c>>;
    /// A dense literal's bytes, as elements of another type of that width.
    fn with_element(self, element: Type<'c>) -> Option<Attribute<'c>>;
}

impl<'c> AttributeExt<'c> for Attribute<'c> {
    fn integer(self) -> Option<i64> {
        let (integer, ty) = (IntegerAttribute::try_from(self).ok()?, self.r#type());
        let unsigned = ty.bits() == 1 || IntegerType::try_from(ty).is_ok_and(|ty| ty.is_unsigned());
        (ty.bits() <= 64)
            .then(|| if unsigned { integer.unsigned_value() as i64 } else { integer.signed_value() })
    }

    fn float(self) -> Option<f64> {
        Some(FloatAttribute::try_from(self).ok()?.value())
    }

    fn text(self) -> Option<&'c str> {
        bridge::attribute_text(self)
    }

    fn integers(self) -> Option<Vec<i64>> {
        if let Ok(array) = DenseI64ArrayAttribute::try_from(self) {
            return (0..array.len()).map(|index| array.element(index).ok()).collect();
        }
        let array = DenseI32ArrayAttribute::try_from(self).ok()?;
        (0..array.len()).map(|index| array.element(index).ok().map(i64::from)).collect()
    }

    fn elements(self) -> Option<Vec<Attribute<'c>>> {
        bridge::array_elements(self)
    }

    fn as_type(self) -> Option<Type<'c>> {
        Some(TypeAttribute::try_from(self).ok()?.value())
    }

    fn splat(self) -> Option<Attribute<'c>> {
        bridge::splat(self)
    }

    fn affine_map(self) -> Option<AffineMap<'c>> {
        bridge::affine_map(self)
    }

    fn with_element(self, element: Type<'c>) -> Option<Attribute<'c>> {
        bridge::with_element(self, element)
    }
}
