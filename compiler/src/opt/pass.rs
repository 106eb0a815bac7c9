//! One pass, with its options.

use std::fmt;

use itertools::Itertools;
use melior::pass::PassManager;
use melior::utility;
use mgcc_runtime::command::quote;

use super::names;
use crate::diagnostic::{Diagnostic, Kind, Result, nearest};
use crate::ir::{Context, Op, run_pipeline};
use crate::job::Job;

/// A pass of ours or of MLIR's. It displays as in `--pass-pipeline`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pass {
    pub name: String,
    /// As MLIR reads them: `index-bitwidth=32 use-bare-ptr-memref-call-conv`.
    pub options: String,
    /// The ops inside the module that it is nested under, outermost first.
    pub anchors: Vec<String>,
}

impl Pass {
    /// The pass of a flag without its dashes: `NAME` or `NAME=OPTIONS`.
    pub fn from_flag(flag: &str) -> Self {
        let (name, options) = flag.split_once('=').unwrap_or((flag, ""));
        Self { name: name.to_owned(), options: options.to_owned(), anchors: Vec::new() }
    }

    /// Checks its name and options, without running it.
    pub fn check(&self, context: &Context) -> Result<()> {
        match names::ours(&self.name) {
            None => self.resolve(context).map(drop),
            Some(_) if self.options.is_empty() && self.anchors.is_empty() => Ok(()),
            Some(_) => {
                Err(wrong(format!("`{}` has no options, and runs on the whole module", self.name)).into())
            }
        }
    }

    /// Runs it on a module, which it then verifies.
    pub fn run(&self, module: Op, job: &Job) -> Result<()> {
        let ran = match names::ours(&self.name) {
            Some(ours) => (ours.run)(module, job),
            None => run_pipeline(module, &self.resolve(module.context())?),
        };
        ran.and_then(|()| module.verify()).map_err(|mut error| {
            error.0[0].notes.push(format!("in the pass `{}`", self.name));
            error
        })
    }

    /// The text that MLIR takes for it. As in `mlir-opt`, a pass on one kind of op is nested under that.
    fn resolve(&self, context: &Context) -> Result<String> {
        utility::register_all_passes();
        let refusal = |text: &str| {
            let manager = PassManager::new(context);
            let parsed = utility::parse_pass_pipeline(
                manager.as_operation_pass_manager(),
                &format!("builtin.module({text})"),
            );
            parsed.err().map(|error| error.to_string())
        };
        // Brackets or commas in a name would make other passes of it.
        if self.name.is_empty() || !self.name.chars().all(super::parse::is_in_name) {
            return Err(self.unknown().into());
        }
        let Some(why) = refusal(&self.to_string()) else { return Ok(self.to_string()) };
        let anchor = why.split_once("restricted to '").and_then(|(_, rest)| rest.split('\'').next());
        match anchor.filter(|_| self.anchors.is_empty()) {
            Some(anchor) => Self { anchors: vec![anchor.to_owned()], ..self.clone() }.resolve(context),
            None if why.contains("does not refer to a registered pass") => Err(self.unknown().into()),
            None => Err(wrong(format!("cannot make the pass `{self}`")).note(why.trim_end()).into()),
        }
    }

    fn unknown(&self) -> Diagnostic {
        match names::successor(&self.name) {
            Some(successor) => wrong(format!("MLIR has retired the pass `{}`", self.name))
                .note(format!("`{successor}` has taken its place")),
            None => wrong(format!("unknown pass `{}`", self.name)).suggest(nearest(&self.name, names::all())),
        }
    }
}

/// The passes as arguments of `mgcc opt` or `mlir-opt`, quoted for a shell.
pub fn flags(passes: &[Pass]) -> String {
    if passes.iter().any(|pass| !pass.anchors.is_empty()) {
        return format!("--pass-pipeline={}", quote(&format!("builtin.module({})", passes.iter().join(","))));
    }
    let flag = |pass: &Pass| match pass.options.as_str() {
        "" => format!("--{}", pass.name),
        options => format!("--{}={}", pass.name, quote(options)),
    };
    passes.iter().map(flag).join(" ")
}

pub(super) fn wrong(message: String) -> Diagnostic {
    Diagnostic::new(Kind::System, message)
}

impl fmt::Display for Pass {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.anchors.iter().try_for_each(|anchor| write!(f, "{anchor}("))?;
        f.write_str(&self.name)?;
        if !self.options.is_empty() {
            write!(f, "{{{}}}", self.options)?;
        }
        f.write_str(&")".repeat(self.anchors.len()))
    }
}
