//! Splits MLIR text into tokens, finely enough to find ops and brackets outside comments and strings.

use std::ops::Range;

/// A word, a number, a `%value` or other prefixed name, a string with its quotes, `->`, or one character.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Token<'a> {
    /// Empty at the end of the text.
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Whether this is a bare identifier, such as `tensor` or `arith.addf`.
    pub fn is_word(self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
    }
}

/// The tokens of a text. Cloning it is cheap, and is the way to look ahead.
#[derive(Debug, Clone)]
pub struct Tokens<'a> {
    text: &'a str,
    offset: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0 }
    }

    /// Where the last token ended.
    pub fn offset(&self) -> usize {
        self.offset
    }

    pub fn peek(&self) -> Token<'a> {
        self.clone().next().unwrap_or(Token { text: "", start: self.offset })
    }

    /// Takes the next token if it is `text`.
    pub fn eat(&mut self, text: &str) -> bool {
        self.peek().text == text && self.next().is_some()
    }

    /// Takes the next token and, if it opens a bracket, everything up to the one that closes it.
    pub fn group(&mut self) -> Option<Range<usize>> {
        let start = self.peek().start;
        let mut brackets = Brackets::default();
        loop {
            brackets.feed(self.next()?);
            if brackets.depth() == 0 {
                return Some(start..self.offset);
            }
        }
    }

    pub(super) fn is_line_break(&self, gap: Range<usize>) -> bool {
        self.text[gap].contains('\n')
    }

    fn skip_while(&mut self, accept: impl Fn(u8) -> bool) {
        self.offset += self.text.as_bytes()[self.offset..].iter().take_while(|&&byte| accept(byte)).count();
    }

    fn skip_string(&mut self) {
        loop {
            self.skip_while(|byte| !matches!(byte, b'"' | b'\\' | b'\n'));
            match self.text.as_bytes()[self.offset..] {
                [b'\\', b'"' | b'\\', ..] => self.offset += 2,
                [b'\\', ..] => self.offset += 1,
                [b'"', ..] => return self.offset += 1,
                _ => return,
            }
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        self.skip_while(|byte| byte.is_ascii_whitespace());
        while self.text[self.offset..].starts_with("//") {
            self.skip_while(|byte| byte != b'\n');
            self.skip_while(|byte| byte.is_ascii_whitespace());
        }
        let start = self.offset;
        let first = self.text[start..].chars().next()?;
        self.offset += first.len_utf8();
        let in_word = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.');
        match first {
            '"' => self.skip_string(),
            '%' => self.skip_while(|byte| in_word(byte) || matches!(byte, b'-' | b'#')),
            '^' | '#' | '!' => self.skip_while(|byte| in_word(byte) || byte == b'-'),
            '-' if self.text[self.offset..].starts_with('>') => self.offset += 1,
            '@' | '_' | '0'..='9' | 'a'..='z' | 'A'..='Z' => self.skip_while(in_word),
            _ => {}
        }
        Some(Token { text: &self.text[start..self.offset], start })
    }
}

/// The brackets that are open after the tokens fed so far.
#[derive(Debug, Default)]
pub struct Brackets(Vec<u8>);

impl Brackets {
    pub fn feed(&mut self, token: Token<'_>) {
        match *token.text.as_bytes() {
            [open @ (b'(' | b'[' | b'{' | b'<')] => self.0.push(open),
            // `<` and `>` also compare, in the parentheses of an affine set.
            [b'>'] => drop(self.0.pop_if(|open| *open == b'<')),
            [b')' | b']' | b'}'] => while self.0.pop() == Some(b'<') {},
            _ => {}
        }
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }
}
