//! Failure as a return: gives the caller's frame to each function that can fail or allocate, and turns
//! checks into branches that fill it in. Works on the `llvm` dialect.
//!
//! The frame is the last argument, so that an indirect call can pass it to a function that ignores it.

use melior::dialect::llvm::r#type as llvm;
use melior::ir::attribute::DictionaryAttribute;
use rustc_hash::{FxHashMap, FxHashSet};

use super::descriptor::is_set;
use super::entry::ENTRY;
use super::failure::CHECK;
use super::memory::{ALLOCATE, FREE};
use super::sites::Sites;
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::ir::{AttributeExt, Block, Builder, Op, Type, Value};

/// Marks a function that has been given a frame as its last argument.
pub const FRAMED: &str = "mg.framed";
pub const LEAVE: &str = "mgrt_leave";
/// Stands for the callee of every indirect call.
const INDIRECT: &str = "";
/// The weights of a check's two ways.
const LIKELY: [i32; 2] = [2000, 1];

pub fn thread(module: Op) -> Result<()> {
    let functions: Vec<_> = module.body().ops().into_iter().filter(|op| op.name() == "llvm.func").collect();
    let framed = framed(module, &functions)?;
    let allocates = functions.iter().any(|function| function.symbol() == Some(ALLOCATE));
    let mut sites = Sites::new(module);
    for function in functions {
        match function.symbol().unwrap_or_default() {
            name if !framed.contains(name) => {}
            CHECK => function.erase(),
            name @ (ALLOCATE | FREE) => declare_runtime(function, name),
            _ => {
                let is_entry = function.has(ENTRY);
                let frame = if is_entry { function.body().argument(0) } else { add_frame(function)? };
                Unwinder { function, frame, fail: None, unwind: None }.rewrite(&framed, &mut sites);
                if is_entry && allocates {
                    leave_on_return(function, frame);
                }
            }
        }
    }
    if allocates && module.body().ops().iter().any(|op| op.has(ENTRY)) {
        let b = Builder::at_start(module.body(), module.location());
        let ty = llvm::function(llvm::void(b.context()), &[b.pointer_type()], false);
        b.op("llvm.func").attr("sym_name", LEAVE).attr("function_type", ty).regions(1).build();
    }
    Ok(())
}

/// The functions that need a frame: those from which a check or the pool can be reached.
fn framed<'c>(module: Op<'c>, functions: &[Op<'c>]) -> Result<FxHashSet<&'c str>> {
    let defined: FxHashSet<_> =
        functions.iter().filter(|op| !op.blocks().is_empty()).flat_map(|op| op.symbol()).collect();
    let mut callers: FxHashMap<_, Vec<_>> = FxHashMap::default();
    let mut escaping = Vec::new();
    for top in module.body().ops() {
        for op in top.descendants() {
            if let Some(callee) = callee(op) {
                callers.entry(callee).or_default().extend(top.symbol());
            } else if let Some(taken) = symbol(op, "global_name").filter(|name| defined.contains(name)) {
                let is_external = |name| name != INDIRECT && !defined.contains(name);
                if op.result(0).uses().iter().any(|(user, _)| callee(*user).is_some_and(is_external)) {
                    escaping.push((taken, op));
                } else {
                    // Any indirect call may reach it, so they all agree on taking a frame.
                    callers.entry(taken).or_default().push(INDIRECT);
                    callers.entry(INDIRECT).or_default().push(taken);
                }
            }
        }
    }
    let (mut framed, mut pending) = (FxHashSet::default(), vec![CHECK, ALLOCATE, FREE]);
    while let Some(name) = pending.pop() {
        if framed.insert(name) {
            pending.extend(callers.remove(name).unwrap_or_default());
        }
    }
    match escaping.into_iter().find(|(name, _)| framed.contains(name)) {
        None => Ok(framed),
        Some((_, op)) => Err(Diagnostic::new(Kind::Lowering, "this function is passed to external code")
            .note("it allocates or has run-time checks, and external code cannot pass a failure back")
            .at(op.location())
            .into()),
    }
}

fn symbol<'c>(op: Op<'c>, attribute: &str) -> Option<&'c str> {
    op.attribute(attribute)?.text()
}

fn callee(op: Op<'_>) -> Option<&str> {
    (op.name() == "llvm.call").then(|| symbol(op, "callee").unwrap_or(INDIRECT))
}

/// The runtime takes the frame first.
fn declare_runtime(function: Op, name: &str) {
    let b = Builder::before(function);
    let (result, argument) = if name == ALLOCATE {
        // So that LLVM knows, as it does of `malloc`, that the buffer overlaps nothing.
        function.set_attribute("res_attrs", b.parse_attribute("[{llvm.noalias, llvm.align = 64 : i64}]"));
        (b.pointer_type(), b.int_type(64))
    } else {
        (llvm::void(b.context()), b.pointer_type())
    };
    function.set_attribute("function_type", llvm::function(result, &[b.pointer_type(), argument], false));
}

pub fn is_variadic(function: Op) -> bool {
    function.attribute("function_type").is_some_and(|ty| ty.to_string().ends_with("...)>"))
}

fn add_frame(function: Op<'_>) -> Result<Value<'_>> {
    let b = Builder::before(function);
    if is_variadic(function) {
        let message = "a variadic function cannot allocate memrefs or have run-time checks";
        return Err(Diagnostic::new(Kind::Lowering, message).at(b.location).into());
    }
    let frame = function.body().add_argument(b.pointer_type(), b.location);
    let inputs: Vec<_> = function.body().arguments().into_iter().map(Value::ty).collect();
    let result = function.llvm_result().unwrap_or_else(|| llvm::void(b.context()));
    function.set_attribute("function_type", llvm::function(result, &inputs, false));
    function.set_attribute(FRAMED, ());
    add_argument_attributes(function);
    Ok(frame)
}

fn add_argument_attributes(op: Op) {
    if let Some(mut all) = op.attribute("arg_attrs").and_then(|all| all.elements()) {
        all.push(DictionaryAttribute::new(op.context(), &[]).into());
        op.set_attribute("arg_attrs", all);
    }
}

fn leave_on_return<'c>(entry: Op<'c>, frame: Value<'c>) {
    for exit in entry.blocks().into_iter().flat_map(Block::terminator).filter(|op| op.name() == "llvm.return")
    {
        call(&Builder::before(exit), LEAVE, &[frame], None);
    }
}

/// An `llvm.call`.
pub fn call<'c>(b: &Builder<'c>, name: &str, arguments: &[Value<'c>], result: Option<Type<'c>>) -> Op<'c> {
    let call = b.op("llvm.call").attr("callee", b.symbol(name)).groups(&[arguments, &[]]);
    call.attr("op_bundle_sizes", &[0i32; 0][..]).results(result).build()
}

/// Rewrites one function's checks and calls.
struct Unwinder<'c> {
    function: Op<'c>,
    frame: Value<'c>,
    /// Takes a site and two values, stores them in the frame, and returns.
    fail: Option<Block<'c>>,
    /// Only returns.
    unwind: Option<Block<'c>>,
}

impl<'c> Unwinder<'c> {
    fn rewrite(mut self, framed: &FxHashSet<&str>, sites: &mut Sites<'c>) {
        for first in self.function.blocks() {
            let mut block = first;
            for op in first.ops() {
                let b = &Builder::at_end(block, op.location());
                b.insert(op);
                let Some(callee) = callee(op).filter(|callee| framed.contains(callee)) else { continue };
                let mut operands = op.operands();
                if callee == CHECK {
                    let (site, fail) = (sites.address(b, op), self.fail());
                    op.erase();
                    block = block.add_after();
                    let branch = b.op("llvm.cond_br").groups(&[
                        &operands[..1],
                        &[],
                        &[site, operands[1], operands[2]],
                    ]);
                    branch.successors([block, fail]).attr("branch_weights", &LIKELY[..]).build();
                    continue;
                }
                let is_runtime = matches!(callee, ALLOCATE | FREE);
                operands.insert(if is_runtime { 0 } else { operands.len() }, self.frame);
                op.set_operands(&operands);
                op.set_attribute("operandSegmentSizes", &[operands.len() as i32, 0][..]);
                add_argument_attributes(op);
                op.remove_attribute("memory_effects");
                if !is_runtime {
                    let failed = is_set(b, b.load(b.pointer_type(), self.frame));
                    block = block.add_after();
                    let branch = b
                        .op("llvm.cond_br")
                        .groups(&[&[failed], &[], &[]])
                        .successors([self.unwind(), block]);
                    branch.attr("branch_weights", &[LIKELY[1], LIKELY[0]][..]).build();
                }
            }
        }
    }

    fn fail(&mut self) -> Block<'c> {
        if let Some(block) = self.fail {
            return block;
        }
        let (b, unwind) = (Builder::before(self.function), self.unwind());
        let b = b.inside(self.function, 0, &[b.pointer_type(), b.int_type(64), b.int_type(64)]);
        for (index, word) in (0..).zip(b.block().arguments()) {
            let place = b.op("llvm.getelementptr").operands([self.frame]).attr("elem_type", b.int_type(64));
            b.store(word, place.attr("rawConstantIndices", &[index][..] as &[i32]).value(b.pointer_type()));
        }
        b.op("llvm.br").successors([unwind]).build();
        *self.fail.insert(b.block())
    }

    fn unwind(&mut self) -> Block<'c> {
        *self.unwind.get_or_insert_with(|| {
            let b = Builder::before(self.function).inside(self.function, 0, &[]);
            let result = self.function.llvm_result().map(|ty| b.op("llvm.mlir.poison").value(ty));
            b.op("llvm.return").operands(result).build();
            b.block()
        })
    }
}
