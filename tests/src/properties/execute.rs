//! Calls a compiled program in each way that a host can, and compares its results with the oracle's.

use std::fmt::Display;
use std::num::NonZeroUsize;

use fastrand::Rng;
use itertools::{Itertools, izip};
use mgcc::runtime::{Argument, threads};

use super::input::{Input, Layout, Values, pick};
use super::memory::{Fence, Memory, Window, read};
use super::program::Program;
use crate::oracle::{Tensor, View};

/// What is wrong, if anything.
pub type Verdict<T = ()> = Result<T, String>;

pub struct Compiled(mgcc::Function);

impl Compiled {
    pub fn new(program: &Program) -> Verdict<Self> {
        let function = mgcc::compile(program.to_string()).and_then(|module| module.function("main"));
        function.map(Self).map_err(|error| error.to_string())
    }

    /// Checks fresh results, with one thread and with all.
    pub fn check(&self, program: &Program) -> Verdict {
        let alone = threads::with_cap(NonZeroUsize::MIN, || self.run(program, Fence::After))?;
        let together = self.run(program, Fence::Before)?;
        for (&id, alone, together) in izip!(&program.results, &alone, &together) {
            compare(&program.values[id].expected, alone, format_args!("%v{id}"))?;
            compare(alone, together, format_args!("%v{id} with one thread, then with several"))?;
        }
        Ok(())
    }

    /// Checks results in the caller's arrays, of any layout, and then one that lies over an input.
    pub fn check_outputs(&self, program: &Program, rng: &mut Rng) -> Verdict {
        self.check_separate_outputs(program, rng)?;
        let pairs = (0..program.results.len()).cartesian_product(0..program.inputs().count());
        let overlaps = pairs.flat_map(|(result, argument)| {
            let input = program.inputs().nth(argument).unwrap().1;
            let views = overlapping(input, &program.values[program.results[result]].expected);
            views.into_iter().map(move |view| (result, argument, view))
        });
        let Some((result, argument, view)) = rng.choice(overlaps.collect_vec()) else { return Ok(()) };

        let inputs = place_inputs(program, Fence::After, true);
        let output = inputs[argument].window(&view);
        let outputs = (0..=result).map(|index| (index == result).then_some(&output)).collect_vec();
        let results = self.call(program, &inputs, &outputs)?;
        izip!(&program.results, &results).try_for_each(|(&id, actual)| {
            let what = format_args!("%v{id}, with result {result} at {view:?} of argument {argument}");
            compare(&program.values[id].expected, actual, what)
        })
    }

    fn check_separate_outputs(&self, program: &Program, rng: &mut Rng) -> Verdict {
        let expected = program.results.iter().map(|&id| &program.values[id].expected).collect_vec();
        let mut output = |Tensor { dtype, shape, .. }: &Tensor| loop {
            let layout = if rng.bool() { Layout::RowMajor } else { pick(rng, &Layout::ALL) };
            let output = Input::random(rng, *dtype, shape, layout, Values::Ordinary);
            if has_distinct_places(&output.view) {
                return (Memory::new(&output.buffer, Fence::After, true), output);
            }
        };
        let outputs = expected.iter().map(|expected| output(expected)).collect_vec();
        let windows = outputs.iter().map(|(memory, output)| memory.window(&output.view)).collect_vec();
        self.call(
            program,
            &place_inputs(program, Fence::After, false),
            &windows.iter().map(Some).collect_vec(),
        )?;

        // The gaps between an output's elements have to keep what they held.
        for (id, expected, (memory, Input { mut buffer, view })) in izip!(&program.results, expected, outputs)
        {
            izip!(view.places(), &expected.elements)
                .for_each(|(place, &element)| buffer.elements[place] = element);
            let actual = Tensor { shape: buffer.shape.clone(), ..memory.contents(buffer.dtype) };
            compare(&buffer, &actual, format_args!("the buffer of %v{id}'s output, {view:?}"))?;
        }
        Ok(())
    }

    /// The results, from inputs that cannot be written.
    pub fn run(&self, program: &Program, fence: Fence) -> Verdict<Vec<Tensor>> {
        self.call(program, &place_inputs(program, fence, false), &[])
    }

    fn call(
        &self,
        program: &Program,
        inputs: &[Memory],
        outputs: &[Option<&Window>],
    ) -> Verdict<Vec<Tensor>> {
        let windows = izip!(inputs, program.inputs()).map(|(memory, (_, input))| memory.window(&input.view));
        let windows = windows.collect_vec();
        let arguments = windows.iter().map(|window| Argument::Array(window.view())).collect_vec();
        let outputs = outputs.iter().map(|output| output.map(Window::view)).collect_vec();
        let mut fresh = Vec::new();
        let receive = |value: mgcc::runtime::Value| fresh.push(value.into_tensor().unwrap());
        self.0.call_with(&arguments, &outputs, receive).map_err(|error| error.to_string())?;

        let filled = fresh.iter().filter(|tensor| !tensor.bytes().is_empty());
        if !filled.map(|tensor| tensor.as_ptr()).all_unique() {
            return Err("two results share their memory".into());
        }
        let mut fresh = fresh.iter();
        let results = program.results.iter().enumerate().map(|(index, &id)| {
            let view = outputs.get(index).copied().flatten().unwrap_or_else(|| fresh.next().unwrap().view());
            read(view, program.values[id].expected.dtype)
        });
        Ok(results.collect())
    }
}

fn place_inputs(program: &Program, fence: Fence, is_writable: bool) -> Vec<Memory> {
    program.inputs().map(|(_, input)| Memory::new(&input.buffer, fence, is_writable)).collect()
}

/// Ways to lay `result` over `input`'s buffer: as the input, transposed, row-major, and shifted by one.
fn overlapping(input: &Input, result: &Tensor) -> Vec<View> {
    let reversed = (0..input.view.axes.len()).rev().collect_vec();
    let shifted = |view: View| View { offset: view.offset + 1, ..view };
    let views = [input.view.clone(), input.view.clone().permute(&reversed), result.view()];
    let fits = |view: &View| {
        input.buffer.dtype == result.dtype
            && view.shape() == result.shape
            && has_distinct_places(view)
            && view.places().iter().all(|&place| place < input.buffer.elements.len())
    };
    views.clone().into_iter().chain(views.map(shifted)).filter(fits).collect()
}

fn has_distinct_places(view: &View) -> bool {
    view.axes.iter().all(|&(size, stride)| size <= 1 || stride != 0) || view.shape().contains(&0)
}

/// Checks that each element of `actual` is one that `expected` allows. For exact elements, that is equal bits.
pub fn compare(expected: &Tensor, actual: &Tensor, what: impl Display) -> Verdict {
    if expected.shape != actual.shape {
        return Err(format!("{what}: expected the shape {:?}, got {:?}", expected.shape, actual.shape));
    }
    let pairs = izip!(&expected.elements, &actual.elements).enumerate();
    let mut wrong = pairs.filter(|(_, (expected, actual))| !expected.allows(**actual));
    let Some((index, (allowed, got))) = wrong.next() else { return Ok(()) };
    let (shape, others) = (&expected.shape, wrong.count());
    Err(format!(
        "{what}, of shape {shape:?}: element {index} is {got:?}, not {allowed:?}; {others} more are wrong"
    ))
}
