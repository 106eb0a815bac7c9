//! The custom syntax of `mg` ops.
//!
//! An op that is registered through IRDL has only MLIR's generic form. So the custom form is translated to
//! it before MLIR parses, and back after MLIR prints, token by token, as each op's `assemblyFormat` says.

mod parts;
mod rewritten;
mod token;

use std::ops::Range;

use itertools::Itertools;

use crate::{OpInfo, Piece, lookup};
use parts::Parts;
pub use rewritten::Rewritten;
pub use token::{Brackets, Token, Tokens};

/// An op that does not follow its custom syntax.
#[derive(Debug, Clone, thiserror::Error)]
#[error("expected {expected} in this `{}`", op.name)]
pub struct SyntaxError {
    pub op: &'static OpInfo,
    pub expected: String,
    /// The bytes of the token that is wrong.
    pub range: Range<usize>,
}

/// Rewrites each `mg` op of `text` to the generic form that MLIR can parse.
pub fn to_generic(text: &str) -> Result<Rewritten, SyntaxError> {
    let mut out = Rewritten::default();
    let mut copied = 0;
    let mut tokens = Tokens::new(text);
    while let Some(name) = tokens.next() {
        let Some(op) = lookup(name.text.trim_matches('"')) else { continue };
        let parts = if name.text.starts_with('"') {
            // Other tools print attributes as properties, which an IRDL op cannot have. MLIR reports the rest.
            let Some(parts) = Parts::read_generic(op, &mut tokens) else { continue };
            parts
        } else if matches!(tokens.peek().text, "=" | "," | "}" | ">") {
            continue; // The name of an attribute.
        } else {
            Parts::read_custom(op, &mut tokens)?
        };
        out.copy(text, copied..name.start);
        parts.write_generic(text, name.start, &mut out);
        copied = tokens.offset();
    }
    out.copy(text, copied..text.len());
    Ok(out)
}

/// Rewrites each `mg` op of `text`, as MLIR printed it, to the custom form.
pub fn to_custom(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut copied = 0;
    let mut tokens = Tokens::new(text);
    while let Some(name) = tokens.next() {
        let op = name.text.strip_prefix('"').and_then(|name| lookup(name.trim_end_matches('"')));
        if let Some(custom) = op.and_then(|op| Parts::read_generic(op, &mut tokens)?.custom(text)) {
            out.push_str(&text[copied..name.start]);
            out.push_str(&custom);
            copied = tokens.offset();
        }
    }
    out + &text[copied..]
}

/// How `op` is written, with placeholders.
pub fn usage(op: &OpInfo) -> String {
    let mut operands = op.operands.iter();
    let in_dictionary = op.attributes.iter().filter(|info| !op.format.contains(&Piece::Attribute(info.name)));
    let dictionary = in_dictionary.map(|info| info.usage()).collect_vec();
    let words = op.format.iter().map(|piece| match piece {
        Piece::Literal(literal) => Some(literal.to_string()),
        Piece::Operand => operands.next().map(|operand| format!("%{}", operand.name)),
        Piece::OperandType | Piece::ResultType => Some("tensor<...>".into()),
        Piece::Attribute(_) => Some("dense<...>".into()),
        Piece::Dictionary => braced(&dictionary),
    });
    let result = if op.format.contains(&Piece::ResultType) { "%result = " } else { "" };
    format!("{result}{}", spaced(op, words.flatten()))
}

/// The op's name and then `words`, with a space before each but a comma.
fn spaced(op: &OpInfo, words: impl IntoIterator<Item = String>) -> String {
    words
        .into_iter()
        .fold(op.name.to_string(), |line, word| line + if word == "," { "" } else { " " } + &word)
}

/// A dictionary of `entries`, unless there are none.
fn braced(entries: &[impl std::fmt::Display]) -> Option<String> {
    (!entries.is_empty()).then(|| format!("{{{}}}", entries.iter().join(", ")))
}
