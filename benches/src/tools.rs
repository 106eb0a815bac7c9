//! MLIR's own tools, and the other programs that the benchmarks start.

use std::process::{Command, Stdio};

/// MLIR's stock lowering of `linalg` on tensors through loops, with its own fusion.
pub const STOCK_LOWERING: &str = "mlir-opt --linalg-fuse-elementwise-ops --canonicalize \
    --one-shot-bufferize='bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map' \
    --convert-linalg-to-loops --convert-scf-to-cf --expand-strided-metadata --lower-affine \
    --llvm-request-c-wrappers --convert-to-llvm --reconcile-unrealized-casts";

/// Runs a line of bash in this package's folder, and gives its output.
pub fn shell(line: &str) -> String {
    let mut bash = Command::new("bash");
    bash.args(["-o", "pipefail", "-c", line])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .stderr(Stdio::inherit());
    let output = bash.output().unwrap();
    assert!(output.status.success(), "`{line}` failed");
    String::from_utf8(output.stdout).unwrap()
}
