//! Run-time checks on upstream ops.

use super::{failure, loops, stock};
use crate::diagnostic::Result;
use crate::ir::Op;
use crate::job::Job;

pub fn run(module: Op, _: &Job) -> Result<()> {
    failure::pin_assertions(module);
    stock::run(module, loops::EXPOSE)
}
