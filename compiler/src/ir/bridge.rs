//! Handles on MLIR's objects: the one place where the compiler calls MLIR's C API on them.
//!
//! Invariant: a handle is used only while its object lives. Handles borrow their module, and only this
//! crate can erase an op, so it is this crate's passes that must drop the handles of what they erase.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};

use melior::diagnostic::DiagnosticSeverity;
use melior::dialect::DialectRegistry;
use melior::ir::attribute::AttributeLike;
use melior::ir::{AffineMap, Attribute, Location, Module, Type, TypeLike};
use melior::pass::PassManager;
use melior::{Context, ContextRef, StringRef, utility};
use mlir_sys::*;

use crate::diagnostic::{Diagnostic, Error, Kind, Place, Result};

/// Calls the C API on handles.
macro_rules! c {
    ($call:expr) => {
        // SAFETY: the handles are alive, by this module's invariant, and indices are checked first.
        unsafe { $call }
    };
}

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident, $raw:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name<'c>(*mut c_void, PhantomData<&'c Context>);

        impl $name<'_> {
            pub(crate) fn wrap(raw: $raw) -> Self {
                Self(raw.ptr as *mut c_void, PhantomData)
            }

            #[allow(dead_code, reason = "not every kind of handle can be null")]
            fn unless_null(raw: $raw) -> Option<Self> {
                (!raw.ptr.is_null()).then(|| Self::wrap(raw))
            }

            pub(crate) fn raw(self) -> $raw {
                $raw { ptr: self.0 }
            }
        }
    };
}

handle!(
    /// An operation.
    Op,
    MlirOperation
);
handle!(
    /// An op's result or a block's argument.
    Value,
    MlirValue
);
handle!(
    /// A list of ops, with arguments.
    Block,
    MlirBlock
);
handle!(
    /// A list of blocks inside an op.
    Region,
    MlirRegion
);

/// A fresh, single-threaded context that knows every upstream dialect, and loads each on first use.
pub fn context() -> Context {
    let registry = DialectRegistry::new();
    utility::register_all_dialects(&registry);
    let context = Context::new_with_registry(&registry, false);
    utility::register_all_llvm_translations(&context);
    context
}

/// The context that owns a location.
pub(crate) fn context_of<'c>(location: Location<'c>) -> &'c Context {
    borrow_context(c!(mlirLocationGetContext(location.to_raw())))
}

/// A reference that lasts as long as the context does. melior's `ContextRef::to_ref` points into the
/// `ContextRef`, so one of those is kept for ever for each address that a context has had.
fn borrow_context<'c>(raw: MlirContext) -> &'c Context {
    struct Kept(&'static ContextRef<'static>);
    // SAFETY: it is an address that is never written, and only the context's owner goes through it.
    unsafe impl Send for Kept {}
    static KEPT: Mutex<BTreeMap<usize, Kept>> = Mutex::new(BTreeMap::new());
    thread_local!(static LAST: Cell<Option<&'static Context>> = const { Cell::new(None) });

    LAST.get().filter(|last| last.to_raw().ptr == raw.ptr).unwrap_or_else(|| {
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let keep = || Kept(Box::leak(Box::new(c!(ContextRef::from_raw(raw)))));
        let context = c!(kept.entry(raw.ptr as usize).or_insert_with(keep).0.to_ref());
        LAST.set(Some(context));
        context
    })
}

/// Runs MLIR's passes on a module, without verifying between them. `passes` is the text inside
/// `builtin.module(...)`.
pub fn run_pipeline(module: Op, passes: &str) -> Result<()> {
    utility::register_all_passes();
    let manager = PassManager::new(module.context());
    manager.enable_verifier(false);
    utility::parse_pass_pipeline(manager.as_operation_pass_manager(), &format!("builtin.module({passes})"))
        .map_err(|error| Diagnostic::new(Kind::Lowering, error.to_string()))?;
    collect_diagnostics(module.context(), Kind::Lowering, || {
        (c!(mlirPassManagerRunOnOp(manager.to_raw(), module.raw())).value != 0).then_some(())
    })
}

/// Runs `action`, and if that gives nothing, returns the errors that MLIR reported meanwhile.
pub(crate) fn collect_diagnostics<T>(
    context: &Context,
    kind: Kind,
    action: impl FnOnce() -> Option<T>,
) -> Result<T> {
    let found = Rc::new(RefCell::new(Vec::new()));
    let sink = Rc::clone(&found);
    let handler = context.attach_diagnostic_handler(move |reported| {
        if matches!(reported.severity(), DiagnosticSeverity::Error) {
            let mut diagnostic = Diagnostic::new(kind, reported.to_string()).at(reported.location());
            for note in (0..reported.note_count()).filter_map(|index| reported.note(index).ok()) {
                match (note.to_string(), Place::of(note.location())) {
                    (text, _) if text.starts_with("see current operation") => {}
                    (text, Some(place)) if note.location() != reported.location() => {
                        diagnostic.related.push((text, place));
                    }
                    (text, _) => diagnostic.notes.push(text),
                }
            }
            sink.borrow_mut().push(diagnostic);
        }
        true
    });
    let outcome = action();
    context.detach_diagnostic_handler(handler);
    outcome.ok_or_else(|| match found.take() {
        none if none.is_empty() => Diagnostic::new(kind, "MLIR failed without saying why").into(),
        all => Error(all),
    })
}

fn text(string: &str) -> MlirStringRef {
    StringRef::new(string).to_raw()
}

fn identifier<'c>(raw: MlirIdentifier) -> &'c str {
    borrow_text(c!(mlirIdentifierStr(raw))).unwrap_or_default()
}

/// A string attribute, or the name in a symbol reference, if it is UTF-8.
pub(super) fn attribute_text(attribute: Attribute<'_>) -> Option<&str> {
    if attribute.is_flat_symbol_ref() {
        return borrow_text(c!(mlirFlatSymbolRefAttrGetValue(attribute.to_raw())));
    }
    attribute.is_string().then(|| borrow_text(c!(mlirStringAttrGetValue(attribute.to_raw()))))?
}

/// MLIR's empty string is a null pointer, which melior would make a slice of.
fn borrow_text<'c>(raw: MlirStringRef) -> Option<&'c str> {
    if raw.length == 0 { Some("") } else { c!(StringRef::from_raw(raw)).as_str().ok() }
}

/// The affine map that an attribute holds.
pub(super) fn affine_map(attribute: Attribute<'_>) -> Option<AffineMap<'_>> {
    attribute.is_affine_map().then(|| c!(AffineMap::from_raw(mlirAffineMapAttrGetValue(attribute.to_raw()))))
}

pub(super) fn splat(attribute: Attribute<'_>) -> Option<Attribute<'_>> {
    let (raw, holds_numbers) =
        (attribute.to_raw(), |ty: Type| ty.is_float() || ty.is_integer() || ty.is_index());
    let is_dense =
        attribute.is_dense_elements() && shaped(attribute.r#type()).is_some_and(|(_, ty)| holds_numbers(ty));
    (is_dense && c!(mlirDenseElementsAttrIsSplat(raw)))
        .then(|| c!(Attribute::from_raw(mlirDenseElementsAttrGetSplatValue(raw))))
}

pub(super) fn array_elements(attribute: Attribute<'_>) -> Option<Vec<Attribute<'_>>> {
    let raw = attribute.to_raw();
    let element = |index| c!(Attribute::from_raw(mlirArrayAttrGetElement(raw, index)));
    attribute.is_array().then(|| (0..c!(mlirArrayAttrGetNumElements(raw))).map(element).collect())
}

pub(super) fn affine_map_attribute(map: AffineMap<'_>) -> Attribute<'_> {
    c!(Attribute::from_raw(mlirAffineMapAttrGet(map.to_raw())))
}

/// The sizes and element type of a shaped type; no sizes if it is unranked.
pub(super) fn shaped(ty: Type<'_>) -> Option<(Option<Vec<i64>>, Type<'_>)> {
    let raw = ty.to_raw();
    ty.is_shaped().then(|| {
        let sizes = c!(mlirShapedTypeHasRank(raw)).then(|| {
            (0..c!(mlirShapedTypeGetRank(raw)))
                .map(|axis| c!(mlirShapedTypeGetDimSize(raw, axis as isize)))
                .collect()
        });
        (sizes, c!(Type::from_raw(mlirShapedTypeGetElementType(raw))))
    })
}

/// The strides and offset of a ranked memref type, if its layout has them.
pub(super) fn strides(ty: Type) -> Option<(Vec<i64>, i64)> {
    let (mut strides, mut offset) = (shaped(ty).filter(|_| ty.is_mem_ref())?.0?, 0);
    let status = c!(mlirMemRefTypeGetStridesAndOffset(ty.to_raw(), strides.as_mut_ptr(), &mut offset));
    (status.value != 0).then_some((strides, offset))
}

pub(super) fn unranked_memref(element: Type<'_>) -> Type<'_> {
    c!(Type::from_raw(mlirUnrankedMemRefTypeGet(element.to_raw(), mlirAttributeGetNull())))
}

/// The same bytes as elements of another type of that width, if the attribute is dense and they fill bytes.
pub(super) fn with_element<'c>(attribute: Attribute<'c>, element: Type<'c>) -> Option<Attribute<'c>> {
    use super::TypeExt;
    let (raw, ty) = (attribute.to_raw(), attribute.r#type());
    (attribute.is_dense_elements() && ty.bits() == element.bits() && ty.bits().is_multiple_of(8)).then(|| {
        let count = if c!(mlirDenseElementsAttrIsSplat(raw)) { 1 } else { ty.sizes().iter().product() };
        let (ty, bytes) = (ty.with_element(element).to_raw(), count as usize * ty.bits() as usize / 8);
        c!(Attribute::from_raw(mlirDenseElementsAttrRawBufferGet(
            ty,
            bytes,
            mlirDenseElementsAttrGetRawData(raw)
        )))
    })
}

pub(super) fn indexing_maps(op: Op<'_>) -> Option<Attribute<'_>> {
    c!(Attribute::from_option_raw(mlirLinalgGetIndexingMapsAttribute(op.raw())))
}

pub(super) fn complex_part(ty: Type<'_>) -> Option<Type<'_>> {
    ty.is_complex().then(|| c!(Type::from_raw(mlirComplexTypeGetElementType(ty.to_raw()))))
}

pub(super) fn is_scalable(ty: Type) -> bool {
    ty.is_vector() && c!(mlirVectorTypeIsScalable(ty.to_raw()))
}

pub(super) fn has_memory_space(ty: Type) -> bool {
    let ranked = ty.is_mem_ref().then(|| c!(mlirMemRefTypeGetMemorySpace(ty.to_raw())));
    let unranked = || ty.is_unranked_mem_ref().then(|| c!(mlirUnrankedMemrefGetMemorySpace(ty.to_raw())));
    ranked.or_else(unranked).is_some_and(|space| !space.ptr.is_null())
}

/// The result in an `llvm.func`'s type, which may be `!llvm.void`.
pub(super) fn llvm_result(function: Op<'_>) -> Option<Type<'_>> {
    let ty = function.attribute("function_type").filter(|_| function.name() == "llvm.func")?;
    Some(c!(Type::from_raw(mlirLLVMFunctionTypeGetReturnType(mlirTypeAttrGetValue(ty.to_raw())))))
}

pub(super) fn context_of_type<'c>(ty: Type<'c>) -> &'c Context {
    borrow_context(c!(mlirTypeGetContext(ty.to_raw())))
}

impl<'c> Op<'c> {
    /// The `builtin.module` op of a module.
    pub fn module(module: &'c Module) -> Self {
        Self::wrap(c!(mlirModuleGetOperation(module.to_raw())))
    }

    /// Makes an op that is in no block yet, with empty regions.
    pub(super) fn create(new: &super::NewOp<'c>, location: Location<'c>) -> Self {
        let context = context_of(location);
        // MLIR crashes on an op whose dialect is not loaded.
        if !context.is_registered_operation(&new.name) {
            context.get_or_load_dialect(new.name.split('.').next().unwrap_or_default());
            assert!(context.is_registered_operation(&new.name), "there is no op `{}`", new.name);
        }
        let operands: Vec<_> = new.operands.iter().map(|value| value.raw()).collect();
        let results: Vec<_> = new.results.iter().map(|ty| ty.to_raw()).collect();
        let successors: Vec<_> = new.successors.iter().map(|block| block.raw()).collect();
        let regions: Vec<_> = (0..new.regions).map(|_| c!(mlirRegionCreate())).collect();
        let named = |(name, value): &(&str, Attribute)| MlirNamedAttribute {
            name: c!(mlirIdentifierGet(context.to_raw(), text(name))),
            attribute: value.to_raw(),
        };
        let attributes: Vec<_> = new.attributes.iter().map(named).collect();
        Self::wrap(c!({
            let mut state = mlirOperationStateGet(text(&new.name), location.to_raw());
            mlirOperationStateAddOperands(&mut state, operands.len() as isize, operands.as_ptr());
            mlirOperationStateAddResults(&mut state, results.len() as isize, results.as_ptr());
            mlirOperationStateAddSuccessors(&mut state, successors.len() as isize, successors.as_ptr());
            mlirOperationStateAddOwnedRegions(&mut state, regions.len() as isize, regions.as_ptr());
            mlirOperationStateAddAttributes(&mut state, attributes.len() as isize, attributes.as_ptr());
            mlirOperationCreate(&mut state)
        }))
    }

    /// A deep copy, in no block yet.
    pub(super) fn duplicate(self) -> Self {
        Self::wrap(c!(mlirOperationClone(self.raw())))
    }

    /// A deep copy of a `builtin.module`.
    pub fn copy_module(self) -> Module<'c> {
        assert_eq!(self.name(), "builtin.module");
        c!(Module::from_raw(mlirModuleFromOperation(self.duplicate().raw())))
    }

    pub fn context(self) -> &'c Context {
        context_of(self.location())
    }

    pub fn name(self) -> &'c str {
        identifier(c!(mlirOperationGetName(self.raw())))
    }

    pub fn location(self) -> Location<'c> {
        c!(Location::from_raw(mlirOperationGetLocation(self.raw())))
    }

    pub fn set_location(self, location: Location<'c>) {
        c!(mlirOperationSetLocation(self.raw(), location.to_raw()));
    }

    pub fn operands(self) -> Vec<Value<'c>> {
        let count = c!(mlirOperationGetNumOperands(self.raw()));
        (0..count).map(|index| Value::wrap(c!(mlirOperationGetOperand(self.raw(), index)))).collect()
    }

    pub fn operand(self, index: usize) -> Value<'c> {
        assert!((index as isize) < c!(mlirOperationGetNumOperands(self.raw())));
        Value::wrap(c!(mlirOperationGetOperand(self.raw(), index as isize)))
    }

    pub fn set_operand(self, index: usize, value: Value<'c>) {
        assert!((index as isize) < c!(mlirOperationGetNumOperands(self.raw())));
        c!(mlirOperationSetOperand(self.raw(), index as isize, value.raw()));
    }

    /// Replaces all operands; their number may change.
    pub fn set_operands(self, values: &[Value<'c>]) {
        let values: Vec<_> = values.iter().map(|value| value.raw()).collect();
        c!(mlirOperationSetOperands(self.raw(), values.len() as isize, values.as_ptr()));
    }

    pub fn results(self) -> Vec<Value<'c>> {
        let count = c!(mlirOperationGetNumResults(self.raw()));
        (0..count).map(|index| Value::wrap(c!(mlirOperationGetResult(self.raw(), index)))).collect()
    }

    pub fn result(self, index: usize) -> Value<'c> {
        assert!((index as isize) < c!(mlirOperationGetNumResults(self.raw())));
        Value::wrap(c!(mlirOperationGetResult(self.raw(), index as isize)))
    }

    pub fn regions(self) -> Vec<Region<'c>> {
        let count = c!(mlirOperationGetNumRegions(self.raw()));
        (0..count).map(|index| Region::wrap(c!(mlirOperationGetRegion(self.raw(), index)))).collect()
    }

    pub fn successors(self) -> Vec<Block<'c>> {
        let count = c!(mlirOperationGetNumSuccessors(self.raw()));
        (0..count).map(|index| Block::wrap(c!(mlirOperationGetSuccessor(self.raw(), index)))).collect()
    }

    /// An attribute, inherent or discardable.
    pub fn attribute(self, name: &str) -> Option<Attribute<'c>> {
        c!(Attribute::from_option_raw(mlirOperationGetAttributeByName(self.raw(), text(name))))
    }

    /// All attributes, inherent and discardable, sorted by name.
    pub fn attributes(self) -> Vec<(&'c str, Attribute<'c>)> {
        let count = c!(mlirOperationGetNumAttributes(self.raw()));
        let named = (0..count).map(|index| c!(mlirOperationGetAttribute(self.raw(), index)));
        named.map(|named| (identifier(named.name), c!(Attribute::from_raw(named.attribute)))).collect()
    }

    /// The names of the attributes that are not part of the op's definition.
    pub fn discardable_names(self) -> Vec<&'c str> {
        let count = c!(mlirOperationGetNumDiscardableAttributes(self.raw()));
        (0..count)
            .map(|index| identifier(c!(mlirOperationGetDiscardableAttribute(self.raw(), index)).name))
            .collect()
    }

    pub fn set_attribute(self, name: &str, value: impl super::Attr<'c>) {
        let value = value.attribute(self.context());
        c!(mlirOperationSetAttributeByName(self.raw(), text(name), value.to_raw()));
    }

    pub fn remove_attribute(self, name: &str) {
        c!(mlirOperationRemoveAttributeByName(self.raw(), text(name)));
    }

    pub fn block(self) -> Option<Block<'c>> {
        Block::unless_null(c!(mlirOperationGetBlock(self.raw())))
    }

    pub fn parent(self) -> Option<Self> {
        Self::unless_null(c!(mlirOperationGetParentOperation(self.raw())))
    }

    pub fn next(self) -> Option<Self> {
        self.block().and_then(|_| Self::unless_null(c!(mlirOperationGetNextInBlock(self.raw()))))
    }

    /// Puts this op in `block`, before `before` or at the end, out of any block that it was in.
    pub(super) fn place(self, block: Block<'c>, before: Option<Self>) {
        if before == Some(self) {
            return;
        }
        assert!(before.is_none_or(|op| op.block() == Some(block)));
        let before = before.map_or(MlirOperation { ptr: std::ptr::null_mut() }, Self::raw);
        c!(mlirOperationRemoveFromParent(self.raw()));
        c!(mlirBlockInsertOwnedOperationBefore(block.raw(), before, self.raw()));
    }

    /// Destroys an op whose results have no uses left, and all that is inside it.
    pub(crate) fn erase(self) {
        assert!(self.results().iter().all(|result| !result.is_used()), "`{}` is still used", self.name());
        c!(mlirOperationDestroy(self.raw()));
    }

    /// melior's view of this op.
    pub(crate) fn as_melior(self) -> melior::ir::OperationRef<'c, 'c> {
        c!(melior::ir::OperationRef::from_raw(self.raw()))
    }

    /// Runs MLIR's verifier on this op and all that is inside it.
    pub fn verify(self) -> Result<()> {
        collect_diagnostics(self.context(), Kind::Invalid, || {
            c!(mlirOperationVerify(self.raw())).then_some(())
        })
    }
}

impl<'c> Value<'c> {
    pub fn ty(self) -> Type<'c> {
        c!(Type::from_raw(mlirValueGetType(self.raw())))
    }

    pub fn set_type(self, ty: Type<'c>) {
        c!(mlirValueSetType(self.raw(), ty.to_raw()));
    }

    pub fn location(self) -> Location<'c> {
        c!(Location::from_raw(mlirValueGetLocation(self.raw())))
    }

    /// The op that defines this value, unless it is a block's argument.
    pub fn definition(self) -> Option<Op<'c>> {
        c!(mlirValueIsAOpResult(self.raw())).then(|| Op::wrap(c!(mlirOpResultGetOwner(self.raw()))))
    }

    /// The block that defines this value.
    pub fn block(self) -> Option<Block<'c>> {
        match self.definition() {
            Some(op) => op.block(),
            None => Some(Block::wrap(c!(mlirBlockArgumentGetOwner(self.raw())))),
        }
    }

    /// Its position among its op's results, or its block's arguments.
    pub fn index(self) -> usize {
        match self.definition() {
            Some(_) => c!(mlirOpResultGetResultNumber(self.raw())) as usize,
            None => c!(mlirBlockArgumentGetArgNumber(self.raw())) as usize,
        }
    }

    pub fn is_used(self) -> bool {
        !c!(mlirValueGetFirstUse(self.raw())).ptr.is_null()
    }

    /// Each op that uses this value, with the operand's position.
    pub fn uses(self) -> Vec<(Op<'c>, usize)> {
        self.first_uses(usize::MAX)
    }

    /// No more than `most` of [`Self::uses`].
    pub fn first_uses(self, most: usize) -> Vec<(Op<'c>, usize)> {
        let present = |operand: MlirOpOperand| (!operand.ptr.is_null()).then_some(operand);
        let first = present(c!(mlirValueGetFirstUse(self.raw())));
        std::iter::successors(first, |&operand| present(c!(mlirOpOperandGetNextUse(operand))))
            .map(|operand| {
                c!((
                    Op::wrap(mlirOpOperandGetOwner(operand)),
                    mlirOpOperandGetOperandNumber(operand) as usize
                ))
            })
            .take(most)
            .collect()
    }

    pub fn replace_uses(self, with: Self) {
        if self != with {
            c!(mlirValueReplaceAllUsesOfWith(self.raw(), with.raw()));
        }
    }
}

impl<'c> Block<'c> {
    pub fn arguments(self) -> Vec<Value<'c>> {
        let count = c!(mlirBlockGetNumArguments(self.raw()));
        (0..count).map(|index| Value::wrap(c!(mlirBlockGetArgument(self.raw(), index)))).collect()
    }

    pub fn argument(self, index: usize) -> Value<'c> {
        assert!((index as isize) < c!(mlirBlockGetNumArguments(self.raw())));
        Value::wrap(c!(mlirBlockGetArgument(self.raw(), index as isize)))
    }

    pub fn add_argument(self, ty: Type<'c>, location: Location<'c>) -> Value<'c> {
        Value::wrap(c!(mlirBlockAddArgument(self.raw(), ty.to_raw(), location.to_raw())))
    }

    pub fn set_argument_location(self, index: usize, location: Location<'c>) {
        c!(mlirBlockArgumentSetLocation(self.argument(index).raw(), location.to_raw()));
    }

    pub fn first(self) -> Option<Op<'c>> {
        Op::unless_null(c!(mlirBlockGetFirstOperation(self.raw())))
    }

    pub fn terminator(self) -> Option<Op<'c>> {
        Op::unless_null(c!(mlirBlockGetTerminator(self.raw())))
    }

    pub fn parent(self) -> Option<Op<'c>> {
        Op::unless_null(c!(mlirBlockGetParentOperation(self.raw())))
    }

    pub fn region(self) -> Region<'c> {
        Region::wrap(c!(mlirBlockGetParentRegion(self.raw())))
    }

    /// Adds an empty block to the region, right after this one.
    pub fn add_after(self) -> Self {
        let block = c!(mlirBlockCreate(0, std::ptr::null(), std::ptr::null()));
        c!(mlirRegionInsertOwnedBlockAfter(self.region().raw(), self.raw(), block));
        Self::wrap(block)
    }
}

impl<'c> Region<'c> {
    pub fn blocks(self) -> Vec<Block<'c>> {
        let first = Block::unless_null(c!(mlirRegionGetFirstBlock(self.raw())));
        std::iter::successors(first, |block| Block::unless_null(c!(mlirBlockGetNextInRegion(block.raw()))))
            .collect()
    }

    /// Adds a block at the end.
    pub fn add_block(self, arguments: &[Type<'c>], location: Location<'c>) -> Block<'c> {
        let block = Block::wrap(c!(mlirBlockCreate(0, std::ptr::null(), std::ptr::null())));
        c!(mlirRegionAppendOwnedBlock(self.raw(), block.raw()));
        for &ty in arguments {
            block.add_argument(ty, location);
        }
        block
    }

    /// Moves all of `other`'s blocks into this region, which has none.
    pub fn take_body(self, other: Self) {
        assert!(self.blocks().is_empty());
        c!(mlirRegionTakeBody(self.raw(), other.raw()));
    }
}

impl fmt::Display for Op<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.as_melior().fmt(f)
    }
}

impl fmt::Debug for Op<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a value of type {}", self.ty())
    }
}
