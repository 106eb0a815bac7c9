"""Turns a NumPy function into a program in the mg dialect, by running it on stand-ins.

Each module uses only those before it: `errors`, `graph` (the MLIR text), `layout`, `shape`, `tracer`
(the stand-in for an array), `number` (for a Python scalar), `formulas`, then NumPy's functions in
`elementwise`, `views`, `reductions` and `products`, then `numpy_twin`, `names`, `call`,
`captures`, `inputs` and `program`.
"""

# Importing these fills the tracer's tables of NumPy functions.
from . import elementwise, products, reductions, views  # noqa: F401
