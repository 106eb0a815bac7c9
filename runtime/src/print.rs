//! What `mg.print` calls: `mgrt_print_<dtype>`, which takes an unranked memref.
#![allow(unsafe_code)]

use crate::symbols::{Symbol, export};
use crate::{DType, View, output};

macro_rules! printers {
    ($($name:literal $dtype:ident),*) => {
        &[$(export!(concat!("mgrt_print_", $name), fn(rank: usize, descriptor: *const i64) {
            // SAFETY: generated code passes a live descriptor of this rank and type.
            let view = unsafe { View::from_descriptor(DType::$dtype, rank, descriptor) };
            output::write_for_program(|out| output::write_array(out, &view));
        })),*]
    };
}

pub(crate) const SYMBOLS: &[Symbol] = printers!(
    "f64" F64, "f32" F32, "f16" F16, "bf16" BF16, "i1" I1, "i8" I8, "i16" I16, "i32" I32, "i64" I64,
    "ui8" U8, "ui16" U16, "ui32" U32, "ui64" U64, "index" Index
);
