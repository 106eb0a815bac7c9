//! Reads a list of passes, written as a pipeline or as flags.

use mgcc_runtime::limits::MAX_NESTING;

use super::names;
use super::pass::{Pass, wrong};
use crate::diagnostic::Result;

/// Reads `builtin.module(func.func(cse),inline{max-iterations=2})`, with or without the module round it, or
/// `--cse --inline=max-iterations=2`, or any mix. It does not check the names.
pub fn parse(text: &str) -> Result<Vec<Pass>> {
    let malformed = |why: &str| wrong(format!("cannot read the passes `{text}`")).note(why).into();
    let (mut passes, mut anchors, mut rest) = (Vec::new(), Vec::<&str>::new(), text);
    loop {
        rest = rest.trim_start_matches(|next| is_separator(next) || matches!(next, '-' | '\'' | '"'));
        rest = rest.strip_prefix("pass-pipeline=").map_or(rest, |rest| rest.trim_start_matches(['\'', '"']));
        let (name, after) = split_name(rest);
        let after = after.trim_start();
        let (options, after) = match (name, after.chars().next()) {
            ("", None) if anchors.is_empty() => return Ok(passes),
            ("", None) => return Err(malformed("a `(` is not closed")),
            ("", Some(')')) if anchors.pop().is_some() => {
                rest = &after[1..];
                continue;
            }
            ("", Some(other)) => return Err(malformed(&format!("a `{other}` is where a name should be"))),
            (_, Some('(')) if anchors.len() == MAX_NESTING => {
                return Err(malformed(&format!("they are nested more than {MAX_NESTING} deep")));
            }
            (_, Some('(')) => {
                anchors.push(name);
                rest = &after[1..];
                continue;
            }
            (_, Some('{')) => braced(after).ok_or_else(|| malformed("a `{` is not closed"))?,
            (_, Some('=')) => flag_options(&after[1..]),
            _ => ("", after),
        };
        let inner = anchors.strip_prefix(&["builtin.module"]).unwrap_or(&anchors);
        let inner = inner.iter().map(|&anchor| anchor.to_owned()).collect();
        passes.push(Pass { name: name.to_owned(), options: options.trim().to_owned(), anchors: inner });
        rest = after;
    }
}

pub(super) fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '-' | '_' | '.')
}

fn is_separator(character: char) -> bool {
    character == ',' || character.is_whitespace()
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|next| !is_in_name(next)).unwrap_or(text.len()))
}

/// What is inside the braces that `text` starts with, and what is after them.
fn braced(text: &str) -> Option<(&str, &str)> {
    let mut depth = 0;
    let end = text.find(|next| {
        depth += i64::from(next == '{') - i64::from(next == '}');
        depth == 0
    })?;
    Some((&text[1..end], &text[end + 1..]))
}

/// A flag's options, and what is after them. They may hold commas and spaces, so unless they are quoted,
/// they last until the next flag, or a comma and a pass.
fn flag_options(text: &str) -> (&str, &str) {
    let quoted = ['\'', '"'].into_iter().find_map(|quote| text.strip_prefix(quote)?.split_once(quote));
    let ends = |&(index, separator): &(usize, &str)| {
        let next = &text[index + separator.len()..];
        let (name, _) = split_name(next.strip_prefix(' ').unwrap_or(next));
        let is_flag = name.starts_with('-') && name.trim_start_matches('-').starts_with(char::is_alphabetic);
        let is_pass = || names::all().any(|pass| pass == name) || names::successor(name).is_some();
        is_flag || (separator == "," && is_pass())
    };
    let end = || text.match_indices(is_separator).find(ends).map_or(text.len(), |(index, _)| index);
    quoted.unwrap_or_else(|| text.split_at(end()))
}
