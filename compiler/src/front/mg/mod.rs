//! The `.mg` language: each statement is parsed, has its types inferred, and is built as `mg` ops.

mod builtins;
mod contract;
mod elementwise;
mod expression;
mod lexer;
mod number;
mod parser;
mod program;
mod term;
mod tree;
mod views;

use std::cell::RefCell;

use melior::ir::Module;
use mgcc_dialect::{Invalid, OpInfo};
use mgcc_runtime::limits::MAX_ERRORS;

use crate::diagnostic::{Diagnostic, Error, Kind, Result};
use crate::ir::{Context, Op};
use crate::source::Source;
use lexer::Span;
use parser::Parser;
use program::Program;

const ELEMENT_TYPES: [&str; 11] =
    ["f64", "f32", "i1", "i8", "i16", "i32", "i64", "ui8", "ui16", "ui32", "ui64"];

pub(super) fn read<'c>(context: &'c Context, source: &Source) -> Result<Module<'c>> {
    mgcc_dialect::register(context);
    let module = Module::new(source.place(0..0).location(context));
    let faults = Faults { source, found: RefCell::default() };
    let mut parser = Parser::new(&faults);
    let mut program = Program::new(Op::module(&module), &faults);
    while let Some(statement) = parser.next_statement() {
        program.statement(statement);
    }
    program.finish();

    let mut found = faults.found.take();
    found.sort_by(|a, b| a.place.cmp(&b.place));
    if found.is_empty() { Ok(module) } else { Err(Error(found)) }
}

/// The result of a step that finds at most one fault.
type Outcome<T> = Result<T, Diagnostic>;

/// The faults found so far.
struct Faults<'s> {
    source: &'s Source,
    found: RefCell<Vec<Diagnostic>>,
}

impl Faults<'_> {
    fn report(&self, fault: Diagnostic) {
        if !self.is_full() {
            self.found.borrow_mut().push(fault);
        }
    }

    fn is_full(&self) -> bool {
        self.found.borrow().len() >= MAX_ERRORS
    }

    /// Puts `fault` at `span`, unless it already has a more exact place.
    fn locate(&self, fault: Diagnostic, span: Span) -> Diagnostic {
        if fault.place.is_some() { fault } else { fault.at_place(self.source.place(span)) }
    }
}

fn invalid(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Kind::Invalid, message)
}

impl From<Invalid> for Diagnostic {
    fn from(why: Invalid) -> Self {
        invalid(why.0)
    }
}

fn op_info(name: &str) -> &'static OpInfo {
    mgcc_dialect::lookup(name).expect("the language names only ops of the dialect")
}
