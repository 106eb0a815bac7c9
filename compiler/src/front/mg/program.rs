//! Gives statements and names their meaning, and builds the program's functions.

use std::ops::RangeInclusive;
use std::rc::Rc;

use itertools::Itertools;
use melior::ir::attribute::DenseElementsAttribute;
use rustc_hash::FxHashMap;

use super::builtins::{self, Builtin};
use super::elementwise::{self, Truth};
use super::lexer::{Span, Token};
use super::term::{Tensor, Term, show_type, tensor_type};
use super::tree::{Definition, Expression, List, Node, Statement};
use super::{Faults, Outcome, invalid, op_info, views};
use crate::diagnostic::{Diagnostic, nearest};
use crate::front::check_rank;
use crate::ir::{Attribute, Builder, Op, Type};

/// A program that is being built. `None` in place of a value means that a fault was already reported in it,
/// and what is computed from it reports no more.
pub(super) struct Program<'c, 's> {
    faults: &'s Faults<'s>,
    module: Builder<'c>,
    main: Op<'c>,
    /// Builds in the function at hand.
    body: Builder<'c>,
    globals: Scope<'c, 's>,
    /// The names of the `def` at hand.
    locals: Option<Scope<'c, 's>>,
    /// Where each `def` is named.
    defined: FxHashMap<&'s str, Span>,
}

type Scope<'c, 's> = FxHashMap<&'s str, Option<Binding<'c, 's>>>;

enum Binding<'c, 's> {
    Value(Term<'c>),
    Function { parameters: Vec<(&'s str, Type<'c>)>, results: Vec<Type<'c>> },
}

impl<'c, 's> Program<'c, 's> {
    pub fn new(module: Op<'c>, faults: &'s Faults<'s>) -> Self {
        let module = Builder::at_end(module.body(), module.location());
        let (main, body) = public_function(&module, "main", &[]);
        Self {
            faults,
            module,
            main,
            body,
            globals: Scope::default(),
            locals: None,
            defined: FxHashMap::default(),
        }
    }

    /// Keeps `@main` if the top level computes something, or if there is no other function.
    pub fn finish(self) {
        if self.main.body().first().is_none() && !self.defined.is_empty() {
            return self.main.erase();
        }
        if let Some(span) = self.defined.get("main") {
            let fault = invalid("`main` is already defined: top-level `let` and `print` make it up");
            self.report(fault, span.clone());
        }
        self.body.ret(&[]);
        self.module.insert(self.main);
    }

    pub fn statement(&mut self, statement: Statement<'s>) {
        match statement {
            Statement::Let { names, value } => {
                let value = value.and_then(|value| self.evaluate(value));
                self.bind(&names, value);
            }
            Statement::Print { span, value } => {
                let Some((value, _)) = self.evaluate(value) else { return };
                for item in value.items() {
                    self.attempt(span.clone(), |b| Ok(item.tensor(b)?.op(b, "mg.print").build()));
                }
            }
            Statement::Def { name, definition } => {
                if self.defined.insert(name.text, name.span()).is_some() {
                    self.report(
                        invalid(format!("the function `{}` is already defined", name.text)),
                        name.span(),
                    );
                }
                let function = definition.and_then(|definition| self.define(name, definition));
                self.globals.insert(name.text, function);
            }
        }
    }

    fn bind(&mut self, names: &[Token<'s>], value: Option<(Term<'c>, Span)>) {
        let items = match &value {
            None => &[][..],
            Some((value, _)) if names.len() == 1 => std::slice::from_ref(value),
            Some((Term::Tuple(items), _)) if items.len() == names.len() => items,
            Some((value, span)) => {
                self.report(
                    invalid(format!("expected a tuple of {}, found {value}", names.len())),
                    span.clone(),
                );
                &[]
            }
        };
        for (index, name) in names.iter().enumerate() {
            let scope = self.locals.as_mut().unwrap_or(&mut self.globals);
            scope.insert(name.text, items.get(index).cloned().map(Binding::Value));
        }
    }

    fn define(&mut self, name: Token<'s>, definition: Definition<'s>) -> Option<Binding<'c, 's>> {
        let Definition { parameters, statements, result } = definition;
        let types = parameters.iter().map(|parameter| {
            let element = builtins::element_type(&self.module, parameter.element);
            parameter.shape.as_ref().map_or(element, |shape| tensor_type(shape, element))
        });
        let types = types.collect_vec();
        let (function, body) = public_function(&self.at(self.module, name.span()), name.text, &types);
        let mut locals = Scope::default();
        for (parameter, argument) in parameters.iter().zip(body.block().arguments()) {
            let (name, value) = (parameter.name, Term::Tensor(Tensor::received(&body, argument)));
            body.block().set_argument_location(argument.index(), self.at(body, name.span()).location);
            if locals.insert(name.text, Some(Binding::Value(value))).is_some() {
                self.report(invalid(format!("there is already a parameter `{}`", name.text)), name.span());
            }
        }

        let main = std::mem::replace(&mut self.body, body);
        self.locals = Some(locals);
        statements.into_iter().for_each(|statement| self.statement(statement));
        let result = result.and_then(|result| self.evaluate(result));
        let results = result.and_then(|(result, span)| self.attempt(span, |b| give_back(b, &result)));
        (self.body, self.locals) = (main, None);

        let results = results?;
        function.set_signature(&results);
        let parameters = parameters.iter().map(|parameter| parameter.name.text).zip(types).collect();
        Some(Binding::Function { parameters, results })
    }

    fn evaluate(&self, expression: Expression<'s>) -> Option<(Term<'c>, Span)> {
        let mut stack: Vec<(Option<Term<'c>>, Span)> = Vec::new();
        for (node, span) in expression.into_iter().take_while(|_| !self.faults.is_full()) {
            let (operands, spans): (Vec<_>, Vec<_>) =
                stack.drain(stack.len() - node.operand_count()..).unzip();
            let operands: Option<Vec<_>> = operands.into_iter().collect();
            let value = self.attempt(span.clone(), |b| match node {
                Node::Name(name) => self.value(name),
                Node::Call { name, names_axis, .. } => self.call(b, name, names_axis, operands, &spans),
                _ => operands.map(|operands| compute(b, node, operands)).transpose(),
            });
            stack.push((value.flatten(), span));
        }
        stack.pop().and_then(|(value, span)| Some((value?, span)))
    }

    fn lookup(&self, name: &str) -> Option<&Option<Binding<'c, 's>>> {
        self.locals.iter().chain([&self.globals]).find_map(|scope| scope.get(name))
    }

    /// The program's names of functions, or of values.
    fn names(&self, functions: bool) -> impl Iterator<Item = &'s str> {
        let all = self.locals.iter().chain([&self.globals]).flatten();
        all.filter(move |(_, it)| matches!(it, Some(Binding::Function { .. })) == functions)
            .map(|(&name, _)| name)
    }

    fn value(&self, name: &str) -> Outcome<Option<Term<'c>>> {
        let is_function = || invalid(format!("`{name}` is a function; call it, as in `{name}(x)`"));
        let is_outer = self.locals.as_ref().is_some_and(|locals| !locals.contains_key(name));
        match self.lookup(name) {
            Some(None) => Ok(None),
            Some(Some(Binding::Value(value))) => {
                if is_outer && value.items().iter().any(|item| matches!(item, Term::Tensor(_))) {
                    let fault =
                        invalid(format!("`{name}` is computed at the top level, so a `def` cannot use it"));
                    return Err(fault.note("pass it as an argument; only plain numbers are shared"));
                }
                Ok(Some(value.clone()))
            }
            Some(Some(Binding::Function { .. })) => Err(is_function()),
            None if builtins::function(name).is_some() => Err(is_function()),
            None => builtins::constant(name).map(|number| Some(Term::Number(number))).ok_or_else(|| {
                invalid(format!("unknown name `{name}`")).suggest(nearest(name, self.names(false)))
            }),
        }
    }

    fn call(
        &self,
        b: &Builder<'c>,
        token: Token<'s>,
        names_axis: bool,
        arguments: Option<Vec<Term<'c>>>,
        spans: &[Span],
    ) -> Outcome<Option<Term<'c>>> {
        let name = token.text;
        let builtin = builtins::function(name).filter(|_| self.lookup(name).is_none());
        let (parameters, results) = match (self.lookup(name), builtin) {
            (Some(None), _) => return Ok(None),
            (Some(Some(Binding::Value(value))), _) => {
                return Err(self
                    .faults
                    .locate(invalid(format!("`{name}` is {value}, not a function")), token.span()));
            }
            (None, None) => return Err(self.faults.locate(self.unknown_function(name), token.span())),
            _ if names_axis && !matches!(builtin, Some(Builtin::Reduce(_, None))) => {
                return Err(invalid(format!("`{name}` takes no `axis=`")));
            }
            (None, Some(builtin)) => {
                check_arity(name, builtin.arity(), spans.len())?;
                return arguments.map(|arguments| builtin.call(b, &arguments)).transpose();
            }
            (Some(Some(Binding::Function { parameters, results })), _) => (parameters, results),
        };
        check_arity(name, parameters.len()..=parameters.len(), spans.len())?;
        let Some(arguments) = arguments else { return Ok(None) };
        let values =
            itertools::izip!(arguments, spans, parameters).map(|(argument, span, &(parameter, ty))| {
                self.attempt(span.clone(), |b| {
                    argument.passed_as(b, ty)?.ok_or_else(|| {
                        invalid(format!(
                            "`{name}` takes `{parameter}: {}`, but is given {argument}",
                            show_type(ty)
                        ))
                    })
                })
            });
        let Some(values) = values.collect_vec().into_iter().collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let results =
            b.call(name, &values, results).into_iter().map(|it| Term::Tensor(Tensor::received(b, it)));
        Ok(Some(results.exactly_one().unwrap_or_else(|results| Term::Tuple(results.collect()))))
    }

    fn unknown_function(&self, name: &str) -> Diagnostic {
        let fault = invalid(format!("unknown function `{name}`"));
        let known = self.names(true).chain(builtins::functions().map(|(name, _)| -> &'s str { name }));
        match nearest(name, known) {
            None if self.locals.is_some() => fault.note("a `def` calls only the functions above it"),
            nearest => fault.suggest(nearest),
        }
    }

    /// Runs `build` with a builder that is located at `span`, and reports its fault there.
    fn attempt<T>(&self, span: Span, build: impl FnOnce(&Builder<'c>) -> Outcome<T>) -> Option<T> {
        build(&self.at(self.body, span.clone())).map_err(|fault| self.report(fault, span)).ok()
    }

    fn at(&self, b: Builder<'c>, span: Span) -> Builder<'c> {
        b.at(self.faults.source.place(span).location(b.context()))
    }

    fn report(&self, fault: Diagnostic, span: Span) {
        self.faults.report(self.faults.locate(fault, span));
    }
}

fn public_function<'c>(b: &Builder<'c>, name: &str, parameters: &[Type<'c>]) -> (Op<'c>, Builder<'c>) {
    let function = b.function(name, parameters, &[]);
    function.remove_attribute("sym_visibility");
    (function, b.inside(function, 0, parameters))
}

/// Returns `result` from the function, and gives the types of its items.
fn give_back<'c>(b: &Builder<'c>, result: &Term<'c>) -> Outcome<Vec<Type<'c>>> {
    let mut values = Vec::new();
    for item in result.items() {
        let tensor = item.tensor(b)?;
        values.extend(Term::Tensor(tensor).passed_as(b, tensor.outer_type())?);
    }
    b.ret(&values);
    Ok(values.iter().map(|value| value.ty()).collect())
}

fn check_arity(name: &str, arity: RangeInclusive<usize>, given: usize) -> Outcome<()> {
    let takes = match (*arity.start(), *arity.end()) {
        _ if arity.contains(&given) => return Ok(()),
        (1, 1) => "1 argument".into(),
        (least, usize::MAX) => format!("{least} or more arguments"),
        (least, most) if least < most => format!("{least} or {most} arguments"),
        (count, _) => format!("{count} arguments"),
    };
    Err(invalid(format!("`{name}` takes {takes}, but is given {given}")))
}

/// The value of a node that involves no name.
fn compute<'c>(b: &Builder<'c>, node: Node<'_>, operands: Vec<Term<'c>>) -> Outcome<Term<'c>> {
    let tensor = |index: usize| operands[index].tensor(b);
    match node {
        Node::Number(number) => Ok(Term::Number(number)),
        Node::Operator("mg.matmul") => elementwise::matmul(b, tensor(0)?, tensor(1)?).map(Term::Tensor),
        Node::Operator(op) => elementwise::apply(b, op_info(op), &operands, Truth::Boolean),
        Node::Index(subscripts) => views::index(b, tensor(0)?, &subscripts, &operands[1..]).map(Term::Tensor),
        Node::List(list) => literal(b, list, &operands).map(Term::Tensor),
        Node::Tuple(_) if operands.iter().any(|item| matches!(item, Term::Tuple(_))) => {
            Err(invalid("a tuple cannot hold a tuple"))
        }
        Node::Tuple(_) => Ok(Term::Tuple(Rc::from(operands))),
        Node::Name(_) | Node::Call { .. } => unreachable!("names are resolved by the program"),
    }
}

fn literal<'c>(b: &Builder<'c>, mut list: List, computed: &[Term<'c>]) -> Outcome<Tensor<'c>> {
    check_rank(&list.shape)?;
    for (&index, term) in list.computed.iter().zip(computed) {
        let Term::Number(number) = term else {
            return Err(invalid(format!(
                "a list holds numbers known at compile time, but this one holds {term}"
            )));
        };
        list.elements[index] = number.double;
    }
    let element = Type::float64(b.context());
    let value = DenseElementsAttribute::f64_values(tensor_type(&list.shape, element), &list.elements);
    Tensor::build(b.op("mg.constant").attr("value", Attribute::from(value)), &list.shape, element)
}
