//! Numbers and memrefs as MLIR's `RunnerUtils.h` writes them.

use std::fmt::{self, Display};

use crate::abi::DESCRIPTOR_HEADER_SLOTS;
use crate::{DType, Number, View};

/// Shows a memref's descriptor, and with `{:#}` its data too.
pub struct Memref<'a> {
    pub view: View<'a>,
    pub words: &'a [i64],
}

impl Display for Memref<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (base, offset, rank) = (self.words[1], self.words[2], self.view.shape().len());
        let (sizes, strides) = self.words[DESCRIPTOR_HEADER_SLOTS..].split_at(rank);
        write!(
            f,
            "base@ = {base:#x} rank = {rank} offset = {offset} sizes = {sizes:?} strides = {strides:?}"
        )?;
        if !f.alternate() {
            return Ok(());
        }
        f.write_str(" data = \n")?;
        let shape = if rank == 0 { &[1] } else { self.view.shape() };
        self.write_data(f, shape, 1, &mut self.view.numbers())
    }
}

impl Memref<'_> {
    fn write_data(
        &self,
        f: &mut fmt::Formatter<'_>,
        shape: &[usize],
        depth: usize,
        numbers: &mut impl Iterator<Item = Number>,
    ) -> fmt::Result {
        let Some((&size, inner)) = shape.split_first() else {
            return numbers.next().map_or(Ok(()), |number| self.write_element(f, number));
        };
        f.write_str("[")?;
        for at in 0..size {
            if at > 0 {
                write!(f, ", {}{:depth$}", if inner.is_empty() { "" } else { "\n" }, "")?;
            }
            self.write_data(f, inner, depth + 1, numbers)?;
        }
        f.write_str("]")
    }

    fn write_element(&self, f: &mut fmt::Formatter<'_>, number: Number) -> fmt::Result {
        match number {
            // C++ streams take `int8_t` for a character.
            Number::Integer(value) if self.view.dtype() == DType::I8 => {
                write!(f, "{}", char::from(value as u8))
            }
            Number::Integer(value) => write!(f, "{value}"),
            Number::Float(value) => f.write_str(&general(value)),
            Number::Complex(real, imaginary) => write!(f, "({},{})", general(real), general(imaginary)),
        }
    }
}

/// C's `%g`.
pub fn general(value: f64) -> String {
    let mut text = [0_u8; 32];
    // SAFETY: the format takes one double, and at most the buffer's length is written.
    let length = unsafe { libc::snprintf(text.as_mut_ptr().cast(), text.len(), c"%g".as_ptr(), value) };
    String::from_utf8_lossy(&text[..length as usize]).into_owned()
}
