//! An executable's `main`, which gives the runtime its command line and a table of its functions.

use melior::dialect::llvm::r#type as llvm;
use melior::ir::attribute::{DenseElementsAttribute, IntegerAttribute};
use mgcc_runtime::Signature;

use super::wrapper::{declare, define, finish};
use crate::ir::{Attribute, Builder, Op, TypeExt};
use crate::lower::descriptor::aggregate;
use crate::lower::entry;
use crate::lower::frame::call;
use crate::lower::sites::{address_of, global};

const MAIN: &str = "main";
const RUNTIME_MAIN: &str = "mgrt_main";
const SIGNATURES: &str = "mg.signatures";
const ENTRIES: &str = "mg.entries";

/// Returns the symbol of `main`.
pub fn add_main(module: Op, signatures: &[Signature]) -> String {
    let b = &Builder::at_end(module.body(), module.location());
    let (int, word, pointer) = (b.int_type(32), b.int_type(64), b.pointer_type());
    let table = Signature::encode(signatures);
    add_bytes(module, SIGNATURES, &table);

    let entries = llvm::array(pointer, signatures.len() as u32);
    let initializer = &b.inside(global(module, ENTRIES, entries), 0, &[]);
    let addresses =
        signatures.iter().map(|signature| address_of(initializer, &entry::symbol(&signature.name)));
    finish(initializer, Some(aggregate(initializer, entries, (0..).map(|index| vec![index]).zip(addresses))));

    declare(b, RUNTIME_MAIN, &[int, pointer, pointer, word, pointer], Some(int));
    let b = &define(b, MAIN, &[int, pointer], Some(int));
    let length = b.op("llvm.mlir.constant").attr("value", table.len() as i64).value(word);
    let tables = vec![address_of(b, SIGNATURES), length, address_of(b, ENTRIES)];
    let status = call(b, RUNTIME_MAIN, &[b.block().arguments(), tables].concat(), Some(int));
    finish(b, Some(status.result(0)));
    MAIN.into()
}

/// A constant of these bytes and a NUL, since MLIR has no empty one.
fn add_bytes(module: Op, name: &str, bytes: &[u8]) {
    let byte = Builder::at_end(module.body(), module.location()).int_type(8);
    let element = |&value: &u8| IntegerAttribute::new(byte, (value as i8).into()).into();
    let elements: Vec<Attribute> = bytes.iter().chain(&[0]).map(element).collect();
    let value = DenseElementsAttribute::new(byte.tensor(&[elements.len() as i64]), &elements);
    let global = global(module, name, llvm::array(byte, elements.len() as u32));
    global.set_attribute("value", Attribute::from(value.expect("the elements have the tensor's type")));
}
