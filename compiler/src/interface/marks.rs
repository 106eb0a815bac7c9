//! Passes leave `mg.*` attributes for later passes, which believe them. So a user's text may bring none.

use crate::ir::{Op, mark};

/// Removes the marks from a module, its ops and their arguments.
pub fn forget_marks(module: Op) {
    let is_mark = |name: &str| name.starts_with("mg.") && name != mark::ASSERTION;
    for op in std::iter::once(module).chain(module.descendants()) {
        op.discardable_names()
            .into_iter()
            .filter(|name| is_mark(name))
            .for_each(|name| op.remove_attribute(name));
        op.remove_argument_attributes(is_mark);
    }
}
