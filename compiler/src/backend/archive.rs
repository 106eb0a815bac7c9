//! Makes a static library that shows only its own API, so that any two link into one program.

use object::build::elf::Builder;
use object::elf::STB_LOCAL;
use rustc_hash::FxHashSet;

use super::system;
use crate::diagnostic::Result;

const MAGIC: &[u8] = b"!<arch>\n";
const HEADER_BYTES: usize = 60;

/// An archive in the GNU format, of an index and one object: the program with its own copy of the runtime.
pub fn of(object: &[u8], exported: &[String]) -> Result<Vec<u8>> {
    let object = hide_all_but(object, exported)
        .map_err(|error| system(format!("cannot make the archive: {error}")))?;
    let names: Vec<u8> = exported.iter().flat_map(|name| name.bytes().chain([0])).collect();
    let index_bytes = 4 * (1 + exported.len()) + names.len();
    let offset = MAGIC.len() + HEADER_BYTES + index_bytes.next_multiple_of(2);
    let numbers = std::iter::once(exported.len()).chain(exported.iter().map(|_| offset));
    let index: Vec<u8> = numbers.flat_map(|number| (number as u32).to_be_bytes()).chain(names).collect();

    let mut archive = MAGIC.to_vec();
    for (name, member) in [("/", index), ("program.o/", object)] {
        archive.extend(format!("{name:16}{0:<12}{0:<6}{0:<6}{1:<8}{2:<10}`\n", 0, 644, member.len()).bytes());
        archive.extend(member);
        archive.resize(archive.len().next_multiple_of(2), b'\n');
    }
    Ok(archive)
}

fn hide_all_but(object: &[u8], exported: &[String]) -> object::build::Result<Vec<u8>> {
    let exported: FxHashSet<_> = exported.iter().map(String::as_bytes).collect();
    let mut builder = Builder::read(object)?;
    for symbol in &mut builder.symbols {
        if symbol.section.is_some() && !exported.contains(symbol.name.as_slice()) {
            symbol.set_st_info(STB_LOCAL, symbol.st_type());
        }
    }
    let mut hidden = Vec::new();
    builder.write(&mut hidden)?;
    Ok(hidden)
}
