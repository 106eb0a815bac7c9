//! NumPy's `.npy` files.

mod header;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use self::header::Header;
use crate::{DType, Error, ErrorKind, Result, Tensor, file};

/// The array in a `.npy` file, in row-major order.
pub fn load(path: &Path) -> Result<Tensor> {
    let read = || {
        let file = File::open(path).map_err(unreadable)?;
        let length =
            file.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
        read(file, length)
    };
    read().map_err(|error| error.about(format_args!("cannot read `{}`", path.display())))
}

/// The array at the start of a stream. With its `length`, a short stream is refused before any allocation.
pub fn read(stream: impl Read, length: Option<u64>) -> Result<Tensor> {
    let mut stream = stream.take(length.unwrap_or(u64::MAX));
    let Header { dtype, big_endian, fortran_order, mut shape } = Header::read(&mut stream)?;
    if Tensor::bytes_needed(dtype, &shape)? as u64 > stream.limit() {
        return Err(unreadable(io::ErrorKind::UnexpectedEof.into()));
    }
    if fortran_order {
        shape.reverse();
    }
    let mut tensor = Tensor::zeros(dtype, &shape)?;
    stream.read_exact(tensor.bytes_mut()).map_err(unreadable)?;
    if big_endian {
        tensor.bytes_mut().chunks_exact_mut(dtype.part_size()).for_each(<[u8]>::reverse);
    }
    if dtype == DType::I1 {
        tensor.bytes_mut().iter_mut().for_each(|byte| *byte = (*byte != 0).into());
    }
    if fortran_order { tensor.transposed() } else { Ok(tensor) }
}

/// Writes a `.npy` file, whole or not at all. NumPy has no `bf16`, which is saved as `f32`.
pub fn save(path: &Path, tensor: &Tensor) -> Result<()> {
    if tensor.dtype() == DType::BF16 {
        return save(path, &tensor.view().to_tensor(DType::F32)?);
    }
    let header = header::encode(tensor.dtype(), tensor.shape());
    file::replace(path, 0o666, |file| file.write_all(&header).and_then(|()| file.write_all(tensor.bytes())))
}

fn unreadable(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => Error::new(ErrorKind::File, "the file is truncated"),
        _ => Error::new(ErrorKind::File, error.to_string()),
    }
}
