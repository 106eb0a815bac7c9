//! Writes a file whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use crate::{Error, ErrorKind, Result};

/// Replaces the file at `path`, or the one that it links to, with what `fill` writes.
///
/// The new file has the permissions `mode`, less the umask. A device or a pipe is written to directly.
pub fn replace(path: &Path, mode: u32, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    let written = match fs::metadata(path) {
        Ok(existing) if !existing.is_file() => File::create(path).and_then(|mut file| fill(&mut file)),
        Ok(_) => path.canonicalize().and_then(|target| write_and_rename(&target, mode, fill)),
        Err(_) => write_and_rename(path, mode, fill),
    };
    written
        .map_err(|error| Error::new(ErrorKind::File, format!("cannot write `{}`: {error}", path.display())))
}

fn write_and_rename(
    path: &Path,
    mode: u32,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).mode(mode).open(path);
    let folder = path.parent().unwrap_or(path);
    let mut temporary = tempfile::Builder::new().prefix(".mgcc").make_in(folder, create)?;
    fill(temporary.as_file_mut())?;
    temporary.persist(path).map(drop).map_err(|failure| failure.error)
}
