//! Reads a number, a nested list or IREE's form.

use std::iter::Peekable;

use super::number;
use crate::error::counted;
use crate::limits::MAX_RANK;
use crate::value::describe_shape;
use crate::{DType, Error, ErrorKind, Number, Result, Tensor, Type};

/// The value that `text` spells. Unless it names a type, as IREE's form does, it has the elements of `ty`.
pub fn parse(text: &str, ty: &Type) -> Result<Tensor> {
    match text.split_once('=') {
        Some((shaped_type, elements)) => parse_typed(shaped_type.trim(), elements),
        None => parse_list(text, ty),
    }
}

/// `2x2xf64=1 2 3 4`. Brackets and commas among the elements mean nothing.
fn parse_typed(shaped_type: &str, elements: &str) -> Result<Tensor> {
    let sizes_end = shaped_type.find(|letter: char| letter != 'x' && !letter.is_ascii_digit());
    let (sizes, name) = shaped_type.split_at(sizes_end.unwrap_or_default());
    let shape: Option<Vec<usize>> =
        sizes.split_inclusive('x').map(|size| size.strip_suffix('x')?.parse().ok()).collect();
    let (Some(shape), Some(dtype)) = (shape, DType::from_name(name)) else {
        return Err(malformed(format!("`{shaped_type:.40}` is not a shape and type such as `2x3xf64`")));
    };
    if shape.len() > MAX_RANK {
        return Err(too_deep());
    }
    let count = Tensor::bytes_needed(dtype, &shape)? / dtype.size();
    let words: Vec<_> = tokens(elements).filter(|token| !matches!(*token, "[" | "]" | ",")).collect();
    match words[..] {
        [word] => Tensor::filled(dtype, &shape, Number::from_bits(dtype, number::parse(word, dtype)?)),
        _ if words.len() == count => from_words(dtype, &shape, &words),
        _ => {
            let (wanted, given) = (counted(count, "element"), words.len());
            Err(malformed(format!("`{shaped_type}` takes {wanted}, or one to fill it, got {given}")))
        }
    }
}

fn parse_list(text: &str, ty: &Type) -> Result<Tensor> {
    let mut list = List { tokens: tokens(text).peekable(), words: Vec::new() };
    let mut shape = list.item(0)?;
    if let Some(extra) = list.tokens.next() {
        return Err(malformed(format!("unexpected `{extra:.40}` after the value; a list goes in brackets")));
    }
    // `[]` says nothing about the axes inside it.
    if shape.contains(&0) {
        shape.extend(ty.shape.iter().flatten().skip(shape.len()).map(|size| size.unwrap_or(0)));
    }
    from_words(ty.dtype, &shape, &list.words)
}

struct List<'a, I: Iterator> {
    tokens: Peekable<I>,
    /// The elements so far, in row-major order.
    words: Vec<&'a str>,
}

impl<'a, I: Iterator<Item = &'a str>> List<'a, I> {
    /// Reads an element or a list that lies inside `depth` lists, and gives its shape.
    fn item(&mut self, depth: usize) -> Result<Vec<usize>> {
        match self.tokens.next() {
            Some("[") if depth == MAX_RANK => Err(too_deep()),
            Some("[") => self.rest_of_list(depth + 1),
            Some(mark @ ("]" | ",")) => Err(malformed(format!("expected a number or `[`, got `{mark}`"))),
            Some(word) => {
                self.words.push(word);
                Ok(Vec::new())
            }
            None if depth == 0 => Err(malformed("the value is empty".into())),
            None => Err(malformed("a `[` is not closed; put quotes round a list that has spaces".into())),
        }
    }

    /// Items are set apart by commas, or by spaces as NumPy prints them. Both would hide `[1,5 2,5]`.
    fn rest_of_list(&mut self, depth: usize) -> Result<Vec<usize>> {
        let (mut count, mut first_shape, mut uses_commas) = (0, None, None);
        while self.tokens.next_if_eq(&"]").is_none() {
            let shape = self.item(depth)?;
            let first = first_shape.get_or_insert_with(|| shape.clone());
            if *first != shape {
                let (first, shape) = (describe_shape(first), describe_shape(&shape));
                let position = count + 1;
                return Err(malformed(format!(
                    "a list is ragged: item 1 has the shape {first}, but item {position} has the shape {shape}"
                )));
            }
            let comma = self.tokens.next_if_eq(&",").is_some();
            if self.tokens.peek().is_some_and(|&next| next != "]")
                && *uses_commas.get_or_insert(comma) != comma
            {
                return Err(malformed(
                    "a list has commas between some items only; a decimal point is `.`".into(),
                ));
            }
            count += 1;
        }
        Ok([vec![count], first_shape.unwrap_or_default()].concat())
    }
}

/// Brackets, commas, and the words between them and white space.
fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let end = rest.find(|letter: char| matches!(letter, '[' | ']' | ',') || letter.is_whitespace());
        let token;
        (token, rest) = rest.split_at_checked(end.unwrap_or(rest.len()).max(1))?;
        Some(token)
    })
}

fn from_words(dtype: DType, shape: &[usize], words: &[&str]) -> Result<Tensor> {
    let mut tensor = Tensor::zeros(dtype, shape)?;
    for (place, word) in tensor.bytes_mut().chunks_exact_mut(dtype.size()).zip(words) {
        place.copy_from_slice(&number::parse(word, dtype)?.to_le_bytes()[..dtype.size()]);
    }
    Ok(tensor)
}

fn too_deep() -> Error {
    malformed(format!("the value is nested past the limit of {MAX_RANK} dimensions"))
}

fn malformed(message: String) -> Error {
    Error::new(ErrorKind::Argument, message)
}
