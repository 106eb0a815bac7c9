//! Parses expressions, with Python's precedence, into postfix order.

use mgcc_dialect::shape::{self, Shape};
use mgcc_runtime::limits::MAX_NESTING;

use super::Outcome;
use super::lexer::TokenKind;
use super::number::Number;
use super::parser::Parser;
use super::tree::{Expression, List, Node, Subscript};
use crate::front::too_deep;

/// How tightly comparisons and the unary operators bind.
const COMPARISON: u8 = 1;
const UNARY: u8 = 6;

/// The op of a binary operator, and how tightly it binds.
fn binary_operator(symbol: &str) -> Option<(&'static str, u8)> {
    Some(match symbol {
        "<" => ("mg.lt", COMPARISON),
        "<=" => ("mg.le", COMPARISON),
        ">" => ("mg.gt", COMPARISON),
        ">=" => ("mg.ge", COMPARISON),
        "==" => ("mg.eq", COMPARISON),
        "!=" => ("mg.ne", COMPARISON),
        "|" => ("mg.or", 2),
        "&" => ("mg.and", 3),
        "+" => ("mg.add", 4),
        "-" => ("mg.sub", 4),
        "*" => ("mg.mul", 5),
        "/" => ("mg.div", 5),
        "@" => ("mg.matmul", 5),
        "**" => ("mg.pow", UNARY + 1),
        _ => return None,
    })
}

impl<'s> Parser<'s> {
    pub fn whole_expression(&mut self) -> Outcome<Expression<'s>> {
        let outcome = self.expression();
        let nodes = std::mem::take(&mut self.nodes);
        outcome.map(|()| nodes)
    }

    fn expression(&mut self) -> Outcome<()> {
        self.operators(0)
    }

    /// An expression whose operators bind at least as tightly as `loosest`.
    fn operators(&mut self, loosest: u8) -> Outcome<()> {
        let start = self.token.start;
        self.nested(Self::unary)?;
        let mut compared = false;
        while let Some((op, binding)) = binary_operator(self.token.text).filter(|&(_, it)| it >= loosest) {
            if binding == COMPARISON && std::mem::replace(&mut compared, true) {
                let fault = self.fault(self.token.span(), "comparisons do not chain");
                return Err(fault.note("put each in parentheses, as in `(a < x) & (x < b)`"));
            }
            self.advance();
            match op {
                "mg.pow" => self.nested(|parser| parser.operators(UNARY))?,
                _ => self.operators(binding + 1)?,
            }
            self.push(Node::Operator(op), start);
        }
        Ok(())
    }

    /// Every way in which the parser recurses without bound goes through here.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.depth > MAX_NESTING {
            return Err(self.faults.locate(too_deep(), self.token.span()));
        }
        self.depth += 1;
        let outcome = parse(self);
        self.depth -= 1;
        outcome
    }

    fn push(&mut self, node: Node<'s>, start: usize) {
        self.nodes.push((node, start..self.end));
    }

    fn unary(&mut self) -> Outcome<()> {
        let start = self.token.start;
        if let sign @ ("-" | "~" | "+") = self.token.text {
            self.advance();
            self.operators(UNARY)?;
            if sign != "+" {
                self.push(Node::Operator(if sign == "-" { "mg.neg" } else { "mg.not" }), start);
            }
            return Ok(());
        }
        if let Some(node) = self.atom()? {
            self.push(node, start);
        }
        while self.token.text == "[" {
            let subscripts = self.list("]", Self::subscript)?;
            self.push(Node::Index(subscripts), start);
        }
        Ok(())
    }

    /// Parentheses that only group give no node.
    fn atom(&mut self) -> Outcome<Option<Node<'s>>> {
        Ok(Some(match (self.token.kind, self.token.text) {
            (TokenKind::Number, _) => Node::Number(Number::parse(self.advance().text)),
            (TokenKind::Name, _) => self.name_or_call()?,
            (_, "(") => {
                let commas =
                    self.list(")", |parser| parser.expression().map(|()| parser.token.text == ","))?;
                if commas == [false] {
                    return Ok(None);
                }
                Node::Tuple(commas.len())
            }
            (_, "[") => {
                let mut list = List::default();
                list.shape = self.literal(&mut list)?;
                list.shape.reverse();
                Node::List(list)
            }
            _ => return Err(self.expected("an expression")),
        }))
    }

    fn name_or_call(&mut self) -> Outcome<Node<'s>> {
        let name = self.advance();
        if self.token.text != "(" {
            return Ok(Node::Name(name.text));
        }
        let named = self.list(")", |parser| {
            let start = parser.token.start;
            if name.text == "reshape" && parser.eat("?") {
                parser.push(Node::Number(Number::from(-1.0)), start);
                return Ok(false);
            }
            let names_axis = parser.token.text == "axis" && parser.lexer.clone().next().text == "=";
            if names_axis {
                parser.advance();
                parser.advance();
            }
            parser.expression().map(|()| names_axis)
        })?;
        Ok(Node::Call { name, arguments: named.len(), names_axis: named.contains(&true) })
    }

    fn subscript(&mut self) -> Outcome<Subscript> {
        let mut written = [false; 3];
        for part in 0..3 {
            if !matches!(self.token.text, ":" | "," | "]") {
                self.expression()?;
                written[part] = true;
            }
            if part == 2 || !self.eat(":") {
                match (part, written[0]) {
                    (0, true) => return Ok(Subscript::Point),
                    (0, false) => return Err(self.expected("an index or a range")),
                    _ => break,
                }
            }
        }
        Ok(Subscript::Range(written))
    }

    /// Adds one item of a nested list to `list`, and returns its shape, innermost axis first.
    fn literal(&mut self, list: &mut List) -> Outcome<Shape> {
        if self.token.text != "[" {
            return self.literal_element(list).map(|()| Shape::new());
        }
        let mut first = None;
        let items = self.list("]", |parser| {
            let start = parser.token.start;
            let shape = parser.nested(|parser| parser.literal(list))?;
            let first = first.get_or_insert_with(|| shape.clone());
            if shape == *first {
                return Ok(());
            }
            let [this, first] = [&shape, &*first].map(|shape| match shape.as_slice() {
                [] => "is a number".into(),
                _ => format!("has shape {}", shape::show(&Vec::from_iter(shape.iter().rev().copied()))),
            });
            let message = format!("this list is ragged: this item {this}, but the first {first}");
            Err(parser.fault(start..parser.end, message))
        })?;
        let mut shape = first.unwrap_or_default();
        shape.push(Some(items.len() as i64));
        Ok(shape)
    }

    /// A literal can have millions of elements, so a plain number, with or without a sign, leaves no node.
    fn literal_element(&mut self, list: &mut List) -> Outcome<()> {
        let before = self.nodes.len();
        self.expression()?;
        let plain = match self.nodes[before..] {
            [(Node::Number(number), _)] => Some(number.double),
            [(Node::Number(number), _), (Node::Operator("mg.neg"), _)] => Some(-number.double),
            _ => None,
        };
        match plain {
            Some(_) => self.nodes.truncate(before),
            None => list.computed.push(list.elements.len()),
        }
        list.elements.push(plain.unwrap_or_default());
        Ok(())
    }
}
