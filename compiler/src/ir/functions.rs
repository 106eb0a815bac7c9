//! Functions, calls, and memory through raw pointers.

use melior::ir::attribute::DictionaryAttribute;
use melior::ir::r#type::FunctionType;
use melior::ir::{Identifier, TypeLike};

use super::{Attr, Attribute, AttributeExt, Builder, Op, Operand, Type, TypeExt, Value};

impl<'c> Builder<'c> {
    pub fn function_type(&self, inputs: &[Type<'c>], results: &[Type<'c>]) -> Type<'c> {
        FunctionType::new(self.context(), inputs, results).into()
    }

    /// A private `func.func` with no body yet; [`Builder::inside`] gives it one.
    pub fn function(&self, name: &str, inputs: &[Type<'c>], results: &[Type<'c>]) -> Op<'c> {
        let function = self.op("func.func").attr("sym_name", name).attr("sym_visibility", "private");
        function.attr("function_type", self.function_type(inputs, results)).regions(1).build()
    }

    pub fn call(&self, name: &str, arguments: &[Value<'c>], results: &[Type<'c>]) -> Vec<Value<'c>> {
        let call = self.op("func.call").attr("callee", self.symbol(name));
        call.operands(arguments.to_vec()).results(results.to_vec()).build().results()
    }

    /// Calls an external function, which it declares at the top of the module if that has not been done.
    pub fn call_external(&self, name: &str, arguments: &[Value<'c>], results: &[Type<'c>]) -> Vec<Value<'c>> {
        self.declare(name, &Vec::from_iter(arguments.iter().map(|value| value.ty())), results);
        self.call(name, arguments, results)
    }

    /// The function with this name, which it declares at the top of the module if there is none.
    pub fn declare(&self, name: &str, inputs: &[Type<'c>], results: &[Type<'c>]) -> Op<'c> {
        let module = self.enclosing("builtin.module").expect("the builder is in a module").body();
        let found =
            std::iter::successors(module.first(), |op| op.next()).find(|op| op.symbol() == Some(name));
        found.unwrap_or_else(|| Self::at_start(module, self.location).function(name, inputs, results))
    }

    pub fn ret(&self, values: &[Value<'c>]) {
        self.op("func.return").operands(values.to_vec()).build();
    }

    /// The address `count` elements of type `element` past `pointer`; `count` is an `i64`.
    pub fn advance(&self, pointer: Value<'c>, element: Type<'c>, count: impl Operand<'c>) -> Value<'c> {
        let count = count.like(self, self.int_type(64));
        if count.as_integer() == Some(0) {
            return pointer;
        }
        let element = if element.is_index() { count.ty() } else { element };
        let address = self.op("llvm.getelementptr").operands([pointer, count]).attr("elem_type", element);
        address.attr("rawConstantIndices", &[i32::MIN][..]).value(pointer.ty())
    }

    /// Loads a scalar, or a vector that is aligned only as its elements are.
    pub fn load(&self, ty: Type<'c>, pointer: Value<'c>) -> Value<'c> {
        self.op("llvm.load").operands([pointer]).attr("alignment", ty.bytes()).value(ty)
    }

    /// Stores a scalar, or a vector at an address that is aligned only as its elements are.
    pub fn store(&self, value: Value<'c>, pointer: Value<'c>) -> Op<'c> {
        self.op("llvm.store").operands([value, pointer]).attr("alignment", value.ty().bytes()).build()
    }

    /// Stack space for `count` values, made once, on entry to the function being built.
    pub fn stack(&self, ty: Type<'c>, count: i64, alignment: i64) -> Value<'c> {
        let function = self.enclosing("func.func").or_else(|| self.enclosing("llvm.func"));
        let b = Self::at_start(function.expect("the builder is in a function").body(), self.location);
        let space = b.op("llvm.alloca").operands([b.i64(count)]).attr("elem_type", ty);
        space.attr("alignment", alignment).value(b.pointer_type())
    }
}

impl<'c> Op<'c> {
    /// The name of a function or global.
    pub fn symbol(self) -> Option<&'c str> {
        self.attribute("sym_name")?.text()
    }

    pub fn is_public(self) -> bool {
        self.attribute("sym_visibility").and_then(|text| text.text()).is_none_or(|text| text == "public")
    }

    /// A module's `func.func`s that have a body.
    pub fn functions(self) -> Vec<Self> {
        let defined = |op: &Self| op.name() == "func.func" && !op.blocks().is_empty();
        self.body().ops().into_iter().filter(defined).collect()
    }

    /// The argument and result types of a `func.func`.
    pub fn signature(self) -> (Vec<Type<'c>>, Vec<Type<'c>>) {
        let parts = self.attribute("function_type").and_then(|ty| ty.as_type()?.function_parts());
        parts.expect("the op is a func.func")
    }

    /// The type that an `llvm.func` returns, unless that is void.
    pub fn llvm_result(self) -> Option<Type<'c>> {
        super::bridge::llvm_result(self)
            .filter(|&ty| ty != melior::dialect::llvm::r#type::void(self.context()))
    }

    /// Sets a `func.func`'s type from its entry block's arguments, and these results.
    pub fn set_signature(self, results: &[Type<'c>]) {
        let inputs: Vec<_> = self.body().arguments().into_iter().map(Value::ty).collect();
        self.set_attribute("function_type", Type::from(FunctionType::new(self.context(), &inputs, results)));
    }

    /// An attribute of one of a function's arguments.
    pub fn argument_attribute(self, index: usize, name: &str) -> Option<Attribute<'c>> {
        let all = self.attribute("arg_attrs")?.elements()?;
        DictionaryAttribute::try_from(*all.get(index)?).ok()?.element_by_name(name)
    }

    /// Removes the attributes with such names from all of a function's arguments.
    pub fn remove_argument_attributes(self, unwanted: impl Fn(&str) -> bool) {
        let without = |old: Attribute<'c>| {
            let old = DictionaryAttribute::try_from(old).ok()?;
            let entries = (0..old.len()).flat_map(|index| old.element(index));
            let kept = entries.filter(|(name, _)| !name.as_string_ref().as_str().is_ok_and(&unwanted));
            Some(DictionaryAttribute::new(self.context(), &Vec::from_iter(kept)).into())
        };
        if let Some(all) = self.attribute("arg_attrs").and_then(|all| all.elements()) {
            self.set_attribute(
                "arg_attrs",
                Vec::from_iter(all.into_iter().map(|old| without(old).unwrap_or(old))),
            );
        }
    }

    /// Sets an attribute of one of the arguments of a function that has a body.
    pub fn set_argument_attribute(self, index: usize, name: &str, value: impl Attr<'c>) {
        let context = self.context();
        let mut all = self.attribute("arg_attrs").and_then(|all| all.elements()).unwrap_or_default();
        all.resize(self.body().arguments().len(), DictionaryAttribute::new(context, &[]).into());
        let old = DictionaryAttribute::try_from(all[index]).expect("argument attributes are dictionaries");
        let name = Identifier::new(context, name);
        let mut entries: Vec<_> = (0..old.len()).flat_map(|index| old.element(index)).collect();
        entries.retain(|entry| entry.0 != name);
        entries.push((name, value.attribute(context)));
        all[index] = DictionaryAttribute::new(context, &entries).into();
        self.set_attribute("arg_attrs", all);
    }
}
