//! Arrays as nested lists, one innermost list a line.

use std::fmt::{self, Display};

use super::Digits;
use crate::{Tensor, Value, View};

/// `{:#}` shortens an array with more elements than this, as NumPy does.
const MAX_UNSHORTENED: usize = 1000;

/// How many items it then shows at each end of an axis.
const EDGE: usize = 3;

/// A nested list that reads back to the same values. `{:#}` leaves out the middle of a large one.
impl Display for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let items = self.shape().iter().take_while(|&&size| size > 0);
        let items = items.fold(1, |count: usize, &size| count.saturating_mul(size));
        write_list(f, self, &mut Vec::new(), f.alternate() && items > MAX_UNSHORTENED)
    }
}

impl Display for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.view().fmt(f)
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(dtype, number) => Digits(*dtype, *number).fmt(f),
            Self::Tensor(tensor) => tensor.fmt(f),
        }
    }
}

/// Writes the part of `view` whose leading indices are `index`.
fn write_list(
    f: &mut fmt::Formatter<'_>,
    view: &View<'_>,
    index: &mut Vec<usize>,
    shorten: bool,
) -> fmt::Result {
    let Some(&size) = view.shape().get(index.len()) else {
        return view.get(index).map_or(Ok(()), |number| Digits(view.dtype(), number).fmt(f));
    };
    let depth = index.len() + 1;
    let separate = |f: &mut fmt::Formatter<'_>| match depth == view.shape().len() {
        true => f.write_str(", "),
        false => write!(f, ",\n{:depth$}", ""),
    };
    let skipped = if shorten && size > 2 * EDGE { EDGE..size - EDGE } else { 0..0 };
    f.write_str("[")?;
    for at in (0..skipped.start).chain(skipped.end..size) {
        if at > 0 {
            separate(f)?;
        }
        if at > 0 && at == skipped.end {
            f.write_str("...")?;
            separate(f)?;
        }
        index.push(at);
        write_list(f, view, index, shorten)?;
        index.pop();
    }
    f.write_str("]")
}
