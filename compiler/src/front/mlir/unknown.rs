//! Rewords MLIR's several messages about an op that does not exist, and suggests the nearest that does.

use mgcc_dialect::OPS;

use super::legacy;
use crate::diagnostic::{Diagnostic, Kind, nearest};
use crate::ir::Context;
use crate::source::Source;

pub(super) fn explain(fault: Diagnostic, context: &Context, source: &Source) -> Diagnostic {
    let Some(name) = unknown_name(&fault, source) else { return fault };
    let unknown = Diagnostic::new(Kind::Invalid, format!("unknown op `{name}`"));
    Diagnostic { place: fault.place.clone(), ..unknown }.suggest(suggestion(name, context).as_deref())
}

fn unknown_name<'a>(fault: &'a Diagnostic, source: &'a Source) -> Option<&'a str> {
    let message = fault.message.as_str();
    let quoted_after = |words: &str| message.split_once(words)?.1.split('\'').next();
    if message.contains("' is unknown") || message.contains("' not found for custom op") {
        quoted_after("custom op '")
    } else if message.starts_with("operation being parsed with an unregistered dialect") {
        // This one does not name the op, and points just past the quoted name.
        let place = fault.place.as_ref()?;
        source.line(place.line)?.get(..place.column.checked_sub(1)?)?.rsplit('"').nth(1)
    } else {
        quoted_after("unregistered operation '")
    }
}

fn suggestion(name: &str, context: &Context) -> Option<String> {
    let (dialect, mnemonic) = name.split_once('.').unwrap_or(("mg", name));
    if dialect == "mg" {
        let mnemonics = OPS.iter().filter_map(|op| op.name.strip_prefix("mg."));
        return nearest(mnemonic, mnemonics).map(|mnemonic| format!("mg.{mnemonic}"));
    }
    // MLIR cannot list its ops, but it can be asked about each name that is one slip away.
    let listed = OPS.iter().map(|op| op.name).chain(legacy::new_names());
    slips(name)
        .find(|name| context.is_registered_operation(name))
        .or_else(|| nearest(name, listed.filter(|other| other.ends_with(mnemonic))).map(str::to_owned))
}

/// Each name that differs from `name` by one letter changed, added or dropped, or by two swapped.
fn slips(name: &str) -> impl Iterator<Item = String> {
    const LONGEST_OP_NAME: usize = 64;
    let positions = if name.is_ascii() && name.len() <= LONGEST_OP_NAME { 0..name.len() + 1 } else { 0..0 };
    positions.rev().flat_map(move |position| {
        let (head, tail) = name.split_at(position);
        let rest = tail.get(1..).unwrap_or_default();
        let swapped = tail.get(2..).map(|end| format!("{head}{}{}{end}", &tail[1..2], &tail[..1]));
        let letters = ('a'..='z').chain(['_']);
        let with_letter = letters.flat_map(move |c| [format!("{head}{c}{tail}"), format!("{head}{c}{rest}")]);
        swapped.into_iter().chain([format!("{head}{rest}")]).chain(with_letter)
    })
}
