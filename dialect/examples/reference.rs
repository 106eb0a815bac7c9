//! Prints the op reference, which is kept as `docs/ops.md`.

fn main() {
    print!("{}", mgcc_dialect::reference());
}
