//! One element as text, such that it reads back to the same bits.

use std::fmt::{self, Display, LowerExp};

use crate::{Class, DType, Error, ErrorKind, Number, Result};

/// Shows an element with the shortest digits that read back the same.
pub(crate) struct Digits(pub DType, pub Number);

/// Magnitudes that are written without an exponent, as in Python.
const POSITIONAL: std::ops::Range<f64> = 1e-4..1e16;

/// Every integer below this is an `f64`.
const EXACT_INTEGERS: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

impl Display for Digits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.1 {
            Number::Integer(value) => write!(f, "{value}"),
            Number::Float(value) => write_real(f, self.0, value),
            Number::Complex(real, imaginary) => {
                write_real(f, self.0, real)?;
                f.write_str(if imaginary.is_sign_negative() && !imaginary.is_nan() { "-" } else { "+" })?;
                write_real(f, self.0, imaginary.abs())?;
                f.write_str("j")
            }
        }
    }
}

fn write_real(f: &mut fmt::Formatter<'_>, dtype: DType, value: f64) -> fmt::Result {
    fn write(f: &mut fmt::Formatter<'_>, digits: impl Display + LowerExp, value: f64) -> fmt::Result {
        if value == 0.0 || POSITIONAL.contains(&value.abs()) {
            write!(f, "{digits}")
        } else {
            write!(f, "{digits:e}")
        }
    }
    match dtype.part_size() {
        _ if value.is_nan() => f.write_str("nan"),
        2 => write(f, shortest_half(dtype, value), value),
        4 => write(f, value as f32, value),
        _ => write(f, value, value),
    }
}

/// The decimal with the fewest digits that rounds to this 16-bit float.
fn shortest_half(dtype: DType, value: f64) -> f64 {
    let bits = |value| Number::Float(value).to_bits(dtype).ok();
    let mut decimals = (0..5).filter_map(|places| format!("{value:.places$e}").parse().ok());
    decimals.find(|&decimal| bits(decimal) == bits(value)).unwrap_or(value)
}

/// The bits of the element that `word` spells.
pub(super) fn parse(word: &str, dtype: DType) -> Result<u128> {
    let number = match dtype.class() {
        _ if word.eq_ignore_ascii_case("true") => Some(Number::Integer(1)),
        _ if word.eq_ignore_ascii_case("false") => Some(Number::Integer(0)),
        Class::Float => real(word, dtype).map(Number::Float),
        Class::Complex => complex(word, dtype),
        _ => integer(word).map(Number::Integer),
    };
    let refuse = |message| Err(Error::new(ErrorKind::Argument, message));
    let Some(number) = number else {
        let wanted =
            if real(word, dtype).is_some() { format!("a value of {dtype}") } else { "a number".into() };
        return refuse(format!("`{word:.40}` is not {wanted}"));
    };
    let bits = number.to_bits(dtype)?;
    let (real, imaginary) = Number::from_bits(dtype, bits).parts();
    if (real.is_infinite() || imaginary.is_infinite()) && !word.contains(['i', 'I']) {
        return refuse(format!("{word:.40} is out of range for {dtype}"));
    }
    Ok(bits)
}

/// An `f32` is read as one, since going through `f64` would round twice.
fn real(word: &str, dtype: DType) -> Option<f64> {
    if dtype.part_size() == 4 { word.parse::<f32>().ok().map(f64::from) } else { word.parse().ok() }
}

fn integer(word: &str) -> Option<i128> {
    let whole = |value: &f64| value.fract() == 0.0 && value.abs() < EXACT_INTEGERS;
    word.parse().ok().or_else(|| word.parse().ok().filter(whole).map(|value| value as i128))
}

/// `1`, `2j` or `1+2j`, with or without Python's parentheses.
fn complex(word: &str, dtype: DType) -> Option<Number> {
    let word = word.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(word);
    let Some(parts) = word.strip_suffix('j') else { return Some(Number::Complex(real(word, dtype)?, 0.0)) };
    let mut signs = parts.rmatch_indices(['+', '-']).map(|(at, _)| at);
    Some(match signs.find(|&at| at > 0 && !parts[..at].ends_with(['e', 'E'])) {
        Some(at) => Number::Complex(real(&parts[..at], dtype)?, real(&parts[at..], dtype)?),
        None => Number::Complex(0.0, real(parts, dtype)?),
    })
}
