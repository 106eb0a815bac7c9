//! Refuses a text that would take MLIR's recursive parser past the end of the stack.

use mgcc_dialect::syntax::{Brackets, Tokens};
use mgcc_runtime::limits::MAX_NESTING;

use crate::diagnostic::Result;
use crate::front::too_deep;
use crate::source::Source;

pub(super) fn check(source: &Source) -> Result<()> {
    let mut brackets = Brackets::default();
    // The parser also recurses once for each operator of an affine expression.
    let mut operators = 0;
    for token in Tokens::new(source.text()) {
        brackets.feed(token);
        match token.text {
            "+" | "-" | "*" | "mod" | "floordiv" | "ceildiv" => operators += 1,
            "," | ":" | "=" => operators = 0,
            _ => {}
        }
        if brackets.depth() + operators > MAX_NESTING {
            return Err(too_deep().at_place(source.place(token.range())).into());
        }
    }
    Ok(())
}
