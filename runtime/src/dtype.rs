//! Element types, and which casts between them lose nothing.

use std::fmt;

/// The type of a scalar, or of an array's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum DType {
    F64,
    F32,
    F16,
    BF16,
    /// One byte, 0 or 1.
    I1,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    /// MLIR's `index`, which hosts see as [`DType::I64`].
    Index,
    ComplexF32,
    ComplexF64,
}

/// The families of [`DType`], as in NumPy's `dtype.kind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Class {
    Bool,
    Signed,
    Unsigned,
    Float,
    Complex,
}

/// Each type with its name in MLIR, its family and its size, in the order of the enum.
const TABLE: [(DType, &str, Class, usize); 16] = [
    (DType::F64, "f64", Class::Float, 8),
    (DType::F32, "f32", Class::Float, 4),
    (DType::F16, "f16", Class::Float, 2),
    (DType::BF16, "bf16", Class::Float, 2),
    (DType::I1, "i1", Class::Bool, 1),
    (DType::I8, "i8", Class::Signed, 1),
    (DType::I16, "i16", Class::Signed, 2),
    (DType::I32, "i32", Class::Signed, 4),
    (DType::I64, "i64", Class::Signed, 8),
    (DType::U8, "ui8", Class::Unsigned, 1),
    (DType::U16, "ui16", Class::Unsigned, 2),
    (DType::U32, "ui32", Class::Unsigned, 4),
    (DType::U64, "ui64", Class::Unsigned, 8),
    (DType::Index, "index", Class::Signed, 8),
    (DType::ComplexF32, "complex<f32>", Class::Complex, 8),
    (DType::ComplexF64, "complex<f64>", Class::Complex, 16),
];

impl DType {
    /// Every type.
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.0)
    }

    /// The type that MLIR spells so. `si32` is `i32`.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = if name.starts_with("si") { &name[1..] } else { name };
        Self::all().find(|dtype| dtype.name() == name)
    }

    /// The type of NumPy's with this family and size in bytes.
    pub fn from_class(class: Class, size: usize) -> Option<Self> {
        Self::all().find(|dtype| dtype.class() == class && dtype.size() == size)
    }

    /// The spelling in MLIR.
    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    /// The family.
    #[inline]
    pub fn class(self) -> Class {
        TABLE[self as usize].2
    }

    /// The bytes of one element.
    #[inline]
    pub fn size(self) -> usize {
        TABLE[self as usize].3
    }

    /// The bytes of one real number: half of a complex element, and all of any other.
    #[inline]
    pub fn part_size(self) -> usize {
        if self.class() == Class::Complex { self.size() / 2 } else { self.size() }
    }

    /// The type that a host holds such elements in.
    #[inline]
    pub fn storage(self) -> Self {
        if self == Self::Index { Self::I64 } else { self }
    }

    /// Whether NumPy calls the cast to `target` safe.
    pub fn casts_safely_to(self, target: Self) -> bool {
        use Class::{Bool, Complex, Float, Signed, Unsigned};
        let (from, to) = (self.part_size(), target.part_size());
        match (self.class(), target.class()) {
            _ if self.storage() == target.storage() => true,
            (Bool, _) => true,
            (Signed | Unsigned, Signed) | (Unsigned, Unsigned) | (Float, Float) => from < to,
            (Signed | Unsigned, Float | Complex) => from < to || to == 8,
            (Float | Complex, Complex) => from <= to,
            _ => false,
        }
    }
}

impl fmt::Display for DType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
