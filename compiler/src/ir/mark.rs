//! The attributes that one pass leaves for a later one. A user's text may bring only [`ASSERTION`].

/// On a `cf.assert` of ours, whose message shows the operands of its comparison.
pub const ASSERTION: &str = "mg.check";
/// On a `cf.assert` whose failure is the caller's fault.
pub const OF_ARGUMENT: &str = "mg.of_argument";
/// On an op whose sizes have been checked, or a function that needs no more checks.
pub const CHECKED: &str = "mg.checked";

/// On an op that fusion has made. All of its loops count, so that the stages of a kernel agree on them.
pub const FUSED: &str = "mg.fused";
/// On a fused op that is the next stage in the kernel of the op before it.
pub const FOLLOWS: &str = "mg.follows";
/// On a fused op that is a matrix product. A sum of products that only looks like one may not use FMA.
pub const PRODUCT: &str = "mg.product";
/// On a `linalg` op: why it fits no kernel.
pub const UNFIT: &str = "mg.unfit";
/// On an op that runs only when a kernel cannot, and is not worth the optimiser's time.
pub const RARE: &str = "mg.rare";

/// On a tensor argument: the number of the `Order` that the JIT promises for it.
pub const LAYOUT: &str = "mg.layout";
/// On a tensor argument: the last size that the JIT promises for it.
pub const INNER: &str = "mg.inner";
/// On a tensor argument: the first size that the JIT promises for it.
pub const OUTER: &str = "mg.outer";
/// On a function whose callers may give buffers for its results.
pub const DESTINATIONS: &str = "mg.destinations";
/// On an argument that is such a buffer: the position of its result.
pub const DESTINATION: &str = "mg.destination";
/// On a `memref.reinterpret_cast` that gives a whole buffer another row-major shape.
pub const WHOLE: &str = "mg.whole";

/// On a function of generated vector code, which needs no checks and little optimisation.
pub const KERNEL: &str = "mg.kernel";
/// On a function: the CPU that it is for, if that is not the module's.
pub const CPU: &str = "mg.cpu";
/// On a module with loops of scalars, which needs LLVM's whole optimiser.
pub const OPTIMIZE: &str = "mg.optimize";
