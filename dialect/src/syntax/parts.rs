//! The parts of one op in a text: read from either form, and written in the other.

use std::ops::Range;

use super::{Rewritten, SyntaxError, Tokens, braced, spaced};
use crate::{OpInfo, Piece};

type Span = Range<usize>;

pub(super) struct Parts {
    op: &'static OpInfo,
    operands: Vec<Span>,
    /// The name and value of the attribute that the custom form writes outside the dictionary.
    literal: Option<(&'static str, Span)>,
    entries: Vec<Span>,
    operand_types: Vec<Span>,
    result_types: Vec<Span>,
}

impl Parts {
    fn new(op: &'static OpInfo) -> Self {
        let none = Vec::new;
        Self {
            op,
            operands: none(),
            literal: None,
            entries: none(),
            operand_types: none(),
            result_types: none(),
        }
    }

    /// Reads what follows the op's name in the custom form.
    pub fn read_custom(op: &'static OpInfo, tokens: &mut Tokens<'_>) -> Result<Self, SyntaxError> {
        let mut parts = Self::new(op);
        for &piece in op.format {
            let (end, found) = (tokens.offset(), tokens.peek());
            if parts.read_piece(piece, tokens).is_none() {
                let expected = match piece {
                    Piece::Literal(literal) => &format!("`{literal}`"),
                    Piece::Operand => "an operand such as `%x`",
                    Piece::OperandType | Piece::ResultType => "a type such as `tensor<2x2xf64>`",
                    Piece::Attribute(_) => "a literal such as `dense<[1.0, 2.0]>`",
                    Piece::Dictionary => "an attribute dictionary that ends with `}`",
                };
                // Something that is missing at the end of a line is reported there, not on the next line.
                let range = if tokens.is_line_break(end..found.start) { end..end } else { found.range() };
                return Err(SyntaxError { op, expected: expected.into(), range });
            }
        }
        if parts.literal.is_some() {
            parts.read_loose_dictionary(tokens);
        }
        Ok(parts)
    }

    fn read_piece(&mut self, piece: Piece, tokens: &mut Tokens<'_>) -> Option<()> {
        match piece {
            // Nobody should have to remember which ops say `to`.
            Piece::Literal("->" | "to") => (tokens.eat("->") || tokens.eat("to")).then_some(())?,
            Piece::Literal(literal) => tokens.eat(literal).then_some(())?,
            Piece::Operand => self.operands.push(operand(tokens)?),
            Piece::OperandType => self.operand_types.push(term(tokens)?),
            Piece::ResultType => self.result_types.push(term(tokens)?),
            Piece::Attribute(name) => {
                self.read_loose_dictionary(tokens);
                self.literal = Some((name, term(tokens)?));
            }
            Piece::Dictionary => self.read_dictionary(tokens)?,
        }
        Some(())
    }

    fn read_dictionary(&mut self, tokens: &mut Tokens<'_>) -> Option<()> {
        if tokens.peek().text == "{" {
            self.entries.extend(list(tokens, "{", "}", entry)?);
        }
        Some(())
    }

    /// Other tools put a constant's dictionary before its literal, or after its type.
    fn read_loose_dictionary(&mut self, tokens: &mut Tokens<'_>) {
        let mut ahead = tokens.clone();
        if self.read_dictionary(&mut ahead).is_some() {
            *tokens = ahead;
        }
    }

    /// Reads what follows the op's name in the generic form, if it has no regions or successors.
    pub fn read_generic(op: &'static OpInfo, tokens: &mut Tokens<'_>) -> Option<Self> {
        let mut parts = Self::new(op);
        parts.operands = list(tokens, "(", ")", operand)?;
        if tokens.eat("<") {
            parts.read_dictionary(tokens)?;
            tokens.eat(">").then_some(())?;
        }
        parts.read_dictionary(tokens)?;
        tokens.eat(":").then_some(())?;
        parts.operand_types = list(tokens, "(", ")", term)?;
        tokens.eat("->").then_some(())?;
        parts.result_types =
            if tokens.peek().text == "(" { list(tokens, "(", ")", term)? } else { vec![term(tokens)?] };
        Some(parts)
    }

    /// Appends the generic form. `start` is where the op's name is in `text`.
    pub fn write_generic(&self, text: &str, start: usize, out: &mut Rewritten) {
        let copy_all = |out: &mut Rewritten, before: &str, spans: &[Span]| {
            out.insert(before, start);
            for (index, span) in spans.iter().enumerate() {
                out.copy(text, span.clone());
                out.insert(if index + 1 < spans.len() { ", " } else { " " }, span.end);
            }
        };
        copy_all(out, &format!("\"{}\"(", self.op.name), &self.operands);
        copy_all(out, ") {", &self.entries);
        if let Some((name, value)) = &self.literal {
            let comma = if self.entries.is_empty() { "" } else { ", " };
            copy_all(out, &format!("{comma}{name} = "), std::slice::from_ref(value));
            copy_all(out, ": ", &self.result_types);
        }
        copy_all(out, "} : (", &self.operand_types);
        copy_all(out, ") -> (", &self.result_types);
        out.insert(")", start);
    }

    /// The custom form of an op that was read in the generic form, if it has one.
    pub fn custom(&self, text: &str) -> Option<String> {
        let texts = |spans: &[Span]| spans.iter().map(|span| &text[span.clone()]).collect::<Vec<_>>();
        let mut entries = texts(&self.entries);
        let [mut operands, mut operand_types, mut result_types] =
            [&self.operands, &self.operand_types, &self.result_types].map(|spans| texts(spans).into_iter());
        let mut words = Vec::new();
        for piece in self.op.format {
            match piece {
                Piece::Literal(literal) => words.push(literal.to_string()),
                Piece::Operand => words.push(operands.next()?.into()),
                Piece::OperandType => words.push(operand_types.next()?.into()),
                Piece::ResultType => words.push(result_types.next()?.into()),
                Piece::Attribute(name) => {
                    let prefix = format!("{name} = ");
                    let entry = entries.remove(entries.iter().position(|entry| entry.starts_with(&prefix))?);
                    let suffix = format!(" : {}", result_types.as_slice().first()?);
                    words.push(entry[prefix.len()..].strip_suffix(&suffix)?.into());
                }
                Piece::Dictionary => words.extend(braced(&entries)),
            }
        }
        (operands.len() + operand_types.len() + result_types.len() == 0).then(|| spaced(self.op, words))
    }
}

fn operand(tokens: &mut Tokens<'_>) -> Option<Span> {
    tokens.next().filter(|token| token.text.starts_with('%')).map(|token| token.range())
}

/// A type or a literal: a name, with or without something in angle brackets.
fn term(tokens: &mut Tokens<'_>) -> Option<Span> {
    let name = tokens.next().filter(|token| token.is_word() || token.text.starts_with('!'))?;
    if tokens.peek().text == "<" {
        tokens.group()?;
    }
    Some(name.start..tokens.offset())
}

/// One entry of a dictionary. It stops at a value or a block, so an unclosed one is not read to the end.
fn entry(tokens: &mut Tokens<'_>) -> Option<Span> {
    let start = tokens.peek().start;
    while !tokens.peek().text.starts_with([',', '}', '%', '^']) {
        tokens.group()?;
    }
    (tokens.offset() > start).then(|| start..tokens.offset())
}

fn list(
    tokens: &mut Tokens<'_>,
    open: &str,
    close: &str,
    item: fn(&mut Tokens<'_>) -> Option<Span>,
) -> Option<Vec<Span>> {
    tokens.eat(open).then_some(())?;
    let mut items = Vec::new();
    while !tokens.eat(close) {
        (items.is_empty() || tokens.eat(",")).then_some(())?;
        items.push(item(tokens)?);
    }
    Some(items)
}
