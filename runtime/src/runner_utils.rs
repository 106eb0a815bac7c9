//! The functions of MLIR's runner libraries that programs commonly call, with the same output.
#![allow(unsafe_code)]

mod format;

use std::ffi::{CStr, c_char};
use std::io::Write;
use std::time::{Duration, SystemTime};

use self::format::{Memref, general};
use crate::abi::DESCRIPTOR_HEADER_SLOTS;
use crate::symbols::{Symbol, export};
use crate::{DType, Number, output};

/// An unranked memref: a rank and a descriptor.
#[repr(C)]
#[derive(Clone, Copy)]
struct Unranked {
    rank: usize,
    descriptor: *const i64,
}

macro_rules! memref_printers {
    ($suffix:literal, $dtype:ident) => {
        &[
            export!(concat!("printMemref", $suffix), fn(memref: Unranked) {
                // SAFETY: a program's declarations of external functions are trusted.
                print(format_args!("Unranked Memref {:#}\n", unsafe { memref.of(DType::$dtype) }));
            }),
            export!(concat!("_mlir_ciface_printMemref", $suffix), fn(memref: &Unranked) {
                // SAFETY: as above.
                print(format_args!("Unranked Memref {:#}\n", unsafe { memref.of(DType::$dtype) }));
            }),
            export!(concat!("_mlir_ciface_printMemrefShape", $suffix), fn(memref: &Unranked) {
                // SAFETY: as above.
                print(format_args!("Unranked Memref {}\n", unsafe { memref.of(DType::$dtype) }));
            }),
        ]
    };
}

macro_rules! ranked_printers {
    ($($rank:literal $suffix:literal $dtype:ident),*) => {
        &[$(export!(concat!("_mlir_ciface_printMemref", $rank, "d", $suffix), fn(descriptor: *const i64) {
            // SAFETY: a program's declarations of external functions are trusted.
            print(format_args!("Memref {:#}\n", unsafe { Unranked { rank: $rank, descriptor }.of(DType::$dtype) }));
        })),*]
    };
}

pub(crate) const SYMBOLS: &[&[Symbol]] = &[
    VECTOR_PRINT,
    OTHERS,
    memref_printers!("F64", F64),
    memref_printers!("F32", F32),
    memref_printers!("F16", F16),
    memref_printers!("BF16", BF16),
    memref_printers!("I64", I64),
    memref_printers!("I32", I32),
    memref_printers!("I16", I16),
    memref_printers!("I8", I8),
    memref_printers!("Ind", U64),
    memref_printers!("C64", ComplexF64),
    memref_printers!("C32", ComplexF32),
    ranked_printers!(
        0 "F32" F32, 1 "F32" F32, 2 "F32" F32, 3 "F32" F32, 4 "F32" F32, 1 "F64" F64, 1 "I8" I8, 1 "I32" I32,
        1 "I64" I64, 1 "Ind" U64, 1 "C32" ComplexF32, 1 "C64" ComplexF64
    ),
];

/// What `vector.print` lowers to.
const VECTOR_PRINT: &[Symbol] = &[
    export!("printI64", fn(value: i64) { append(&value.to_string()) }),
    export!("printU64", fn(value: u64) { append(&value.to_string()) }),
    export!("printF64", fn(value: f64) { append(&general(value)) }),
    export!("printF32", fn(value: f32) { append(&general(value.into())) }),
    export!("printF16", fn(bits: u16) { append(&general(Number::from_bits(DType::F16, bits.into()).parts().0)) }),
    export!("printBF16", fn(bits: u16) { append(&general(Number::from_bits(DType::BF16, bits.into()).parts().0)) }),
    export!("printOpen", fn() { append("( ") }),
    export!("printClose", fn() { append(" )") }),
    export!("printComma", fn() { append(", ") }),
    export!("printNewline", fn() { print(format_args!("\n")) }),
    export!("printString", fn(text: *const c_char) {
        // SAFETY: the lowering passes a terminated string.
        output::write_for_program(|out| out.write_all(unsafe { CStr::from_ptr(text) }.to_bytes()));
    }),
];

const OTHERS: &[Symbol] = &[
    export!("rtclock", fn() -> f64 { since_epoch().as_secs_f64() }),
    export!("_mlir_ciface_nanoTime", fn() -> i64 { since_epoch().as_nanos() as i64 }),
    export!("printFlops", fn(flops: f64) { _ = writeln!(std::io::stderr(), "{:.6} GFLOPS", flops / 1e9) }),
    export!("memrefCopy", fn(element_bytes: usize, source: &Unranked, target: &Unranked) {
        // SAFETY: MLIR's lowering of `memref.copy` passes two live memrefs of one shape.
        unsafe { copy(element_bytes, 0, (*source, source.word(2)), (*target, target.word(2))) }
    }),
];

impl Unranked {
    /// # Safety
    /// The descriptor and its data are alive, and have this rank and type.
    unsafe fn of<'a>(self, dtype: DType) -> Memref<'a> {
        // SAFETY: the caller's promise.
        unsafe {
            let view = crate::View::from_descriptor(dtype, self.rank, self.descriptor);
            let words = std::slice::from_raw_parts(self.descriptor, crate::abi::descriptor_slots(self.rank));
            Memref { view, words }
        }
    }

    /// # Safety
    /// The descriptor is alive, and has this many words.
    unsafe fn word(self, index: usize) -> isize {
        // SAFETY: the caller's promise.
        unsafe { *self.descriptor.add(index) as isize }
    }
}

/// Copies the axes from `axis` on. Each memref comes with the offset of the first such element.
///
/// # Safety
/// Both memrefs are alive, and have one shape and elements of this size.
unsafe fn copy(element_bytes: usize, axis: usize, source: (Unranked, isize), target: (Unranked, isize)) {
    // SAFETY: the caller's promise.
    unsafe {
        if axis == source.0.rank {
            let element = |(memref, offset): (Unranked, isize)| {
                memref.descriptor.add(1).cast::<*mut u8>().read().offset(offset * element_bytes as isize)
            };
            return element(target).copy_from(element(source), element_bytes);
        }
        for at in 0..source.0.word(DESCRIPTOR_HEADER_SLOTS + axis) {
            let step = |(memref, offset): (Unranked, isize)| {
                (memref, offset + at * memref.word(DESCRIPTOR_HEADER_SLOTS + memref.rank + axis))
            };
            copy(element_bytes, axis + 1, step(source), step(target));
        }
    }
}

fn append(text: &str) {
    output::append(text.as_bytes());
}

fn print(text: std::fmt::Arguments<'_>) {
    output::write_for_program(|out| out.write_fmt(text));
}

fn since_epoch() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
