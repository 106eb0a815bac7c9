//! The ops that a reduction may apply in any order.

use crate::ir::{Builder, Type, TypeExt, Value};

#[derive(Clone, Copy)]
pub struct Combiner {
    pub name: &'static str,
    identity: Identity,
}

#[derive(Clone, Copy)]
enum Identity {
    Float(f64),
    Integer(i64),
    LeastSigned,
    GreatestSigned,
}

const COMBINERS: [(&str, Identity); 15] = [
    ("arith.addf", Identity::Float(-0.0)),
    ("arith.mulf", Identity::Float(1.0)),
    ("arith.maximumf", Identity::Float(f64::NEG_INFINITY)),
    ("arith.minimumf", Identity::Float(f64::INFINITY)),
    ("arith.maxnumf", Identity::Float(f64::NAN)),
    ("arith.minnumf", Identity::Float(f64::NAN)),
    ("arith.addi", Identity::Integer(0)),
    ("arith.muli", Identity::Integer(1)),
    ("arith.andi", Identity::Integer(-1)),
    ("arith.ori", Identity::Integer(0)),
    ("arith.xori", Identity::Integer(0)),
    ("arith.maxui", Identity::Integer(0)),
    ("arith.minui", Identity::Integer(-1)),
    ("arith.maxsi", Identity::LeastSigned),
    ("arith.minsi", Identity::GreatestSigned),
];

impl Combiner {
    pub fn named(name: &str) -> Option<Self> {
        COMBINERS.into_iter().find(|row| row.0 == name).map(|(name, identity)| Self { name, identity })
    }

    /// The scalar or vector that changes nothing that it is combined with.
    pub fn identity<'c>(self, b: &Builder<'c>, ty: Type<'c>) -> Value<'c> {
        let least = i64::MIN >> (64 - ty.bits());
        match self.identity {
            Identity::Float(value) => b.float(ty, value),
            Identity::Integer(value) => b.integer(ty, value),
            Identity::LeastSigned => b.integer(ty, least),
            Identity::GreatestSigned => b.integer(ty, !least),
        }
    }

    /// Whether it is plain that combining a value with itself gives that value.
    pub fn is_idempotent_on(self, value: Value) -> bool {
        let number = value.as_float().or(value.as_integer().map(|number| number as f64));
        match self.name {
            "arith.addf" | "arith.addi" | "arith.xori" => number == Some(0.0),
            "arith.mulf" | "arith.muli" => number == Some(1.0),
            _ => true,
        }
    }

    /// Whether its result depends on the order.
    pub fn rounds(self) -> bool {
        matches!(self.name, "arith.addf" | "arith.mulf")
    }

    pub fn is_float_sum(self) -> bool {
        self.name == "arith.addf"
    }
}
