//! The entry of each public function: `void (Frame *, int64_t *arguments, int64_t *results)`.
//!
//! An entry checks the arguments, calls the function, and hands over its results as independent row-major
//! buffers. If the function has the attribute `mg.destinations`, it also fills buffers that the caller gives.

mod arguments;
mod results;

use melior::dialect::llvm::r#type as llvm;
use melior::ir::TypeLike;

use self::arguments::Argument;
use self::results::Output;
use super::descriptor::{field, is_array, is_unranked, llvm_type, pack, slot, slot_count, stored_bytes};
use super::memory::free;
use super::{frame, symbols};
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::ir::{AttributeExt, Builder, Op, Type, TypeExt, Value, mark};
use crate::job::Job;

/// Marks an entry.
pub const ENTRY: &str = "mg.entry";
/// A function's type as its callers know it, where passes have changed it since.
pub const SIGNATURE: &str = "mg.signature";
/// The name that the program gave to a function that other objects may link with.
pub const PUBLIC_NAME: &str = "mg.public_name";

/// The symbol of a public function's entry.
pub fn symbol(name: &str) -> String {
    format!("mg.entry.{}", symbols::escape(name))
}

/// Records the types of the public functions, before passes that may change them, and tells
/// bufferization that their tensor arguments are not to be written.
pub fn remember(module: Op) {
    for function in module.functions().into_iter().filter(|op| op.is_public() && !op.has(SIGNATURE)) {
        let (inputs, results) = function.signature();
        function.set_attribute(SIGNATURE, Builder::before(function).function_type(&inputs, &results));
        for index in (0..inputs.len()).filter(|&index| inputs[index].is_tensor()) {
            function.set_argument_attribute(index, "bufferization.writable", false);
        }
    }
}

pub fn run(module: Op, _: &Job) -> Result<()> {
    let is_defined = |op: &Op| matches!(op.name(), "func.func" | "llvm.func") && !op.blocks().is_empty();
    let functions: Vec<_> = module.body().ops().into_iter().filter(is_defined).collect();
    let public = functions.iter().filter(|function| function.is_public());
    let public: Vec<_> =
        public.filter_map(|&function| Some((function.symbol()?, Callee::new(function)?))).collect();
    remember(module);
    functions.iter().copied().filter(|function| function.is_public()).for_each(keep_name);
    symbols::rename(module);
    functions.iter().for_each(|function| function.remove_attribute("llvm.emit_c_interface"));
    public.into_iter().try_for_each(|(name, callee)| add_entry(name, callee))
}

fn keep_name(function: Op) {
    let linkage = function.attribute("linkage").map(|linkage| linkage.to_string()).unwrap_or_default();
    if let Some(name) =
        function.symbol().filter(|_| !linkage.contains("internal") && !linkage.contains("private"))
    {
        function.set_attribute(PUBLIC_NAME, name);
    }
}

fn add_entry(name: &str, callee: Callee) -> Result<()> {
    let b = Builder::after(callee.function);
    let pointers = [b.pointer_type(); 3];
    let entry = b.function(&symbol(name), &pointers, &[]);
    entry.remove_attribute("sym_visibility");
    entry.set_attribute(ENTRY, ());
    let b = &b.inside(entry, 0, &pointers);

    let (inputs, results) = &callee.declared;
    let places = slots(b, b.block().argument(1), inputs);
    let arguments =
        (0..inputs.len()).map(|at| Argument::read(b, at, places[at], inputs[at], callee.inputs[at]));
    let arguments: Vec<_> = arguments.collect::<Result<_>>()?;
    let places = slots(b, b.block().argument(2), results);
    let fills = callee.function.has(mark::DESTINATIONS);
    let mut outputs: Vec<_> =
        (0..results.len()).map(|at| Output::new(b, at, places[at], results[at], fills)).collect();

    let mut words: Vec<_> = arguments.iter().map(|argument| argument.words.clone()).collect();
    words.extend(results::offer(b, &mut outputs, &callee.destinations, &arguments));
    let values = callee.call(b, &words)?;
    results::deliver(b, &outputs, &values, &callee.fresh_results(), &arguments);
    arguments.iter().flat_map(|argument| argument.copy).for_each(|copy| free(b, copy));
    b.ret(&[]);
    Ok(())
}

/// Where the slots of each of a list of values begin.
fn slots<'c>(b: &Builder<'c>, start: Value<'c>, types: &[Type<'c>]) -> Vec<Value<'c>> {
    let starts = types.iter().scan(0, |next, &ty| Some(std::mem::replace(next, *next + slot_count(ty))));
    starts.map(|index| slot(b, start, index)).collect()
}

/// A public function, as a `func.func` or an `llvm.func`.
struct Callee<'c> {
    function: Op<'c>,
    /// The argument and result types that its callers know.
    declared: (Vec<Type<'c>>, Vec<Type<'c>>),
    /// The types that it takes now, with memrefs for tensors.
    inputs: Vec<Type<'c>>,
    /// The result that each of its trailing arguments is the destination of.
    destinations: Vec<usize>,
}

impl<'c> Callee<'c> {
    /// Nothing if one of its types does not fit in slots.
    fn new(function: Op<'c>) -> Option<Self> {
        let is_llvm = function.name() == "llvm.func";
        let mut inputs: Vec<_> = function.body().arguments().into_iter().map(Value::ty).collect();
        let destination =
            |index| Some(function.argument_attribute(index, mark::DESTINATION)?.integer()? as usize);
        let destinations: Vec<_> = (0..inputs.len()).filter_map(destination).collect();
        let declared = match function.attribute(SIGNATURE).and_then(|ty| ty.as_type()?.function_parts()) {
            Some(declared) => declared,
            None if is_llvm => (inputs.clone(), Vec::from_iter(function.llvm_result())),
            None => (inputs[..inputs.len() - destinations.len()].to_vec(), function.signature().1),
        };
        if is_llvm || inputs.len() != declared.0.len() + destinations.len() {
            let buffer =
                |ty: Type<'c>| if ty.is_ranked_tensor() { ty.element().memref(&ty.sizes()) } else { ty };
            inputs = declared.0.iter().copied().map(buffer).collect();
        }
        let fits = |&ty: &Type| match is_array(ty) {
            true => stored_bytes(ty.element()).is_some() && !ty.has_memory_space(),
            false => !ty.is_vector() && stored_bytes(ty).is_some() && ty.bits() <= 64,
        };
        let callable = declared.0.iter().chain(&declared.1).all(fits) && !frame::is_variadic(function);
        let in_range =
            destinations.iter().all(|&index| declared.1.get(index).is_some_and(|ty| ty.is_shaped()));
        (callable && in_range).then_some(Self { function, declared, inputs, destinations })
    }

    /// Calls it with the words of each argument.
    fn call(&self, b: &Builder<'c>, words: &[Vec<Value<'c>>]) -> Result<Vec<Value<'c>>> {
        let name = self.function.symbol().unwrap_or_default();
        let lowered = |types: &[Type<'c>]| Vec::from_iter(types.iter().map(|&ty| llvm_type(b, ty)));
        let results = lowered(&self.declared.1);
        if self.function.name() == "func.func" {
            let (inputs, returned) = self.function.signature();
            let takes = lowered(&inputs[..inputs.len() - self.destinations.len()]);
            self.expect(takes == lowered(&self.declared.0) && lowered(&returned) == results)?;
            let arguments: Vec<_> = words.iter().zip(inputs).map(|(words, ty)| pack(b, words, ty)).collect();
            return Ok(b.call(name, &arguments, &returned));
        }
        let words = words.concat();
        let takes = self.function.body().arguments().into_iter().map(Value::ty);
        let several = results.len() > 1;
        let result = if several {
            Some(llvm::r#struct(b.context(), &results, false))
        } else {
            results.first().copied()
        };
        self.expect(takes.eq(words.iter().map(|word| word.ty())) && self.function.llvm_result() == result)?;
        let call = frame::call(b, name, &words, result);
        if let Some(convention) = self.function.attribute("CConv") {
            call.set_attribute("CConv", convention);
        }
        Ok(match several {
            true => (0..).zip(results).map(|(index, ty)| field(b, call.result(0), index, ty)).collect(),
            false => call.results(),
        })
    }

    fn expect(&self, unchanged: bool) -> Result<()> {
        let fault = Diagnostic::new(Kind::Lowering, "the passes changed how this function is called").note(
            "a public function must keep its arguments and results, as descriptors with 64-bit indices",
        );
        if unchanged { Ok(()) } else { Err(fault.at(self.function.location()).into()) }
    }

    /// For each result, whether it is sure to be a row-major buffer that nothing else refers to.
    fn fresh_results(&self) -> Vec<bool> {
        let exits = self.function.blocks().into_iter().flat_map(|block| block.terminator());
        let exits: Vec<_> = exits.filter(|exit| exit.name() == "func.return").collect();
        let is_fresh = |exit: Op<'c>, index: usize| {
            let buffers: Vec<_> = exit.operands().into_iter().map(allocation).collect();
            buffers[index].is_some() && buffers.iter().filter(|&&other| other == buffers[index]).count() == 1
        };
        let fresh = |index| {
            let allocated = !exits.is_empty() && exits.iter().all(|&exit| is_fresh(exit, index));
            self.destinations.contains(&index) || (allocated && !is_unranked(self.declared.1[index]))
        };
        (0..self.declared.1.len()).map(fresh).collect()
    }
}

/// The `memref.alloc` whose whole buffer `value` is, if that starts where the pool's block does.
fn allocation(mut value: Value<'_>) -> Option<Op<'_>> {
    loop {
        let op = value.definition()?;
        match op.name() {
            "memref.cast" | "memref.collapse_shape" | "memref.expand_shape" => value = op.operand(0),
            "memref.reinterpret_cast" if op.has(mark::WHOLE) => value = op.operand(0),
            "memref.alloc" => return super::memory::is_pool_aligned(op).then_some(op),
            _ => return None,
        }
    }
}
