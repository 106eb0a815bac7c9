//! A compiler for the Mountain Goat tensor dialect of MLIR.
