//! What the fuzz targets require of any text.

use mgcc::ir::{self, Context, Op};
use mgcc::{Source, front};

/// A text is refused with faults that can be shown, or it prints as MLIR that reads back the same.
pub fn check_program(name: &str, bytes: &[u8]) {
    let context = ir::context();
    if let Ok(printed) = read(&context, name, bytes) {
        match read(&context, "printed.mlir", printed.as_bytes()) {
            Ok(again) => assert_eq!(again, printed),
            Err(faults) => panic!("{printed}\n{faults}"),
        }
    }
}

fn read(context: &Context, name: &str, bytes: &[u8]) -> Result<String, String> {
    let source = Source::new(name, bytes).map_err(|faults| faults.render(None, false))?;
    let module = front::read(context, &source).map_err(|faults| faults.render(Some(&source), false))?;
    Ok(front::print(Op::module(&module)))
}
