//! Files that the API reads and writes.

use mgcc::Target;
use mgcc::runtime::npy;

use super::{ADD, fails, program};
use crate::support::Scratch;

/// A `.npy` file of this version, as NumPy's format description gives it.
fn npy_file(version: u8, dtype: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{dtype}', 'fortran_order': {fortran}, 'shape': {shape}, }}\n");
    let length = &(header.len() as u32).to_le_bytes()[..if version == 1 { 2 } else { 4 }];
    [b"\x93NUMPY", &[version, 0][..], length, header.as_bytes(), data].concat()
}

#[test]
fn every_form_of_npy_file_gives_the_same_values() {
    let values = |file: Vec<u8>| npy::read(&file[..], None).unwrap().as_slice::<i16>().unwrap().to_vec();
    for version in 1..=3 {
        assert_eq!(
            values(npy_file(version, "<i2", "False", "(2, 2)", &[1, 0, 2, 0, 3, 0, 4, 0])),
            [1, 2, 3, 4]
        );
        assert_eq!(
            values(npy_file(version, ">i2", "True", "(2, 2)", &[0, 1, 0, 3, 0, 2, 0, 4])),
            [1, 2, 3, 4]
        );
        assert_eq!(values(npy_file(version, "<i2", "False", "()", &[7, 0])), [7]);
    }
}

#[test]
fn a_wrong_npy_file_is_refused_by_its_cause() {
    let read = |file: Vec<u8>| Ok(npy::read(&file[..], None)?);
    fails(read(npy_file(1, "<i2", "False", "(4,)", &[1, 0])), &["truncated"]);
    fails(read(npy_file(1, "|O", "False", "(1,)", &[0; 8])), &["object"]);
}

#[test]
fn a_failed_export_leaves_the_old_file() {
    let (scratch, target) = (Scratch::new(), Target::new(None, None).unwrap());
    let (old, missing) = (scratch.write("out", "old"), scratch.path("missing.so"));
    fails(program(ADD).export(&old, &target, &[missing]), &["missing.so"]);
    assert_eq!(scratch.read("out"), b"old");
}
