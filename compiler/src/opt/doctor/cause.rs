//! Explains a run that went wrong, by how it differs from the run of its cure.

use super::cure::{Cure, Step};
use super::trial::{Left, Patient, Run, Sign, Trial};
use crate::conversion::UNREALIZED_CAST;
use crate::diagnostic::{Diagnostic, Error, Kind};
use crate::opt::{self, Pass};

pub struct Case<'a, 'c> {
    pub patient: &'a Patient<'a, 'c>,
    /// The user's list, and what it did.
    pub passes: &'a [Pass],
    pub run: &'a Run<'c>,
    pub cure: &'a Cure<'c>,
}

/// Why something went wrong, and what to do about it.
struct Cause {
    why: String,
    remedy: String,
}

impl<'c> Case<'_, 'c> {
    pub fn faults(&self) -> Error {
        let Some(mut error) = self.run.failure.clone().or(self.run.untranslatable.clone()) else {
            // Beside another op that is left, a cast is only a symptom.
            let is_fault = |left: &&Left| left.name != UNREALIZED_CAST || self.run.left.len() == 1;
            return Error(self.run.left.iter().filter(is_fault).map(|left| self.explain(left)).collect());
        };
        if self.cure.run.works() {
            let failed = self.run.failure.as_ref().map(|_| self.run.history.len() - 1);
            let cause =
                failed.and_then(|failed| self.of_misplacing(failed, |trial| !trial.has_failed(), "fails"));
            let Cause { why, remedy } = cause.unwrap_or_else(|| self.of_changes());
            // A verifier reports every op, for one and the same cause.
            error.0.truncate(1);
            error.0[0].notes.extend([why, remedy]);
        }
        error
    }

    fn explain(&self, left: &Left<'c>) -> Diagnostic {
        let sign = Sign::Op(left.name.clone());
        let maker = self.run.makers(&sign).pop();
        let cause = (left.name == UNREALIZED_CAST).then(|| self.of_options()).flatten();
        let cause = cause.or_else(|| self.of_leftover(&sign, maker));
        let Cause { why, remedy } = cause.unwrap_or_else(|| self.of_changes());
        let (what, notes) = match left.name.as_str() {
            UNREALIZED_CAST => ("only casts are left".to_owned(), vec![self.note_on_casts().to_owned()]),
            name => (format!("`{name}` is left"), self.notes_on_op(left, &sign, maker)),
        };
        let fault = Diagnostic::new(Kind::Lowering, format!("{what}: {why}"));
        Diagnostic { place: left.place.clone(), notes, ..fault }.note(remedy)
    }

    fn note_on_casts(&self) -> &'static str {
        let reconcile = Pass::from_flag("reconcile-unrealized-casts");
        match self.patient.after(self.passes.iter().chain([&reconcile])).finish().works() {
            true => "every op is lowered, and each `unrealized_conversion_cast` cancels another",
            false => "every op is lowered, but the passes disagree on a type, so its casts do not cancel",
        }
    }

    fn notes_on_op(&self, left: &Left<'c>, sign: &Sign<'c>, maker: Option<usize>) -> Vec<String> {
        let made = maker.map(|maker| format!("`{}` made it from this line", self.passes[maker].name));
        let mut inputs = self.passes.iter().zip(&self.run.history);
        let passed_over =
            inputs.any(|(pass, census)| pass.name == "convert-to-llvm" && census.contains_key(sign)).then(
                || "`convert-to-llvm` left it behind: it has no pattern for the op in this form".to_owned(),
            );
        let crossing = left.crossing.and_then(|ty| {
            let converter = &self.passes[*self.run.makers(&Sign::CastTo(ty)).first()?].name;
            let crosses = format!("the type `{ty}` crosses into this unconverted op");
            Some(format!("{crosses}: `{converter}` converted it, and had to cast it back"))
        });
        [made, passed_over, crossing].into_iter().flatten().collect()
    }

    /// `maker` is the position of the last of the user's passes that made such an op.
    fn of_leftover(&self, sign: &Sign<'c>, maker: Option<usize>) -> Option<Cause> {
        if self.cure.run.census().contains_key(sign) {
            let remedy = "add a pass that takes it, or write the program without it".into();
            return Some(Cause { why: "none of the usual passes lowers it".into(), remedy });
        }
        let is_gone = |trial: &Trial<'_, 'c>| !trial.has_failed() && !trial.census().contains_key(sign);
        let Some(at) = self.cure.run.remover(sign) else {
            // When the passes are right, it is not made at all.
            let maker = maker?;
            let takes_it = |pass: &&Pass| is_gone(&self.patient.after(self.passes.iter().chain([*pass])));
            return match self.passes[..maker].iter().rev().find(takes_it) {
                Some(taker) => Some(order(taker, &self.passes[maker], "which creates it")),
                None => self.of_misplacing(maker, is_gone, "makes it"),
            };
        };
        let Step { pass, origin: Some(origin) } = &self.cure.steps[at] else { return Some(self.missing(at)) };
        match maker.filter(|maker| maker > origin) {
            Some(maker) => Some(order(pass, &self.passes[maker], "which creates it")),
            None => self.of_misplacing(*origin, is_gone, "does not take it"),
        }
    }

    /// The pass at `origin` in the user's list did not do its job: it ran too soon, or too late.
    fn of_misplacing(
        &self,
        origin: usize,
        does_job: impl Fn(&Trial<'_, 'c>) -> bool,
        verb: &str,
    ) -> Option<Cause> {
        let (pass, at) = (&self.passes[origin], self.place_in_cure(origin)?);
        self.of_refusal(at, &does_job, verb).or_else(|| {
            let belongs_later = |&other: &usize| self.place_in_cure(other).is_some_and(|place| place > at);
            let spoils =
                |&other: &usize| !does_job(&self.patient.after(self.passes[..=other].iter().chain([pass])));
            let spoiler = (0..origin).filter(belongs_later).find(spoils)?;
            Some(order(&self.passes[spoiler], pass, &format!("which then {verb}")))
        })
    }

    /// The user's pass that is step `at` of the cure does its job only there. Blames the last step before it
    /// that it had not had, and without which it does not.
    fn of_refusal(&self, at: usize, does_job: impl Fn(&Trial<'_, 'c>) -> bool, verb: &str) -> Option<Cause> {
        let steps = &self.cure.steps;
        let Step { pass, origin } = &steps[at];
        let is_new = |&before: &usize| steps[before].origin.is_none_or(|other| Some(other) > *origin);
        let is_needed = |&before: &usize| {
            !does_job(&self.patient.after(steps[..before].iter().map(|step| &step.pass).chain([pass])))
        };
        let before = (0..at).rev().filter(is_new).find(is_needed)?;
        if steps[before].origin.is_some() {
            return Some(order(pass, &steps[before].pass, "which prepares its input"));
        }
        let Cause { why, remedy } = self.missing(before);
        Some(Cause { why: format!("{why}, and without it `{}` {verb}", pass.name), remedy })
    }

    /// The first pass to which the cure gives other options.
    fn of_options(&self) -> Option<Cause> {
        let mut kept =
            self.cure.steps.iter().filter_map(|step| Some((&self.passes[step.origin?], &step.pass)));
        let (old, new) = kept.find(|(old, new)| old != new)?;
        Some(Cause {
            why: format!("the options of `{old}` do not fit the program and the other passes"),
            remedy: format!("write it as `{}`", opt::flags(std::slice::from_ref(new))),
        })
    }

    /// Where no experiment shows the cause: the plainest change that the cure makes.
    fn of_changes(&self) -> Cause {
        let dropped = || {
            let name =
                &self.passes[(0..self.passes.len()).find(|&at| self.place_in_cure(at).is_none())?].name;
            Some(Cause {
                why: format!("the pass `{name}` is in the way"),
                remedy: format!("remove `{name}`"),
            })
        };
        let added = || Some(self.missing(self.cure.steps.iter().position(|step| step.origin.is_none())?));
        self.of_options().or_else(dropped).or_else(added).unwrap_or_else(|| Cause {
            why: "the passes are in the wrong order".into(),
            remedy: "put each pass before those that take what it creates".into(),
        })
    }

    /// Where the cure has the pass that is at `origin` in the user's list.
    fn place_in_cure(&self, origin: usize) -> Option<usize> {
        self.cure.steps.iter().position(|step| step.origin == Some(origin))
    }

    /// Step `at` of the cure is not in the user's list.
    fn missing(&self, at: usize) -> Cause {
        let pass = &self.cure.steps[at].pass;
        let remedy = match self.cure.steps[at..].iter().find(|step| step.origin.is_some()) {
            Some(next) => format!("add `{pass}` before `{}`", next.pass.name),
            None => format!("add `{pass}` at the end"),
        };
        Cause { why: format!("the pass `{}` is missing", pass.name), remedy }
    }
}

/// `early` ran before `late`, and must run after it.
fn order(early: &Pass, late: &Pass, clause: &str) -> Cause {
    let (early, late) = (&early.name, &late.name);
    let why = format!("`{early}` ran before `{late}`, {clause}");
    Cause { why, remedy: format!("move `{early}` after `{late}`") }
}
