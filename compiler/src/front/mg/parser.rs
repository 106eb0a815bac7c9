//! Parses statements and types, and goes on after a syntax error with the next statement.

use mgcc_dialect::shape::{self, Shape};

use super::lexer::{Lexer, Span, Token, TokenKind};
use super::tree::{Definition, Expression, Parameter, Statement};
use super::{ELEMENT_TYPES, Faults, Outcome};
use crate::diagnostic::{Diagnostic, Kind, nearest};
use crate::front::check_rank;

pub(super) struct Parser<'s> {
    pub faults: &'s Faults<'s>,
    pub lexer: Lexer<'s>,
    /// The next token, which is not yet taken.
    pub token: Token<'s>,
    /// Where the last token that was taken ends.
    pub end: usize,
    /// The nodes of the expression so far.
    pub nodes: Expression<'s>,
    pub depth: usize,
}

impl<'s> Parser<'s> {
    pub fn new(faults: &'s Faults<'s>) -> Self {
        let mut lexer = Lexer::new(faults.source.text());
        Self { faults, token: lexer.next(), lexer, end: 0, nodes: Vec::new(), depth: 0 }
    }

    /// The next top-level statement that is sound enough to matter.
    pub fn next_statement(&mut self) -> Option<Statement<'s>> {
        while self.at_statement() {
            let statement = self.line(false, |parser| match parser.token.text {
                "def" => parser.def(),
                "let" | "print" => parser.let_or_print(false),
                word => {
                    let fault = parser.expected("`def`, `let` or `print`");
                    Err(fault.suggest(nearest(word, ["def", "let", "print"])))
                }
            });
            if statement.is_some() {
                return statement;
            }
        }
        None
    }

    /// Skips empty lines, and says whether there is more to parse.
    fn at_statement(&mut self) -> bool {
        while self.token.kind == TokenKind::LineEnd {
            self.advance();
        }
        self.token.kind != TokenKind::End && !self.faults.is_full()
    }

    /// Parses up to the end of a statement. On an error, reports it and skips to there.
    fn line<T>(&mut self, in_block: bool, parse: impl FnOnce(&mut Self) -> Outcome<T>) -> Option<T> {
        let at_end = |token: Token| {
            matches!(token.kind, TokenKind::LineEnd | TokenKind::End) || (in_block && token.text == "}")
        };
        let outcome = parse(self).and_then(|parsed| match at_end(self.token) {
            true => Ok(parsed),
            false => Err(self.expected("an operator or the end of the line")),
        });
        let fault = match outcome {
            Ok(parsed) => return Some(parsed),
            Err(fault) => fault,
        };
        self.faults.report(fault);
        let mut braces = 0_usize;
        while self.token.kind != TokenKind::End && (braces > 0 || !at_end(self.token)) {
            match self.advance().text {
                "{" => braces += 1,
                "}" => braces = braces.saturating_sub(1),
                _ => {}
            }
        }
        None
    }

    fn let_or_print(&mut self, in_block: bool) -> Outcome<Statement<'s>> {
        let keyword = self.advance();
        if keyword.text == "print" {
            let value = self.whole_expression()?;
            return Ok(Statement::Print { span: keyword.start..self.end, value });
        }
        let names = if self.token.text == "(" { self.list(")", Self::name)? } else { vec![self.name()?] };
        let value = self.line(in_block, |parser| parser.expect("=").and_then(|()| parser.whole_expression()));
        Ok(Statement::Let { names, value })
    }

    fn def(&mut self) -> Outcome<Statement<'s>> {
        self.advance();
        let name = self.name()?;
        Ok(Statement::Def { name, definition: self.line(false, Self::definition) })
    }

    fn definition(&mut self) -> Outcome<Definition<'s>> {
        if self.token.text != "(" {
            return Err(self.expected("`(`"));
        }
        let parameters = self.list(")", Self::parameter)?;
        self.expect("=")?;
        let open = self.token;
        let mut statements = Vec::new();
        if !self.eat("{") {
            return Ok(Definition {
                parameters,
                statements,
                result: self.line(false, Self::whole_expression),
            });
        }
        while self.at_statement() && matches!(self.token.text, "let" | "print") {
            statements.extend(self.line(true, |parser| parser.let_or_print(true)));
        }
        let result = self.line(true, |parser| match parser.token.text {
            "}" => Err(parser.expected("the block's result, as its last line")),
            _ => parser.whole_expression(),
        });
        self.at_statement();
        self.close(open, "}", "`}` after the block's result")?;
        Ok(Definition { parameters, statements, result })
    }

    fn parameter(&mut self) -> Outcome<Parameter<'s>> {
        let name = self.name()?;
        self.expect(":").map_err(|fault| fault.note("a parameter needs a type, as in `x: tensor[?x3]`"))?;
        if !self.eat("tensor") {
            return Ok(Parameter {
                name,
                shape: None,
                element: self.element("a type such as `tensor[?x3]` or `f64`")?,
            });
        }
        self.expect("[")
            .map_err(|fault| fault.note("a tensor's type is written `tensor[2x?]` or `tensor[2x?, f32]`"))?;
        let only_element = ELEMENT_TYPES.contains(&self.token.text);
        let shape = if only_element { Shape::new() } else { self.shape()? };
        let element = if only_element || self.eat(",") {
            self.element("an element type such as `f32`")?
        } else {
            "f64"
        };
        self.expect("]")?;
        Ok(Parameter { name, shape: Some(shape), element })
    }

    fn element(&mut self, what: &str) -> Outcome<&'s str> {
        match self.token.text {
            name if ELEMENT_TYPES.contains(&name) => Ok(self.advance().text),
            name => {
                // `u8` is as near to `i8` as to `ui8`.
                let unsigned = name.strip_prefix('u').map(|bits| format!("ui{bits}"));
                let meant = ELEMENT_TYPES.into_iter().find(|&it| Some(it) == unsigned.as_deref());
                let meant = meant.or_else(|| nearest(name, ELEMENT_TYPES.into_iter().chain(["tensor"])));
                Err(self.expected(what).suggest(meant))
            }
        }
    }

    /// Sizes such as `2x?x3`, which are read from the text because the lexer takes `x3` for a name.
    fn shape(&mut self) -> Outcome<Shape> {
        let start = self.token.start;
        while matches!(self.token.kind, TokenKind::Name | TokenKind::Number)
            || matches!(self.token.text, "?" | "-")
        {
            self.advance();
        }
        let Some(text) = self.faults.source.text().get(start..self.end).filter(|text| !text.is_empty())
        else {
            return Ok(Shape::new());
        };
        let size = |size: &str| match size.trim() {
            "?" => Some(None),
            digits => digits.parse().ok().filter(|&size: &i64| size >= 0).map(Some),
        };
        let refuse = |message: String| self.fault(start..self.end, message);
        let shape: Shape = text.split('x').map(size).collect::<Option<_>>().ok_or_else(|| {
            refuse("expected sizes such as `2x?x3`".into())
                .note("an element type follows a comma: `tensor[2x3, f32]`")
        })?;
        check_rank(&shape).map_err(|fault| self.faults.locate(fault, start..self.end))?;
        shape::static_count(&shape).map_err(|why| refuse(why.0))?;
        Ok(shape)
    }

    fn name(&mut self) -> Outcome<Token<'s>> {
        if self.token.kind == TokenKind::Name { Ok(self.advance()) } else { Err(self.expected("a name")) }
    }

    /// Items between the bracket at hand and `close`, with commas between them and perhaps after the last.
    pub fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Outcome<T>) -> Outcome<Vec<T>> {
        let open = self.advance();
        let mut items = Vec::new();
        while self.token.text != close {
            items.push(item(self)?);
            if !self.eat(",") {
                break;
            }
        }
        self.close(open, close, if close == ")" { "`,` or `)`" } else { "`,` or `]`" })?;
        Ok(items)
    }

    fn close(&mut self, open: Token<'s>, close: &str, what: &str) -> Outcome<()> {
        if self.eat(close) {
            return Ok(());
        }
        match self.token.kind {
            TokenKind::LineEnd | TokenKind::End => {
                Err(self.fault(open.span(), format!("this `{}` is never closed", open.text)))
            }
            _ => Err(self.expected(what)),
        }
    }

    pub fn advance(&mut self) -> Token<'s> {
        self.end = self.token.span().end;
        std::mem::replace(&mut self.token, self.lexer.next())
    }

    /// Takes the next token if it is `text`.
    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.token.text == text;
        if found {
            self.advance();
        }
        found
    }

    fn expect(&mut self, text: &str) -> Outcome<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let (found, span) = match self.token.kind {
            TokenKind::LineEnd | TokenKind::End => ("the end of the line".into(), self.end..self.end),
            _ if matches!(self.token.text, "\"" | "'" | "\\") => {
                (format!("`{}`", self.token.text), self.token.span())
            }
            _ => (format!("`{}`", self.token.text.escape_debug()), self.token.span()),
        };
        self.fault(span, format!("expected {what}, found {found}"))
    }

    pub fn fault(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        self.faults.locate(Diagnostic::new(Kind::Syntax, message), span)
    }
}
