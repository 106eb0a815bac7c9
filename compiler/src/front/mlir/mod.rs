//! Reads MLIR text: rewrites it to what MLIR's parser accepts, and maps each place back to the user's text.

mod legacy;
mod nesting;
mod unknown;

use std::borrow::Cow;

use melior::ir::Module;
use mgcc_dialect::syntax::{self, Rewritten, Tokens};
use mgcc_runtime::limits::MAX_ERRORS;

use crate::diagnostic::{Diagnostic, Error, Kind, Place, Result};
use crate::ir::{Context, Location, Op, collect_diagnostics};
use crate::source::{Lines, Source};

pub(super) fn read<'c>(context: &'c Context, source: &Source) -> Result<Module<'c>> {
    nesting::check(source)?;
    if source.text().contains("mg.") {
        mgcc_dialect::register(context);
    }
    let text = with_plain_spaces(source.text());
    // Old names are looked for only in a text that today's parser refuses, so they cannot change a valid one.
    let parsed = parse(context, source, &text, None).or_else(|error| match legacy::rename(&text) {
        Some(renamed) => parse(context, source, renamed.text(), Some(&renamed)),
        None => Err(error),
    });
    let explain = |fault| legacy::explain(unknown::explain(fault, context, source), source);
    let module = parsed.map_err(|error| Error(error.0.into_iter().map(explain).collect()))?;

    let ops = Op::module(&module).descendants().into_iter();
    let faults = ops.filter_map(|op| Some(verify(op).err()?.at(op.location())));
    match Vec::from_iter(faults.take(MAX_ERRORS)) {
        faults if faults.is_empty() => Ok(module),
        faults => Err(Error(faults)),
    }
}

/// Text from a web page has no-break spaces, which MLIR refuses. Every offset stays as it is.
fn with_plain_spaces(text: &str) -> Cow<'_, str> {
    let mut plain = Cow::Borrowed(text);
    if !text.is_ascii() {
        for space in Tokens::new(text).filter(|token| token.text.starts_with(char::is_whitespace)) {
            plain.to_mut().replace_range(space.range(), &" ".repeat(space.text.len()));
        }
    }
    plain
}

/// Runs MLIR's parser, and with it MLIR's verifier, on `text`: that of `renamed`, or else of `source`.
fn parse<'c>(
    context: &'c Context,
    source: &Source,
    text: &str,
    renamed: Option<&Rewritten>,
) -> Result<Module<'c>> {
    let before_renaming = |offset| renamed.map_or(offset, |renamed| renamed.original_offset(offset));
    let generic = syntax::to_generic(text).map_err(|error| {
        Diagnostic::new(Kind::Syntax, error.to_string())
            .at_place(source.place(before_renaming(error.range.start)..before_renaming(error.range.end)))
            .note(format!("it is written: {}", syntax::usage(error.op)))
    })?;

    let lines = Lines::new(generic.text());
    // The parser calls its text `-`. A place in any other file comes from a `loc(...)`.
    let original = |place: &Place| {
        (place.file == "-").then(|| {
            let offset =
                lines.range(place.line).map_or(0, |line| line.start + place.column.saturating_sub(1));
            let offset = before_renaming(generic.original_offset(offset));
            source.place(offset..offset)
        })
    };
    let parsed = collect_diagnostics(context, Kind::Syntax, || Module::parse(context, generic.text()));
    let module = parsed.map_err(|mut error| {
        error.0.truncate(MAX_ERRORS);
        for place in error.0.iter_mut().flat_map(Diagnostic::places) {
            *place = original(place).unwrap_or_else(|| place.clone());
        }
        error
    })?;
    relocate(Op::module(&module), |location| Some(original(&Place::of(location)?)?.location(context)));
    Ok(module)
}

/// Gives each op and block argument the location that `moved` has for its present one, if any.
fn relocate<'c>(module: Op<'c>, moved: impl Fn(Location<'c>) -> Option<Location<'c>>) {
    for op in std::iter::once(module).chain(module.descendants()) {
        if let Some(location) = moved(op.location()) {
            op.set_location(location);
        }
        for block in op.blocks() {
            for (index, argument) in block.arguments().into_iter().enumerate() {
                if let Some(location) = moved(argument.location()) {
                    block.set_argument_location(index, location);
                }
            }
        }
    }
}

fn verify(op: Op<'_>) -> Result<(), Diagnostic> {
    let Some(info) = mgcc_dialect::lookup(op.name()) else { return Ok(()) };
    let tensors = op.operands().into_iter().chain(op.results());
    let mut shapes = tensors.filter_map(|value| mgcc_dialect::tensor_parts(value.ty()));
    shapes.try_for_each(|(shape, _)| super::check_rank(&shape))?;
    mgcc_dialect::verify(info, op.as_melior())
        .map_err(|why| Diagnostic::new(Kind::Invalid, format!("`{}`: {why}", info.name)))
}
