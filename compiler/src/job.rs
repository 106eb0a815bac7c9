//! What every pass knows about the compilation that it is part of.

use std::cell::RefCell;

use melior::ir::Location;

use crate::diagnostic::Place;

/// The options of one compilation, and the remarks that its passes make.
#[derive(Clone, Debug)]
pub struct Job {
    /// The instruction sets to generate kernels for. With several, they are in the order of
    /// `mgrt_isa`'s levels, and each kernel picks one at run time.
    pub isas: Vec<Isa>,
    /// Whether the indices of loads and stores are checked.
    pub checked: bool,
    /// What `--explain` prints.
    pub remarks: RefCell<Vec<Remark>>,
}

/// A vector instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Isa {
    Sse2,
    Avx2,
    Avx512,
    Neon,
}

/// A decision of the compiler about some source lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// Sorted, and one a line.
    pub places: Vec<Place>,
    pub text: String,
}

impl Job {
    pub fn new(isas: Vec<Isa>) -> Self {
        Self { isas, checked: true, remarks: RefCell::default() }
    }

    pub fn remark<'c>(&self, locations: impl IntoIterator<Item = Location<'c>>, text: impl Into<String>) {
        let mut places: Vec<_> = locations.into_iter().filter_map(Place::of).collect();
        places.sort();
        places.dedup_by(|a, b| (&a.file, a.line) == (&b.file, b.line));
        self.remarks.borrow_mut().push(Remark { places, text: text.into() });
    }
}

impl Isa {
    /// The bytes in a vector register.
    pub fn vector_bytes(self) -> i64 {
        match self {
            Self::Sse2 | Self::Neon => 16,
            Self::Avx2 => 32,
            Self::Avx512 => 64,
        }
    }

    /// The number of vector registers.
    pub fn registers(self) -> i64 {
        match self {
            Self::Sse2 | Self::Avx2 => 16,
            Self::Avx512 | Self::Neon => 32,
        }
    }

    /// LLVM's name for the least CPU that has it.
    pub fn cpu(self) -> &'static str {
        match self {
            Self::Sse2 => "x86-64",
            Self::Avx2 => "x86-64-v3",
            Self::Avx512 => "x86-64-v4",
            Self::Neon => "generic",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Sse2 => "SSE2",
            Self::Avx2 => "AVX2",
            Self::Avx512 => "AVX-512",
            Self::Neon => "NEON",
        }
    }
}
