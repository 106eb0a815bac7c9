//! What `ops.td` says about each op, as Rust data.

use std::fmt;

use melior::ir::{Type, TypeLike, r#type::IntegerType};

/// Every op of the dialect.
pub static OPS: &[OpInfo] = include!(concat!(env!("OUT_DIR"), "/ops.rs"));

/// The op with this full name, such as `mg.add`.
pub fn lookup(name: &str) -> Option<&'static OpInfo> {
    name.starts_with("mg.").then(|| OPS.iter().find(|op| op.name == name))?
}

/// One op's declaration.
#[derive(Debug)]
pub struct OpInfo {
    pub name: &'static str,
    pub summary: &'static str,
    pub description: &'static str,
    pub rule: Rule,
    pub operands: &'static [Operand],
    pub attributes: &'static [AttributeInfo],
    /// The custom syntax after the op's name.
    pub format: &'static [Piece],
}

/// How an op's result type follows from its operands and attributes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    /// The operands broadcast, and share their element type with the result.
    Elementwise,
    /// As `Elementwise`, but the result's elements may also be `i1`.
    Compare,
    Select,
    Cast,
    Scalar,
    Constant,
    Broadcast,
    Transpose,
    Permute,
    Reshape,
    Slice,
    Reduce,
    Matmul,
    Print,
}

/// An operand, which is always a ranked tensor.
#[derive(Debug)]
pub struct Operand {
    pub name: &'static str,
    pub elements: Elements,
}

/// A set of element types.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Elements {
    Floats,
    /// Floats and integers, but not `i1`.
    Numbers,
    Booleans,
    Any,
}

impl Elements {
    pub fn contains(self, element: Type<'_>) -> bool {
        if element.is_f32() || element.is_f64() {
            return self != Self::Booleans;
        }
        match IntegerType::try_from(element) {
            Ok(integer) if integer.width() == 1 => {
                integer.is_signless() && matches!(self, Self::Booleans | Self::Any)
            }
            Ok(integer) if matches!(integer.width(), 8 | 16 | 32 | 64) => {
                !integer.is_signed() && matches!(self, Self::Numbers | Self::Any)
            }
            _ => false,
        }
    }
}

impl fmt::Display for Elements {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Floats => "f32 or f64",
            Self::Numbers => "f32, f64, i8 to i64 or ui8 to ui64",
            Self::Booleans => "i1",
            Self::Any => "f32, f64, i1, i8 to i64 or ui8 to ui64",
        })
    }
}

#[derive(Debug)]
pub struct AttributeInfo {
    pub name: &'static str,
    pub kind: AttributeKind,
    /// The strings that a [`AttributeKind::Choice`] may be.
    pub choices: &'static [&'static str],
    pub optional: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AttributeKind {
    Choice,
    Dense,
    Flag,
    Integer,
    Integers,
    /// A float or an integer.
    Number,
}

impl AttributeInfo {
    /// The attribute as it is written, with placeholders.
    pub fn usage(&self) -> String {
        let value = match self.kind {
            AttributeKind::Choice => &format!("\"{}\"", self.choices.join("\" | \"")),
            AttributeKind::Dense => "dense<...>",
            AttributeKind::Flag => "true | false",
            AttributeKind::Integer => "N : i64",
            AttributeKind::Integers => "array<i64: ...>",
            AttributeKind::Number => "X : f64",
        };
        format!("{} = {value}", self.name)
    }
}

/// One element of an op's `assemblyFormat`. Operands and their types come in the order of declaration.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Piece {
    Literal(&'static str),
    Operand,
    OperandType,
    ResultType,
    /// The value of this attribute without its type, which is the result's.
    Attribute(&'static str),
    Dictionary,
}
