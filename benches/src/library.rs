//! The kernels as shared libraries: through MLIR's stock lowering, and as mgcc compiles them for any CPU.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::marker::PhantomData;
use std::path::Path;
use std::{mem, ptr, slice};

use mgcc::{Program, Stage, Target};
use ndarray::Array2;
use tempfile::TempDir;

use crate::kernels::PROGRAM;
use crate::tools::{STOCK_LOWERING, shell};

pub struct Library {
    code: libloading::Library,
    /// Whether it has mgcc's checked entries, and not only MLIR's.
    is_checked: bool,
}

/// A result, which is released on drop.
pub struct Matrix<T> {
    descriptor: Descriptor,
    release: Option<Release>,
    element: PhantomData<T>,
}

/// MLIR's descriptor of a matrix.
#[repr(C)]
#[derive(Default)]
struct Descriptor {
    allocated: *mut c_void,
    aligned: *mut c_void,
    offset: usize,
    sizes: [usize; 2],
    strides: [usize; 2],
}

type Release = unsafe extern "C" fn(*mut Descriptor);

const NO_MESSAGE: *mut c_void = ptr::null_mut();

/// Calls the C function at an address, with the types of the arguments that it is given.
macro_rules! call {
    ($address:ident($($argument:expr),*) -> $result:ty) => {{
        let _ = mem::transmute::<*const (), extern "C" fn($(call!(@type $argument)),*) -> $result>($address)($($argument),*);
    }};
    (@type $argument:expr) => { _ };
}

impl Library {
    /// At `-O3`, for this CPU.
    pub fn stock() -> Self {
        Self::build(false, |program, path| {
            let linalg = path.with_extension("mlir");
            std::fs::write(&linalg, program.emit(Stage::Linalg, &Target::host()).unwrap()).unwrap();
            shell(&format!(
                "{STOCK_LOWERING} {linalg:?} | mlir-translate --mlir-to-llvmir | \
                 clang -O3 -march=native -Wno-override-module -shared -fPIC -x ir - -lm -o {path:?}"
            ));
        })
    }

    pub fn portable() -> Self {
        Self::build(true, |program, path| program.export(path, &Target::default(), &[]).unwrap())
    }

    fn build(is_checked: bool, write: impl Fn(&Program, &Path)) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("kernels.so");
        write(mgcc::compile(PROGRAM).unwrap().program(), &path);
        // SAFETY: the library is compiled from our own program.
        Self { code: unsafe { libloading::Library::new(path) }.unwrap(), is_checked }
    }

    /// A call of the kernel `name` on `inputs`, which must be what it takes.
    pub fn bind<'a, T>(&'a self, name: &str, inputs: &'a [Array2<T>]) -> impl Fn() -> Matrix<T> + use<'a, T> {
        let inputs: Vec<_> = inputs.iter().map(Descriptor::of).collect();
        let is_checked = self.is_checked;
        let entry = self.address(&if is_checked {
            format!("{name}_checked")
        } else {
            format!("_mlir_ciface_{name}")
        });
        // SAFETY: this is the type that the header gives it.
        let release = is_checked
            .then(|| unsafe { mem::transmute::<_, Release>(self.address(&format!("{name}_release"))) });
        move || {
            let mut result = Matrix { descriptor: Descriptor::default(), release, element: PhantomData };
            let out = &raw mut result.descriptor;
            // SAFETY: these are the entries' types. A checked entry that fails leaves the result empty.
            unsafe {
                match (is_checked, &inputs[..]) {
                    (true, [a]) => call!(entry(a, out, NO_MESSAGE) -> i32),
                    (true, [a, b]) => call!(entry(a, b, out, NO_MESSAGE) -> i32),
                    (true, [a, b, c]) => call!(entry(a, b, c, out, NO_MESSAGE) -> i32),
                    (false, [a, b]) => call!(entry(out, a, b) -> ()),
                    (false, [a, b, c]) => call!(entry(out, a, b, c) -> ()),
                    _ => unreachable!("no kernel has such an entry"),
                }
            }
            result
        }
    }

    fn address(&self, name: &str) -> *const () {
        // SAFETY: any symbol can be read as an address.
        *unsafe { self.code.get(name.as_bytes()) }.unwrap()
    }
}

impl Descriptor {
    fn of<T>(array: &Array2<T>) -> Self {
        let data = array.as_ptr().cast_mut().cast();
        Self {
            allocated: data,
            aligned: data,
            offset: 0,
            sizes: array.dim().into(),
            strides: [array.ncols(), 1],
        }
    }
}

impl<T> Matrix<T> {
    pub fn as_slice(&self) -> &[T] {
        let Descriptor { aligned, offset, sizes: [rows, columns], .. } = self.descriptor;
        assert!(!aligned.is_null(), "the call failed");
        // SAFETY: a result is row-major, and lives until it is released.
        unsafe { slice::from_raw_parts(aligned.cast::<T>().add(offset), rows * columns) }
    }
}

impl<T> Drop for Matrix<T> {
    fn drop(&mut self) {
        // SAFETY: each kind of entry has its own way to release a result.
        unsafe {
            match self.release {
                Some(release) => release(&mut self.descriptor),
                None => libc::free(self.descriptor.allocated),
            }
        }
    }
}
