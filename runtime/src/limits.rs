//! Every limit of the product, as `docs/limits.md` lists them. Input past one of the limits on input is refused with a message that names it.

/// The longest source text, in bytes.
pub const MAX_SOURCE_BYTES: usize = 256 << 20;

/// How deep brackets, regions and expressions may nest, in a program or a value.
pub const MAX_NESTING: usize = 256;

/// The most dimensions of a tensor or memref.
pub const MAX_RANK: usize = 16;

/// The most ops in a program once its calls are inlined.
pub const MAX_INLINED_OPS: usize = 1_000_000;

/// The most memory that the pool keeps for reuse, in bytes.
pub const MAX_POOL_BYTES: usize = 1 << 30;

/// The most threads that one kernel uses, the caller included.
pub const MAX_THREADS: usize = 256;

/// The longest header of a `.npy` file, in bytes.
pub const MAX_NPY_HEADER_BYTES: usize = 1 << 16;

/// The most faults that are reported for one program.
pub const MAX_ERRORS: usize = 100;
