//! A rewritten text that knows where in the original each of its bytes came from.

use std::ops::Range;

/// A text made of copied and inserted pieces.
#[derive(Debug, Default)]
pub struct Rewritten {
    text: String,
    pieces: Vec<Piece>,
}

#[derive(Debug)]
struct Piece {
    start: usize,
    /// What was copied; empty for an insertion.
    original: Range<usize>,
}

impl Rewritten {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Appends a part of the original.
    pub fn copy(&mut self, original: &str, range: Range<usize>) {
        self.pieces.push(Piece { start: self.text.len(), original: range.clone() });
        self.text.push_str(&original[range]);
    }

    /// Appends new text, which counts as being at `offset` in the original.
    pub fn insert(&mut self, text: &str, offset: usize) {
        self.pieces.push(Piece { start: self.text.len(), original: offset..offset });
        self.text.push_str(text);
    }

    /// Where the byte at `offset` was in the original.
    pub fn original_offset(&self, offset: usize) -> usize {
        let before = &self.pieces[..self.pieces.partition_point(|piece| piece.start <= offset)];
        before.last().map_or(0, |piece| piece.original.end.min(piece.original.start + (offset - piece.start)))
    }
}
