//! One element of any type, and its bits in memory.
#![allow(unsafe_code)]

use half::{bf16, f16};

use crate::{Class, DType, Error, ErrorKind, Result};

/// A number with no element type of its own. It holds any element exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// An integer, or an `i1` as 0 or 1.
    Integer(i128),
    /// A real number.
    Float(f64),
    /// The real and imaginary parts.
    Complex(f64, f64),
}

impl Number {
    /// The element of type `dtype` whose bytes are the low end of `bits`.
    #[inline]
    pub fn from_bits(dtype: DType, bits: u128) -> Self {
        let unused = 128 - 8 * dtype.size();
        let single = |bits: u128| f64::from(f32::from_bits(bits as u32));
        match dtype {
            DType::F64 => Self::Float(f64::from_bits(bits as u64)),
            DType::F32 => Self::Float(single(bits)),
            DType::F16 => Self::Float(f16::from_bits(bits as u16).into()),
            DType::BF16 => Self::Float(bf16::from_bits(bits as u16).into()),
            DType::ComplexF32 => Self::Complex(single(bits), single(bits >> 32)),
            DType::ComplexF64 => {
                Self::Complex(f64::from_bits(bits as u64), f64::from_bits((bits >> 64) as u64))
            }
            DType::I1 => Self::Integer((bits as u8 != 0).into()),
            _ if dtype.class() == Class::Signed => Self::Integer((bits << unused) as i128 >> unused),
            _ => Self::Integer((bits << unused >> unused) as i128),
        }
    }

    /// The bytes of this number as a `dtype`, at the low end.
    ///
    /// Floats round. An integer type takes only integers in its range, and a real type no complex number.
    #[inline]
    pub fn to_bits(self, dtype: DType) -> Result<u128> {
        let double = |value: f64| u128::from(value.to_bits());
        let single = |value: f32| u128::from(value.to_bits());
        let (real, imaginary) = self.parts();
        Ok(match (self, dtype) {
            (_, DType::ComplexF64) => double(real) | double(imaginary) << 64,
            // Going through `f64` would round twice.
            (Self::Integer(value), DType::F32 | DType::ComplexF32) => single(value as f32),
            (_, DType::ComplexF32) => single(real as f32) | single(imaginary as f32) << 32,
            (Self::Complex(..), _) => return Err(self.misfit(dtype)),
            (_, DType::F64) => double(real),
            (_, DType::F32) => single(real as f32),
            (_, DType::F16) => f16::from_f64(real).to_bits().into(),
            (_, DType::BF16) => bf16::from_f64(real).to_bits().into(),
            (Self::Integer(value), _) if Self::from_bits(dtype, value as u128) == self => value as u128,
            _ => return Err(self.misfit(dtype)),
        })
    }

    /// The real and imaginary parts, rounded to `f64`.
    #[inline]
    pub fn parts(self) -> (f64, f64) {
        match self {
            // The processor converts 64 bits itself, and 128 only through a call.
            Self::Integer(value) => {
                (i64::try_from(value).map_or_else(|_| value as f64, |value| value as f64), 0.0)
            }
            Self::Float(value) => (value, 0.0),
            Self::Complex(real, imaginary) => (real, imaginary),
        }
    }

    #[cold]
    fn misfit(self, dtype: DType) -> Error {
        match self {
            Self::Integer(value) => {
                Error::new(ErrorKind::Argument, format!("{value} is out of range for {dtype}"))
            }
            Self::Float(value) => {
                Error::new(ErrorKind::Type, format!("expected {dtype}, got the float {value:?}"))
            }
            Self::Complex(..) => {
                Error::new(ErrorKind::Type, format!("expected {dtype}, got a complex number"))
            }
        }
    }
}

/// A Rust type that is laid out as the elements of a [`DType`].
///
/// # Safety
/// The type has the size of `DTYPE` and at most 16 bytes' alignment, and holds every value of it.
pub unsafe trait Element: Copy + Into<Number> + Send + Sync + 'static {
    /// The element type.
    const DTYPE: DType;
}

macro_rules! elements {
    ($($rust:ty: $dtype:ident $variant:ident),*) => {$(
        // SAFETY: each is the Rust type that the dtype names.
        unsafe impl Element for $rust {
            const DTYPE: DType = DType::$dtype;
        }

        impl From<$rust> for Number {
            #[inline]
            fn from(value: $rust) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

elements!(
    f64: F64 Float, f32: F32 Float, f16: F16 Float, bf16: BF16 Float, bool: I1 Integer,
    i8: I8 Integer, i16: I16 Integer, i32: I32 Integer, i64: I64 Integer,
    u8: U8 Integer, u16: U16 Integer, u32: U32 Integer, u64: U64 Integer
);
