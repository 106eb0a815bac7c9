//! Explains a run that went wrong, by how it differs from the run of its cure.

use super::cure::{Cure, Step};
use super::trial::{Left, Patient, Run, Sign, Trial};
use crate::conversion::UNREALIZED_CAST;
use crate::diagnostic::{Diagnostic, Error, Kind};
use crate::opt::Pass;

pub struct Case<'a, 'c> {
    pub patient: &'a Patient<'a, 'c>,
    /// The user's list, and what it did.
    pub passes: &'a [Pass],
    pub run: &'a Run<'c>,
    pub cure: Option<&'a Cure<'c>>,
}

/// Why something went wrong, and what to do about it.
struct Cause {
    why: String,
    remedy: String,
}

impl<'c> Case<'_, 'c> {
    pub fn faults(&self) -> Error {
        if let Some(error) = self.run.failure.as_ref().or(self.run.untranslatable.as_ref()) {
            let mut error = error.clone();
            let cause = match self.run.failure {
                Some(_) => self.cure.and_then(|cure| self.of_failure(cure, self.run.history.len() - 1)),
                None => self.cure.and_then(|cure| self.of_changes(cure)),
            };
            error.0[0].notes.extend(cause.into_iter().flat_map(|cause| [cause.why, cause.remedy]));
            return error;
        }
        // Beside another op that is left, a cast is only a symptom.
        let is_fault = |left: &&Left| left.name != UNREALIZED_CAST || self.run.left.len() == 1;
        Error(self.run.left.iter().filter(is_fault).map(|left| self.explain(left)).collect())
    }

    fn explain(&self, left: &Left<'c>) -> Diagnostic {
        let sign = Sign::Op(left.name.clone());
        let maker = self.run.makers(&sign).pop();
        let cause = self.cure.map(|cure| self.of_leftover(cure, &sign, maker)).unwrap_or_else(|| Cause {
            why: "none of the usual passes lowers the whole program".into(),
            remedy: "add a pass that takes this op, or write the program without it".into(),
        });
        let is_cast = left.name == UNREALIZED_CAST;
        let what = if is_cast { "only casts are left".into() } else { format!("`{}` is left", left.name) };
        let mut fault = Diagnostic::new(Kind::Lowering, format!("{what}: {}", cause.why));
        fault.place = left.place.clone();

        let ran_on_it = |(pass, census): (&Pass, &super::trial::Census)| {
            pass.name == "convert-to-llvm" && census.contains_key(&sign)
        };
        if is_cast {
            let reconcile = Pass::from_flag("reconcile-unrealized-casts");
            fault.notes.push(
                match self.patient.after(self.passes.iter().chain([&reconcile])).finish().works() {
                    true => {
                        "every op is lowered, and each `unrealized_conversion_cast` cancels another".into()
                    }
                    false => {
                        "every op is lowered, but the passes disagree on a type, so its casts do not cancel"
                            .into()
                    }
                },
            );
        } else if let Some(maker) = maker {
            fault.notes.push(format!("`{}` made it from this line", self.passes[maker].name));
        }
        if !is_cast && self.passes.iter().zip(&self.run.history).any(ran_on_it) {
            fault
                .notes
                .push("`convert-to-llvm` left it behind: it has no pattern for the op in this form".into());
        }
        if let Some(ty) = left.crossing.filter(|_| !is_cast)
            && let Some(&converter) = self.run.makers(&Sign::CastTo(ty)).first()
        {
            let converter = &self.passes[converter].name;
            fault.notes.push(format!(
                "the type `{ty}` crosses into this unconverted op: `{converter}` converted it, and had to cast it back"
            ));
        }
        fault.note(cause.remedy)
    }

    /// `maker` is the position of the last pass that made such an op.
    fn of_leftover(&self, cure: &Cure<'c>, sign: &Sign<'c>, maker: Option<usize>) -> Cause {
        let is_gone = |trial: &Trial<'_, 'c>| !trial.has_failed() && !trial.census().contains_key(sign);
        let cause = match cure.run.remover(sign).map(|at| (at, &cure.steps[at])) {
            Some((at, Step { origin: None, pass })) => Some(Cause {
                why: format!("the pass `{}` is missing", pass.name),
                remedy: self.add(cure, at),
            }),
            Some((at, Step { origin: Some(origin), pass })) => match maker.filter(|maker| maker > origin) {
                Some(maker) => Some(order(pass, &self.passes[maker], "which creates it")),
                None => self.of_refusal(cure, at, is_gone, "does not take it"),
            },
            // It is not made at all when the passes are right.
            None => maker
                .and_then(|maker| self.place_in(cure, maker))
                .and_then(|at| self.of_refusal(cure, at, is_gone, "makes it")),
        };
        cause.or_else(|| self.of_changes(cure)).unwrap_or_else(|| Cause {
            why: "the passes are in an order that does not lower it".into(),
            remedy: "put each pass before those that take what it creates".into(),
        })
    }

    /// The pass at `origin` in the user's list failed.
    fn of_failure(&self, cure: &Cure<'c>, origin: usize) -> Option<Cause> {
        let failed = &self.passes[origin];
        let Some(at) = self.place_in(cure, origin) else { return self.of_changes(cure) };
        let too_late = || {
            let runs_later = |&other: &usize| self.place_in(cure, other).is_some_and(|place| place > at);
            let spoils = |&other: &usize| {
                self.patient.after(self.passes[..=other].iter().chain([failed])).has_failed()
            };
            let spoiler = (0..origin).filter(runs_later).find(spoils)?;
            Some(order(&self.passes[spoiler], failed, "which cannot take what it leaves"))
        };
        let too_soon = self.of_refusal(cure, at, |trial| !trial.has_failed(), "fails");
        too_soon.or_else(too_late).or_else(|| self.of_changes(cure))
    }

    /// The user's pass that is step `at` of the cure does its job only there. Blames the last step before it
    /// that it had not had, and without which it does not.
    fn of_refusal(
        &self,
        cure: &Cure<'c>,
        at: usize,
        does_job: impl Fn(&Trial<'_, 'c>) -> bool,
        verb: &str,
    ) -> Option<Cause> {
        let Step { pass, origin } = &cure.steps[at];
        let is_new = |&before: &usize| cure.steps[before].origin.is_none_or(|other| Some(other) > *origin);
        let is_needed = |&before: &usize| {
            let earlier = cure.steps[..before].iter().map(|step| &step.pass);
            !does_job(&self.patient.after(earlier.chain([pass])))
        };
        let before = (0..at).rev().filter(is_new).find(is_needed)?;
        let needed = &cure.steps[before];
        Some(match needed.origin {
            Some(_) => order(pass, &needed.pass, "which prepares its input"),
            None => Cause {
                why: format!(
                    "the pass `{}` is missing, and without it `{}` {verb}",
                    needed.pass.name, pass.name
                ),
                remedy: self.add(cure, before),
            },
        })
    }

    /// The first option or pass that the cure does without, or else the first pass that it adds.
    fn of_changes(&self, cure: &Cure<'c>) -> Option<Cause> {
        let changed =
            |(origin, pass): (usize, &Pass)| match self.place_in(cure, origin).map(|at| &cure.steps[at].pass)
            {
                Some(kept) if kept == pass => None,
                Some(kept) => Some(Cause {
                    why: format!("the options of `{pass}` do not fit the program and the other passes"),
                    remedy: format!("write it as `{}`", crate::opt::flags(std::slice::from_ref(kept))),
                }),
                None => Some(Cause {
                    why: format!("the pass `{}` is in the way", pass.name),
                    remedy: format!("remove `{}`", pass.name),
                }),
            };
        self.passes.iter().enumerate().find_map(changed).or_else(|| {
            let at = cure.steps.iter().position(|step| step.origin.is_none())?;
            Some(Cause {
                why: format!("the pass `{}` is missing", cure.steps[at].pass.name),
                remedy: self.add(cure, at),
            })
        })
    }

    /// Where the cure has the pass that is at `origin` in the user's list.
    fn place_in(&self, cure: &Cure, origin: usize) -> Option<usize> {
        cure.steps.iter().position(|step| step.origin == Some(origin))
    }

    fn add(&self, cure: &Cure, at: usize) -> String {
        let pass = &cure.steps[at].pass;
        match cure.steps[at..].iter().find(|step| step.origin.is_some()) {
            Some(next) => format!("add `{pass}` before `{}`", next.pass.name),
            None => format!("add `{pass}` at the end"),
        }
    }
}

/// `early` ran before `late`, and must run after it.
fn order(early: &Pass, late: &Pass, clause: &str) -> Cause {
    let (early, late) = (&early.name, &late.name);
    Cause {
        why: format!("`{early}` ran before `{late}`, {clause}"),
        remedy: format!("move `{early}` after `{late}`"),
    }
}
