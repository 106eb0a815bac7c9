//! Questions about types, and types made from others.

use melior::ir::attribute::StridedLayoutAttribute;
use melior::ir::r#type::{FunctionType, IntegerType, MemRefType, RankedTensorType};
use melior::ir::{Type, TypeLike};

use super::{Context, bridge};

/// A `?` among sizes, strides or offsets.
pub const DYNAMIC: i64 = i64::MIN;

/// What the compiler asks of a type, beside melior's `TypeLike`.
pub trait TypeExt<'c>: Copy {
    /// The sizes of a ranked tensor, memref or vector; none for any other type.
    fn sizes(self) -> Vec<i64>;
    /// The element type of a shaped type, or else the type itself.
    fn element(self) -> Type<'c>;
    /// The same kind, shape and layout of type, with another element type.
    fn with_element(self, element: Type<'c>) -> Type<'c>;
    /// The strides and offset of a ranked memref whose layout has them.
    fn strides(self) -> Option<(Vec<i64>, i64)>;
    /// The width of a float, integer or index element.
    fn bits(self) -> u32;
    /// The bytes that a float, integer or index element takes in memory.
    fn bytes(self) -> i64;
    /// Whether the element type is a float.
    fn holds_floats(self) -> bool;
    /// A tensor of this element type.
    fn tensor(self, sizes: &[i64]) -> Type<'c>;
    /// A one-dimensional vector of this element type.
    fn vector_of(self, lanes: i64) -> Type<'c>;
    /// A row-major memref of this element type.
    fn memref(self, sizes: &[i64]) -> Type<'c>;
    /// A memref of this element type with any strides and offset.
    fn strided_memref(self, sizes: &[i64]) -> Type<'c>;
    /// A memref of this element type with any rank.
    fn unranked_memref(self) -> Type<'c>;
    /// A row-major memref with this memref's element type and memory space.
    fn with_default_layout(self, sizes: &[i64]) -> Type<'c>;
    /// The same kind and shape of type, with signless integers of this width.
    fn with_integers(self, bits: u32) -> Type<'c>;
    /// The type of each part of a complex number.
    fn complex_part(self) -> Option<Type<'c>>;
    /// Whether this is a vector whose length depends on the CPU.
    fn is_scalable(self) -> bool;
    /// Whether this is a memref outside the default memory space.
    fn has_memory_space(self) -> bool;
    /// The arguments and results of a function type.
    fn function_parts(self) -> Option<(Vec<Type<'c>>, Vec<Type<'c>>)>;
    /// Whether the element type is an unsigned integer.
    fn is_unsigned(self) -> bool;
    /// The context that owns it.
    fn owner(self) -> &'c Context;
}

impl<'c> TypeExt<'c> for Type<'c> {
    fn sizes(self) -> Vec<i64> {
        bridge::shaped(self).and_then(|(sizes, _)| sizes).unwrap_or_default()
    }

    fn element(self) -> Type<'c> {
        bridge::shaped(self).map_or(self, |(_, element)| element)
    }

    fn with_element(self, element: Type<'c>) -> Type<'c> {
        match bridge::shaped(self) {
            None => element,
            Some((None, _)) => {
                let kind = if self.is_tensor() { "tensor" } else { "memref" };
                Type::parse(bridge::context_of_type(self), &format!("{kind}<*x{element}>"))
                    .expect("a valid type")
            }
            Some((Some(sizes), _)) if self.is_tensor() => element.tensor(&sizes),
            Some((Some(sizes), _)) => match MemRefType::try_from(self) {
                Ok(memref) => {
                    MemRefType::new(element, &sizes, Some(memref.layout()), memref.memory_space()).into()
                }
                Err(_) => Type::vector(&unsigned(&sizes), element),
            },
        }
    }

    fn strides(self) -> Option<(Vec<i64>, i64)> {
        bridge::strides(self)
    }

    fn bits(self) -> u32 {
        let element = self.element();
        match IntegerType::try_from(element) {
            Ok(integer) => integer.width(),
            Err(_) if element.is_float() => element.float_width(),
            Err(_) => 64,
        }
    }

    fn bytes(self) -> i64 {
        self.bits().div_ceil(8).next_power_of_two().into()
    }

    fn holds_floats(self) -> bool {
        self.element().is_float()
    }

    fn tensor(self, sizes: &[i64]) -> Type<'c> {
        RankedTensorType::new(&unsigned(sizes), self, None).into()
    }

    fn vector_of(self, lanes: i64) -> Type<'c> {
        Type::vector(&[lanes as u64], self)
    }

    fn memref(self, sizes: &[i64]) -> Type<'c> {
        MemRefType::new(self, sizes, None, None).into()
    }

    fn strided_memref(self, sizes: &[i64]) -> Type<'c> {
        let layout =
            StridedLayoutAttribute::new(bridge::context_of_type(self), DYNAMIC, &vec![DYNAMIC; sizes.len()]);
        MemRefType::new(self, sizes, Some(layout.into()), None).into()
    }

    fn unranked_memref(self) -> Type<'c> {
        bridge::unranked_memref(self)
    }

    fn with_default_layout(self, sizes: &[i64]) -> Type<'c> {
        let space = MemRefType::try_from(self).ok().and_then(|memref| memref.memory_space());
        MemRefType::new(self.element(), sizes, None, space).into()
    }

    fn complex_part(self) -> Option<Type<'c>> {
        bridge::complex_part(self)
    }

    fn is_scalable(self) -> bool {
        bridge::is_scalable(self)
    }

    fn has_memory_space(self) -> bool {
        bridge::has_memory_space(self)
    }

    fn function_parts(self) -> Option<(Vec<Type<'c>>, Vec<Type<'c>>)> {
        let ty = self.is_function().then(|| FunctionType::try_from(self).ok())??;
        let inputs = (0..ty.input_count()).flat_map(|index| ty.input(index));
        Some((inputs.collect(), (0..ty.result_count()).flat_map(|index| ty.result(index)).collect()))
    }

    fn with_integers(self, bits: u32) -> Type<'c> {
        self.with_element(IntegerType::new(bridge::context_of_type(self), bits).into())
    }

    fn is_unsigned(self) -> bool {
        IntegerType::try_from(self.element()).is_ok_and(|integer| integer.is_unsigned())
    }

    fn owner(self) -> &'c Context {
        bridge::context_of_type(self)
    }
}

fn unsigned(sizes: &[i64]) -> Vec<u64> {
    sizes.iter().map(|&size| size as u64).collect()
}

/// Whether it is a memref, with a rank or without.
pub fn is_memref(ty: Type) -> bool {
    ty.is_mem_ref() || ty.is_unranked_mem_ref()
}
