//! A parsed `.mg` program.

use mgcc_dialect::shape::Shape;

use super::lexer::{Span, Token};
use super::number::Number;

/// Where a syntax error was reported, the part that it spoiled is `None`, and its names are still defined.
pub(super) enum Statement<'s> {
    Let { names: Vec<Token<'s>>, value: Option<Expression<'s>> },
    Print { span: Span, value: Expression<'s> },
    Def { name: Token<'s>, definition: Option<Definition<'s>> },
}

pub(super) struct Definition<'s> {
    pub parameters: Vec<Parameter<'s>>,
    pub statements: Vec<Statement<'s>>,
    pub result: Option<Expression<'s>>,
}

pub(super) struct Parameter<'s> {
    pub name: Token<'s>,
    /// `None` for a scalar.
    pub shape: Option<Shape>,
    pub element: &'s str,
}

/// Nodes in postfix order, so that nothing recurses on an expression of any length.
pub(super) type Expression<'s> = Vec<(Node<'s>, Span)>;

/// Takes its operands from the values of the nodes before it, and leaves one value.
pub(super) enum Node<'s> {
    Number(Number),
    Name(&'s str),
    /// An operator, as the name of its `mg` op.
    Operator(&'static str),
    Call {
        name: Token<'s>,
        arguments: usize,
        names_axis: bool,
    },
    Tuple(usize),
    List(List),
    Index(Vec<Subscript>),
}

/// A nested list.
#[derive(Default)]
pub(super) struct List {
    pub shape: Shape,
    pub elements: Vec<f64>,
    /// The elements that are more than a plain number. They are its operands.
    pub computed: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum Subscript {
    Point,
    /// Which of start, stop and step are written.
    Range([bool; 3]),
}

impl Node<'_> {
    pub fn operand_count(&self) -> usize {
        let bounds = |subscript: &Subscript| match subscript {
            Subscript::Point => 1,
            Subscript::Range(written) => written.iter().filter(|&&written| written).count(),
        };
        match self {
            Self::Number(_) | Self::Name(_) => 0,
            Self::Operator(op) => super::op_info(op).operands.len(),
            Self::Call { arguments: count, .. } | Self::Tuple(count) => *count,
            Self::List(list) => list.computed.len(),
            Self::Index(subscripts) => 1 + subscripts.iter().map(bounds).sum::<usize>(),
        }
    }
}
