//! Applies patterns until the module is legal.

use indexmap::IndexMap;

use super::{ConversionPatternRewriter, ConversionTarget, RewritePatternSet, TypeConverter, UNREALIZED_CAST};
use crate::diagnostic::{Diagnostic, Error, Kind, Result};
use crate::ir::{Module, Op};

/// Converts what it can. Ops that are unknown to the target may be left, and so may casts.
///
/// # Errors
///
/// If an illegal op is left: one diagnostic for each kind of op. The module is then partly converted.
pub fn apply_partial_conversion(
    module: &mut Module,
    target: &ConversionTarget,
    converter: &TypeConverter,
    patterns: &RewritePatternSet,
) -> Result<()> {
    apply_conversion(Op::module(module), Mode::Partial, target, converter, patterns)
}

/// Converts everything.
///
/// # Errors
///
/// If any op inside the module is left that is not legal, be it a cast: one diagnostic for each kind of op.
/// The module is then partly converted.
pub fn apply_full_conversion(
    module: &mut Module,
    target: &ConversionTarget,
    converter: &TypeConverter,
    patterns: &RewritePatternSet,
) -> Result<()> {
    apply_conversion(Op::module(module), Mode::Full, target, converter, patterns)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Partial,
    Full,
}

/// The ops that patterns make are converted in the next round. Past this many, the patterns form a cycle.
const MAX_ROUNDS: usize = 12;

/// Both drivers, for passes. The caller must hold no handle on anything inside the module.
pub(crate) fn apply_conversion<'c>(
    module: Op<'c>,
    mode: Mode,
    target: &ConversionTarget,
    converter: &'c TypeConverter<'c>,
    patterns: &RewritePatternSet,
) -> Result<()> {
    let mut rewriter = ConversionPatternRewriter::new(converter, module);
    let mut rounds = std::iter::repeat_with(|| Round::run(module, mode, target, patterns, &mut rewriter));
    let failures = match rounds.by_ref().take(MAX_ROUNDS).find(|round| round.rewritten.is_none()) {
        Some(Round { mut failures, .. }) => {
            // Beside another op that is left, a cast is only a symptom.
            if failures.len() > 1 {
                failures.shift_remove(UNREALIZED_CAST);
            }
            failures.into_values().collect()
        }
        None => Vec::from_iter(rounds.next().and_then(|round| round.rewritten).map(|op| {
            failure(op).note(format!("the patterns still apply after {MAX_ROUNDS} rounds: they form a cycle"))
        })),
    };
    let made_casts = rewriter.has_casts();
    rewriter.finish()?;
    if !failures.is_empty() {
        return Err(Error(failures));
    }
    if mode == Mode::Full && made_casts {
        let is_left = |op: &Op| op.name() == UNREALIZED_CAST && target.is_legal(*op) != Some(true);
        if let Some(cast) = module.descendants().into_iter().find(is_left) {
            let (from, to) = (cast.operand(0).ty(), cast.result(0).ty());
            return Err(failure(cast).note(format!("no materialization turns {from} into {to}")).into());
        }
    }
    Ok(())
}

/// One walk over the module.
#[derive(Default)]
struct Round<'c> {
    /// The last op that a pattern took.
    rewritten: Option<Op<'c>>,
    /// By op name.
    failures: IndexMap<&'c str, Diagnostic>,
}

impl<'c> Round<'c> {
    fn run(
        module: Op<'c>,
        mode: Mode,
        target: &ConversionTarget,
        patterns: &RewritePatternSet,
        rewriter: &mut ConversionPatternRewriter<'c>,
    ) -> Self {
        let mut round = Self::default();
        for op in module.descendants() {
            if !rewriter.is_live(op) {
                continue;
            }
            let must_go = match target.is_legal(op) {
                Some(true) => continue,
                Some(false) => true,
                None => mode == Mode::Full,
            };
            match legalize(op, patterns, rewriter) {
                Ok(()) => round.rewritten = Some(op),
                Err(notes) if must_go => {
                    round.failures.entry(op.name()).or_insert_with(|| Diagnostic { notes, ..failure(op) });
                }
                Err(_) => {}
            }
        }
        round
    }
}

/// Applies the first pattern that takes the op, or says why none does.
fn legalize<'c>(
    op: Op<'c>,
    patterns: &RewritePatternSet,
    rewriter: &mut ConversionPatternRewriter<'c>,
) -> Result<(), Vec<String>> {
    let (mut operands, mut reasons) = (None, Vec::new());
    for pattern in patterns.for_op(op) {
        match pattern.match_and_rewrite(op, operands.get_or_insert_with(|| rewriter.start(op)), rewriter) {
            Ok(()) => return Ok(()),
            Err(failure) => reasons.push(format!("a pattern declined it: {}", failure.0)),
        }
    }
    Err(if reasons.is_empty() { vec!["no pattern converts it".to_owned()] } else { reasons })
}

fn failure(op: Op) -> Diagnostic {
    Diagnostic::new(Kind::Lowering, format!("failed to legalize operation '{}'", op.name())).at(op.location())
}
