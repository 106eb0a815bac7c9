//! Picks the function to run, and says how to run it when the command line does not.

use std::borrow::Cow;

use crate::error::counted;
use crate::{Error, ErrorKind, Kind, Result, Signature, Type};

/// The index of the function that `-e` names, or of the default one.
pub fn choose(name: Option<&str>, command: &[&str], signatures: &[Signature]) -> Result<usize> {
    let chosen = match name {
        Some(name) => position(name, signatures).or_else(|| position(name.strip_prefix('@')?, signatures)),
        None => default(signatures),
    };
    chosen.ok_or_else(|| {
        if signatures.is_empty() {
            return Error::new(ErrorKind::Argument, "the program has no public function that can be run");
        }
        let (kind, fault) = match name {
            Some(name) => (ErrorKind::Argument, format!("there is no public function `{name}`")),
            None => (ErrorKind::Usage, "there is no `main`; choose a function with -e".into()),
        };
        Error::new(kind, format!("{fault}\n{}\n{}", list(signatures), example(command, signatures, 0)))
    })
}

pub fn wrong_count(given: usize, command: &[&str], signatures: &[Signature], index: usize) -> Error {
    let signature = &signatures[index];
    let (wanted, example) =
        (counted(signature.parameters.len(), "value"), example(command, signatures, index));
    Error::new(ErrorKind::Type, format!("`{signature}` takes {wanted}, got {given}\n{example}"))
}

/// The end of an executable's `--help`.
pub fn help(command: &[&str], signatures: &[Signature]) -> String {
    match signatures {
        [] => String::new(),
        _ => format!(
            "{}\n\n{}",
            list(signatures),
            example(command, signatures, default(signatures).unwrap_or(0))
        ),
    }
}

fn position(name: &str, signatures: &[Signature]) -> Option<usize> {
    signatures.iter().position(|signature| signature.name == name)
}

fn default(signatures: &[Signature]) -> Option<usize> {
    position("main", signatures).or((signatures.len() == 1).then_some(0))
}

fn list(signatures: &[Signature]) -> String {
    signatures.iter().fold("Functions:".into(), |list, signature| list + &format!("\n  {signature}"))
}

/// A command that runs a function on ones.
fn example(command: &[&str], signatures: &[Signature], index: usize) -> String {
    let signature = &signatures[index];
    let mut words: Vec<_> = command.iter().map(|&word| word.to_owned()).collect();
    if default(signatures) != Some(index) {
        let at = if signature.name.starts_with('-') { "@" } else { "" };
        words.extend(["-e".into(), format!("{at}{}", signature.name)]);
    }
    words.extend(signature.parameters.iter().map(|parameter| ones(&parameter.ty, signature)));
    format!("Example:\n  {}", words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(" "))
}

/// A value of this type. A `?` often has to agree with a static size of the signature, if it has any.
fn ones(ty: &Type, signature: &Signature) -> String {
    let types = || signature.parameters.iter().map(|parameter| &parameter.ty).chain(&signature.results);
    let guess = |from_end: usize| {
        let same_axis = types().filter_map(|ty| *ty.shape.as_ref()?.iter().rev().nth(from_end)?);
        let any_axis = types().flat_map(|ty| ty.shape.iter().flatten().flatten().copied());
        same_axis.chain(any_axis).find(|&size| size > 1).unwrap_or(2)
    };
    let shape = ty.shape.as_deref().unwrap_or(&[None]);
    let sizes =
        shape.iter().rev().enumerate().rev().map(|(from_end, size)| size.unwrap_or_else(|| guess(from_end)));
    match ty.kind {
        Kind::Scalar => "1".into(),
        _ => format!("{}{}=1", sizes.map(|size| format!("{size}x")).collect::<String>(), ty.dtype),
    }
}

/// A word as a POSIX shell must be given it.
pub fn quote(word: &str) -> Cow<'_, str> {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_-./,+:".contains(letter);
    match !word.is_empty() && word.chars().all(is_plain) {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', r"'\''")).into(),
    }
}
