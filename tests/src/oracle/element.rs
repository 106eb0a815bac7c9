//! Element types, and the set of values that one element may have.

use std::fmt;

/// The values that the dialect allows in one place.
#[derive(Clone, Copy, Debug)]
pub enum Element {
    Integer(i128),
    /// An interval, in the order that puts -0 below +0. For NaN both ends are NaN.
    Float(f64, f64),
    /// The allowed answers are too scattered to state, as after a comparison of overlapping intervals.
    Unknown,
}

impl Element {
    pub fn point(value: f64) -> Self {
        Self::Float(value, value)
    }

    pub fn is_exact(self) -> bool {
        match self {
            Self::Integer(_) => true,
            Self::Float(low, high) => low.is_nan() || low.to_bits() == high.to_bits(),
            Self::Unknown => false,
        }
    }

    /// Whether the exact element `actual` is among these values. NaN's sign and payload are free.
    pub fn allows(self, actual: Self) -> bool {
        match (self, actual) {
            (Self::Unknown, _) => true,
            (Self::Integer(expected), Self::Integer(actual)) => expected == actual,
            (Self::Float(low, _), Self::Float(actual, _)) if low.is_nan() => actual.is_nan(),
            (Self::Float(low, high), Self::Float(actual, _)) => {
                low.total_cmp(&actual).is_le() && actual.total_cmp(&high).is_le()
            }
            _ => false,
        }
    }

    /// An exact element as memory holds it, padded with zeros or ones.
    pub fn bytes(self, dtype: Dtype) -> [u8; 16] {
        i128::to_le_bytes(match self {
            Self::Integer(value) => value,
            Self::Float(value, _) if dtype == Dtype::F32 => (value as f32).to_bits().into(),
            Self::Float(value, _) => value.to_bits().into(),
            Self::Unknown => unreachable!("inputs are exact"),
        })
    }

    /// The smallest set that holds both.
    pub fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Integer(one), Self::Integer(other)) if one == other => self,
            (Self::Float(one, _), Self::Float(other, _)) if one.is_nan() && other.is_nan() => self,
            (Self::Float(low, high), Self::Float(other_low, other_high))
                if !low.is_nan() && !other_low.is_nan() =>
            {
                Self::Float(minimum(low, other_low), maximum(high, other_high))
            }
            _ => Self::Unknown,
        }
    }
}

pub fn maximum(one: f64, other: f64) -> f64 {
    if one.is_nan() || other.is_nan() { f64::NAN } else { std::cmp::max_by(one, other, f64::total_cmp) }
}

pub fn minimum(one: f64, other: f64) -> f64 {
    -maximum(-one, -other)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dtype {
    F64,
    F32,
    Bool,
    Signed(u32),
    Unsigned(u32),
}

impl Dtype {
    pub const ALL: [Self; 11] = [
        Self::F64,
        Self::F32,
        Self::Bool,
        Self::Signed(8),
        Self::Signed(16),
        Self::Signed(32),
        Self::Signed(64),
        Self::Unsigned(8),
        Self::Unsigned(16),
        Self::Unsigned(32),
        Self::Unsigned(64),
    ];

    pub fn is_float(self) -> bool {
        matches!(self, Self::F64 | Self::F32)
    }

    /// The smallest and largest value of an integer type.
    pub fn range(self) -> (i128, i128) {
        match self {
            Self::Bool => (0, 1),
            Self::Signed(bits) => (-1 << (bits - 1), (1 << (bits - 1)) - 1),
            Self::Unsigned(bits) => (0, (1 << bits) - 1),
            Self::F64 | Self::F32 => unreachable!(),
        }
    }

    pub fn wrap(self, value: i128) -> Element {
        let (low, high) = self.range();
        Element::Integer((value.wrapping_sub(low) & (high - low)) + low)
    }

    /// An `f64` has more than twice an `f32`'s digits, so `+ - * /` and `sqrt` through it round as if once.
    pub fn round(self, value: f64) -> f64 {
        if self == Self::F32 { f64::from(value as f32) } else { value }
    }

    pub fn number(self, value: f64) -> Element {
        if self.is_float() { Element::point(self.round(value)) } else { self.wrap(value as i128) }
    }

    /// The gap between 1 and the next float.
    pub fn epsilon(self) -> f64 {
        if self == Self::F32 { f32::EPSILON.into() } else { f64::EPSILON }
    }

    /// The smallest positive float.
    pub fn tiny(self) -> f64 {
        if self == Self::F32 { f32::from_bits(1).into() } else { f64::from_bits(1) }
    }

    pub fn largest(self) -> f64 {
        if self == Self::F32 { f32::MAX.into() } else { f64::MAX }
    }
}

impl fmt::Display for Dtype {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::F64 => write!(out, "f64"),
            Self::F32 => write!(out, "f32"),
            Self::Bool => write!(out, "i1"),
            Self::Signed(bits) => write!(out, "i{bits}"),
            Self::Unsigned(bits) => write!(out, "ui{bits}"),
        }
    }
}
