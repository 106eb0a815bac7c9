//! Finds a list of passes that works: completes the user's from a recipe, then undoes each needless change.

use super::recipe::{self, Row};
use super::trial::{Patient, Run};
use crate::opt::{Pass, names};
use crate::pipeline::Stage;

/// A list of passes that was tried.
pub struct Cure<'c> {
    pub steps: Vec<Step>,
    pub run: Run<'c>,
}

#[derive(Clone)]
pub struct Step {
    pub pass: Pass,
    /// Its position in the user's list, unless the cure added it.
    pub origin: Option<usize>,
}

/// How far a cure departs from the user's list. Each allows what those before it do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Liberty {
    Add,
    /// The recipe's order. A pass that it lacks stays behind the pass before it.
    Reorder,
    /// A pass that the recipe lacks goes first.
    Gather,
    /// The recipe's options.
    Configure,
    /// A pass that the recipe lacks goes.
    Drop,
}

/// The nearest list that works, or if there is none, the user's with all of MLIR's lowerings in order.
pub fn find<'c>(patient: &Patient<'_, 'c>, given: &[Pass]) -> Cure<'c> {
    let mut recipes = [recipe::stock(), recipe::ours()];
    if given.iter().filter_map(|pass| names::ours(&pass.name)).any(|pass| pass.stage > Stage::Fused) {
        recipes.reverse();
    }
    let cure = recipes.iter().find_map(|recipe| {
        let attempt = |liberty| {
            let cure = complete(patient, recipe, arrange(given, recipe, liberty));
            cure.run.works().then(|| shrink(patient, given, cure))
        };
        // Another pass can often make up for one that is out of place, but moving that one is the cure.
        let is_sorted = arrange(given, recipe, Liberty::Add).is_sorted_by_key(|&(rank, _)| rank);
        let mild = [attempt(Liberty::Add), (!is_sorted).then(|| attempt(Liberty::Reorder)).flatten()];
        let mild = mild.into_iter().flatten().min_by_key(|cure| cure.steps.len());
        mild.or_else(|| [Liberty::Gather, Liberty::Configure, Liberty::Drop].into_iter().find_map(attempt))
    });
    let stock = recipe::stock();
    cure.unwrap_or_else(|| complete(patient, &stock, arrange(given, &stock, Liberty::Reorder)))
}

pub fn passes(steps: &[Step]) -> Vec<Pass> {
    steps.iter().map(|step| step.pass.clone()).collect()
}

/// The user's passes, each with the number of rows of the recipe that belong before or with it.
fn arrange(given: &[Pass], recipe: &[Row], liberty: Liberty) -> Vec<(usize, Step)> {
    let (mut ranked, mut rank) = (Vec::new(), 0);
    for (origin, pass) in given.iter().enumerate() {
        let mut step = Step { pass: pass.clone(), origin: Some(origin) };
        match recipe.iter().position(|row| row.holds(pass)) {
            Some(row) => {
                rank = row + 1;
                if liberty >= Liberty::Configure {
                    step.pass.options = recipe[row].pass().options;
                }
            }
            None if liberty == Liberty::Drop => continue,
            None if liberty >= Liberty::Gather => rank = 0,
            None => {}
        }
        ranked.push((rank, step));
    }
    if liberty >= Liberty::Reorder {
        ranked.sort_by_key(|&(rank, _)| rank);
    }
    ranked
}

/// Runs the user's passes, and each other of the recipe, if it is wanted once all above it have run.
fn complete<'c>(patient: &Patient<'_, 'c>, recipe: &[Row], ranked: Vec<(usize, Step)>) -> Cure<'c> {
    let (mut trial, mut steps, mut done) = (patient.start(), Vec::new(), 0);
    for (number, row) in recipe.iter().enumerate() {
        let due = ranked.iter().rposition(|&(rank, _)| rank <= number + 1).map_or(0, |last| last + 1);
        for (_, step) in &ranked[std::mem::replace(&mut done, due)..due] {
            trial.apply(&step.pass);
            steps.push(step.clone());
        }
        if row.is_wanted(trial.census()) && !ranked.iter().any(|(_, step)| row.holds(&step.pass)) {
            trial.apply(&row.pass());
            steps.push(Step { pass: row.pass(), origin: None });
        }
    }
    Cure { steps, run: trial.finish() }
}

/// Takes out each added pass, and gives back each dropped pass and each option, if the list then still works.
fn shrink<'c>(patient: &Patient<'_, 'c>, given: &[Pass], mut cure: Cure<'c>) -> Cure<'c> {
    let adopt = |cure: &mut Cure<'c>, change: &dyn Fn(&mut Vec<Step>)| {
        let mut steps = cure.steps.clone();
        change(&mut steps);
        let run = patient.run(&passes(&steps));
        if run.works() {
            *cure = Cure { steps, run };
        }
    };
    for added in cure.steps.clone().into_iter().filter(|step| step.origin.is_none()) {
        adopt(&mut cure, &|steps| steps.retain(|step| step.origin.is_some() || step.pass != added.pass));
    }
    let changed = |step: &Step| step.origin.is_some_and(|origin| given[origin] != step.pass);
    for (origin, pass) in given.iter().enumerate() {
        let step = Step { pass: pass.clone(), origin: Some(origin) };
        match cure.steps.iter().position(|step| step.origin == Some(origin)) {
            Some(at) if changed(&cure.steps[at]) => adopt(&mut cure, &|steps| steps[at] = step.clone()),
            Some(_) => {}
            None => {
                let earlier = |step: &Step| step.origin.is_some_and(|other| other < origin);
                let at = cure.steps.iter().rposition(earlier).map_or(0, |last| last + 1);
                adopt(&mut cure, &|steps| steps.insert(at, step.clone()));
            }
        }
    }
    cure
}
