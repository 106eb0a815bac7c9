//! Splits `.mg` text into tokens.

use std::ops::Range;

/// A range of bytes in the source.
pub(super) type Span = Range<usize>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Name,
    Keyword,
    Number,
    /// An operator, a bracket, or any other character.
    Symbol,
    /// A line break that ends a statement.
    LineEnd,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'s> {
    pub kind: TokenKind,
    pub text: &'s str,
    pub start: usize,
}

impl Token<'_> {
    pub fn span(self) -> Span {
        self.start..self.start + self.text.len()
    }
}

/// Cloning it is cheap, and is the way to look ahead.
#[derive(Clone)]
pub(super) struct Lexer<'s> {
    text: &'s str,
    offset: usize,
    /// How many `(` and `[` are open: a statement goes on past a line break until there are none.
    open: usize,
}

const KEYWORDS: [&str; 3] = ["def", "let", "print"];

impl<'s> Lexer<'s> {
    pub fn new(text: &'s str) -> Self {
        Self { text, offset: 0, open: 0 }
    }

    pub fn next(&mut self) -> Token<'s> {
        let line_break = self.skip_blanks();
        let (start, rest) = (self.offset, &self.text[self.offset..]);
        let (kind, length) = classify(rest);
        // No expression holds a keyword or a `}`, so a bracket that was left open spoils only one statement.
        if let Some(start) = line_break
            && (self.open == 0 || kind == TokenKind::Keyword || rest.starts_with('}'))
        {
            self.open = 0;
            return Token { kind: TokenKind::LineEnd, text: "", start };
        }
        let text = &rest[..length];
        match text {
            "(" | "[" => self.open += 1,
            ")" | "]" => self.open = self.open.saturating_sub(1),
            _ => {}
        }
        self.offset += length;
        Token { kind, text, start }
    }

    /// Skips spaces and comments, and returns where the first line break among them was.
    fn skip_blanks(&mut self) -> Option<usize> {
        let mut line_break = None;
        loop {
            let rest = &self.text[self.offset..];
            self.offset += match rest.chars().next() {
                Some('#') => rest.find('\n').unwrap_or(rest.len()),
                Some('\n') => {
                    line_break.get_or_insert(self.offset);
                    1
                }
                Some(space) if space.is_whitespace() => space.len_utf8(),
                _ => return line_break,
            };
        }
    }
}

/// The kind and length of the token at the start of `text`.
fn classify(text: &str) -> (TokenKind, usize) {
    let Some(first) = text.chars().next() else { return (TokenKind::End, 0) };
    match text.as_bytes() {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (TokenKind::Number, number_length(text.as_bytes())),
        [b'*', b'*', ..] | [b'<' | b'>' | b'=' | b'!', b'=', ..] => (TokenKind::Symbol, 2),
        _ if first.is_alphabetic() || first == '_' => {
            let length = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
            (if KEYWORDS.contains(&&text[..length]) { TokenKind::Keyword } else { TokenKind::Name }, length)
        }
        _ => (TokenKind::Symbol, first.len_utf8()),
    }
}

fn number_length(text: &[u8]) -> usize {
    let digits_from = |start: usize| start + text[start..].iter().take_while(|c| c.is_ascii_digit()).count();
    let mut end = digits_from(0);
    if text.get(end) == Some(&b'.') {
        end = digits_from(end + 1);
    }
    match text[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits_from(end + 2),
        _ => end,
    }
}
