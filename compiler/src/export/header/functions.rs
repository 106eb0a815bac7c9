//! The declarations of one function's entries, and its C++ wrapper.

use itertools::Itertools;
use mgcc_runtime::{Class, DType, Kind, Signature, Type};

use super::descriptors::{c_type, element_type};
use crate::export::names::{self, Names, is_identifier, is_ordinary};
use crate::export::upstream::returns_struct;

pub struct Function<'s> {
    signature: &'s Signature,
    names: Names,
    parameters: Vec<(String, &'s Type)>,
    results: Vec<(String, &'s Type)>,
}

impl<'s> Function<'s> {
    pub fn new((signature, names): (&'s Signature, Names)) -> Self {
        let types = signature.parameters.iter().map(|parameter| &parameter.ty);
        let parameters = names::parameters(signature).into_iter().zip(types).collect();
        let result_name =
            |index| if signature.results.len() == 1 { "result".into() } else { format!("result{index}") };
        Self {
            signature,
            names,
            parameters,
            results: (0..).map(result_name).zip(&signature.results).collect(),
        }
    }

    pub fn declarations(&self) -> String {
        // Escaped, a name cannot end the comment's line.
        let mut lines = vec![format!("// {}", self.signature.to_string().escape_debug())];
        let written = self.parameters.iter().zip(&self.signature.parameters).filter(|(_, each)| each.written);
        lines.extend(written.map(|((name, _), _)| format!("// It writes to the elements of `{name}`.")));

        let error = "mg_error *error".to_owned();
        let checked = self.by_pointer().chain(self.results.iter().map(pointer)).chain([error]);
        lines.push(prototype("int", &self.names.checked, checked));
        lines.extend(
            self.names.release.iter().map(|name| prototype("void", name, self.arrays().map(pointer))),
        );
        // These two pass 16-bit floats in registers that C99 has no type for.
        if !self.parameters.iter().chain(&self.results).any(|(_, ty)| is_half(ty)) {
            lines.extend(self.upstream_by_pointer());
            lines.extend(self.upstream_expanded());
        }
        lines.join("\n") + "\n"
    }

    fn upstream_by_pointer(&self) -> Option<String> {
        let name = self.names.by_pointer.as_ref().filter(|name| is_identifier(name))?;
        let with_first = |first| prototype("void", name, [first].into_iter().chain(self.by_pointer()));
        Some(match &self.results[..] {
            _ if !returns_struct(self.signature) => prototype(&self.returned(), name, self.by_pointer()),
            [result] => with_first(pointer(result)),
            results => {
                let all = &self.names.results;
                let fields = results.iter().map(|(name, ty)| format!("  {} {name};\n", c_type(ty))).join("");
                format!(
                    "typedef struct {all} {{\n{fields}}} {all};\n{}",
                    with_first(format!("{all} *results"))
                )
            }
        })
    }

    /// Absent if it returns a struct, which LLVM does in a way of its own.
    fn upstream_expanded(&self) -> Option<String> {
        let name = self
            .names
            .expanded
            .as_ref()
            .filter(|name| is_ordinary(name) && !returns_struct(self.signature))?;
        let words = |(name, ty): &(String, &Type)| match (ty.kind, ty.rank()) {
            (Kind::Scalar, _) => scalar(name, ty.dtype),
            (_, Some(rank)) => {
                format!("{0} *, {0} *{1}", element_type(ty.dtype), ", int64_t".repeat(1 + 2 * rank))
            }
            (_, None) => "int64_t, void *".into(),
        };
        Some(prototype(&self.returned(), name, self.parameters.iter().map(words)))
    }

    pub fn wrapper(&self) -> String {
        let parameter = |(name, ty): &(String, &Type)| match ty.kind {
            Kind::Scalar => format!("{} {name}", c_type(ty)),
            _ => format!("const {} &{name}", c_type(ty)),
        };
        let argument = |(name, ty): &(String, &Type)| match (ty.kind, ty.dtype.class()) {
            (Kind::Scalar, Class::Complex) => format!("{name}.re, {name}.im"),
            (Kind::Scalar, _) => name.clone(),
            _ => format!("&{name}"),
        };
        let place = |(name, ty): &(String, &Type)| match ty.kind {
            Kind::Scalar => format!("&{name}"),
            _ => format!("{name}.get()"),
        };
        let (returned, exit) = match &self.results[..] {
            [] => ("void".into(), String::new()),
            [(name, ty)] => (owner(ty), format!("  return {name};\n")),
            results => (
                format!("std::tuple<{}>", results.iter().map(|(_, ty)| owner(ty)).join(", ")),
                format!(
                    "  return {{{}}};\n",
                    results.iter().map(|(name, _)| format!("std::move({name})")).join(", ")
                ),
            ),
        };
        let Names { wrapper, checked, .. } = &self.names;
        let parameters = self.parameters.iter().map(parameter).join(", ");
        let locals = self.results.iter().map(|(name, ty)| self.local(name, ty)).join("");
        let arguments = self.parameters.iter().map(argument).chain(self.results.iter().map(place));
        let arguments = arguments.chain(["&error".into()]).join(", ");
        format!(
            "inline {returned} {wrapper}({parameters}) {{
{locals}  mg_error error;
  Error::check(::{checked}({arguments}), error);
{exit}}}
"
        )
    }

    /// The wrapper's variable for a result.
    fn local(&self, name: &str, ty: &Type) -> String {
        match self.names.release.as_ref().filter(|_| ty.kind != Kind::Scalar) {
            None => format!("  {} {name}{{}};\n", c_type(ty)),
            Some(release) => {
                let only = self
                    .arrays()
                    .map(|(other, _)| if other == name { "result_" } else { "nullptr" })
                    .join(", ");
                format!("  {} {name}([]({} *result_) {{ ::{release}({only}); }});\n", owner(ty), c_type(ty))
            }
        }
    }

    fn by_pointer(&self) -> impl Iterator<Item = String> {
        self.parameters.iter().map(|(name, ty)| match ty.kind {
            Kind::Scalar => scalar(name, ty.dtype),
            _ => format!("const {} *{name}", c_type(ty)),
        })
    }

    fn arrays(&self) -> impl Iterator<Item = &(String, &Type)> {
        self.results.iter().filter(|(_, ty)| ty.kind != Kind::Scalar)
    }

    /// The C type of the one scalar result, or `void`.
    fn returned(&self) -> String {
        self.results.first().map_or("void".into(), |(_, ty)| c_type(ty))
    }
}

fn prototype(returned: &str, name: &str, mut parameters: impl Iterator<Item = String>) -> String {
    let parameters = parameters.join(", ");
    format!("{returned} {name}({});", if parameters.is_empty() { "void" } else { &parameters })
}

fn pointer((name, ty): &(String, &Type)) -> String {
    format!("{} *{name}", c_type(ty))
}

/// LLVM passes a complex number as its two parts.
fn scalar(name: &str, dtype: DType) -> String {
    match DType::from_class(Class::Float, dtype.part_size()).filter(|_| dtype.class() == Class::Complex) {
        Some(part) => format!("{0} {name}_re, {0} {name}_im", element_type(part)),
        None => format!("{} {name}", element_type(dtype)),
    }
}

fn owner(ty: &Type) -> String {
    if ty.kind == Kind::Scalar { c_type(ty) } else { format!("Array<{}>", c_type(ty)) }
}

fn is_half(ty: &Type) -> bool {
    ty.kind == Kind::Scalar && matches!(ty.dtype, DType::F16 | DType::BF16)
}
