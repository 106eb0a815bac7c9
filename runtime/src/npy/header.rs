//! The header of a `.npy` file: a magic string, a version, a length and a Python dictionary.

use std::io::Read;

use super::unreadable;
use crate::limits::{MAX_NPY_HEADER_BYTES, MAX_RANK};
use crate::{Class, DType, Error, ErrorKind, Result};

const MAGIC: &[u8] = b"\x93NUMPY";

/// The data starts at a multiple of this.
const ALIGNMENT: usize = 64;

/// NumPy's letter for each family of types.
const LETTERS: [(char, Class); 5] = [
    ('b', Class::Bool),
    ('i', Class::Signed),
    ('u', Class::Unsigned),
    ('f', Class::Float),
    ('c', Class::Complex),
];

pub struct Header {
    pub dtype: DType,
    pub big_endian: bool,
    pub fortran_order: bool,
    pub shape: Vec<usize>,
}

impl Header {
    pub fn read(stream: &mut impl Read) -> Result<Self> {
        let mut magic = Vec::new();
        stream.take(MAGIC.len() as u64).read_to_end(&mut magic).map_err(unreadable)?;
        if magic.starts_with(b"PK") {
            return Err(wrong("it is a `.npz` archive; save each array with `numpy.save`".into()));
        } else if !MAGIC.starts_with(&magic) {
            return Err(wrong("it is not a `.npy` file, as `numpy.save` writes".into()));
        }
        let mut next = |count: usize| {
            let mut bytes = vec![0; count];
            stream.read_exact(&mut bytes).map(|()| bytes).map_err(unreadable)
        };
        let length = match next(2)?[0] {
            1 => next(2)?,
            2 | 3 => next(4)?,
            version => return Err(wrong(format!("its format has version {version}, and mgcc reads 1 to 3"))),
        };
        let length = length.iter().rev().fold(0, |length, &byte| length << 8 | usize::from(byte));
        if length > MAX_NPY_HEADER_BYTES {
            return Err(wrong(format!("its header is past the limit of {MAX_NPY_HEADER_BYTES} bytes")));
        }
        Self::parse(&String::from_utf8_lossy(&next(length)?))
    }

    fn parse(dictionary: &str) -> Result<Self> {
        let dictionary = dictionary.replace('"', "'").replace(char::is_whitespace, "");
        let malformed = |key| wrong(format!("its header has no valid `{key}`"));
        let after = |key, opening| dictionary.split_once(&format!("'{key}':{opening}")).map(|(_, rest)| rest);
        let enclosed = |key, opening, closing| Some(after(key, opening)?.split_once(closing)?.0);

        if after("descr", "[").is_some() {
            return Err(wrong("its dtype is structured; save each field as an array of its own".into()));
        }
        let code = enclosed("descr", "'", '\'').ok_or_else(|| malformed("descr"))?;
        let dtype = dtype(code.trim_start_matches(['<', '>', '|', '=']))?;
        let fortran_order = after("fortran_order", "True").is_some();
        if !fortran_order && after("fortran_order", "False").is_none() {
            return Err(malformed("fortran_order"));
        }
        // Python 2 wrote `3L`.
        let size = |size: &str| size.trim_end_matches('L').parse().ok();
        let shape =
            enclosed("shape", "(", ')').and_then(|sizes| sizes.split_terminator(',').map(size).collect());
        let shape: Vec<_> = shape.ok_or_else(|| malformed("shape"))?;
        if shape.len() > MAX_RANK {
            return Err(wrong(format!("its rank is {}, past the limit of {MAX_RANK}", shape.len())));
        }
        Ok(Self { dtype, big_endian: code.starts_with('>'), fortran_order, shape })
    }
}

/// The header of version 1 for a row-major array.
pub fn encode(dtype: DType, shape: &[usize]) -> Vec<u8> {
    let letter: String = LETTERS.iter().filter(|row| row.1 == dtype.class()).map(|row| row.0).collect();
    let sizes = shape.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
    let sizes = if shape.len() == 1 { sizes + "," } else { sizes };
    let text =
        format!("{{'descr': '<{letter}{}', 'fortran_order': False, 'shape': ({sizes}), }}", dtype.size());
    let start = MAGIC.len() + 4;
    let length = (start + text.len() + 1).next_multiple_of(ALIGNMENT) - start;
    let text = format!("{text:0$}\n", length - 1);
    [MAGIC, &[1, 0], &(length as u16).to_le_bytes(), text.as_bytes()].concat()
}

/// The type with a code such as `f8`.
fn dtype(code: &str) -> Result<DType> {
    let known = |&(letter, class)| DType::from_class(class, code.strip_prefix(letter)?.parse().ok()?);
    LETTERS.iter().find_map(known).ok_or_else(|| {
        let contents = match code.chars().next() {
            Some('O') => "Python objects",
            Some('U' | 'S') => "strings",
            Some('M' | 'm') => "dates or times",
            Some('f' | 'c') => "long doubles",
            _ => "opaque elements",
        };
        wrong(format!("it holds {contents} (NumPy's code `{code:.40}`), which mgcc cannot take"))
    })
}

fn wrong(message: String) -> Error {
    Error::new(ErrorKind::File, message)
}
