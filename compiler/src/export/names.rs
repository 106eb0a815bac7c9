//! The C names of a module's functions and parameters. Any name in a program gets ones that compile and link.

use mgcc_runtime::{Kind, Signature};
use rustc_hash::FxHashSet;

use crate::backend::is_system_symbol;

/// What one function is called in C and C++.
pub struct Names {
    pub checked: String,
    /// Absent if the function returns no array.
    pub release: Option<String>,
    /// `_mlir_ciface_NAME`, unless no symbol can hold the name.
    pub by_pointer: Option<String>,
    /// `NAME`, unless that would take the place of something of the system's or the runtime's.
    pub expanded: Option<String>,
    /// The struct in which `_mlir_ciface_NAME` returns several results.
    pub results: String,
    /// The wrapper in the namespace `mg`.
    pub wrapper: String,
}

/// What upstream puts before the name of the entry that takes pointers to descriptors.
pub const BY_POINTER: &str = "_mlir_ciface_";

/// Keywords of C and C++, and the lower-case macros, types and built-ins that their usual headers declare.
const RESERVED: &str = "alignas alignof alloca and and_eq asm assert auto bitand bitor bool break case catch char \
    class co_await co_return co_yield compl complex concept const const_cast consteval constexpr constinit \
    continue decltype default defined delete do double dynamic_cast else enum errno explicit export extern false \
    fd_mask fd_set float for fpclassify friend goto i386 if imaginary inline int isfinite isgreater \
    isgreaterequal isless islessequal islessgreater isnormal isunordered jmp_buf linux long major \
    math_errhandling mg minor mutable namespace new noexcept noreturn not not_eq nullptr offsetof operator or \
    or_eq pow10 private protected public register reinterpret_cast requires restrict return short signbit signed \
    sizeof static static_assert static_cast std stderr stdin stdout struct switch template this thread_local \
    throw true try typedef typeid typename typeof typeof_unqual u_char u_int u_long u_short uint ulong union \
    unix unsigned ushort using va_arg va_copy va_end va_list va_start virtual void volatile while xor xor_eq";

/// What start-up code and the linker define or call, which no shared library lists.
const STATIC_SYMBOLS: [&str; 8] =
    ["main", "atexit", "at_quick_exit", "pthread_atfork", "data_start", "edata", "end", "etext"];

/// The names of each function. Where two would clash, upstream's names win, and then the first function.
pub fn of(signatures: &[Signature]) -> Vec<Names> {
    let linkable =
        || signatures.iter().map(|signature| Some(&*signature.name).filter(|name| is_linkable(name)));
    let expanded: Vec<_> =
        linkable().map(|name| name.filter(|name| is_free(name)).map(String::from)).collect();
    let by_pointer: Vec<_> = linkable().map(|name| name.map(|name| format!("{BY_POINTER}{name}"))).collect();
    let mut taken: FxHashSet<_> = expanded.iter().chain(&by_pointer).flatten().cloned().collect();
    let originals: FxHashSet<_> = signatures.iter().map(|signature| &*signature.name).collect();

    let names = |((signature, expanded), by_pointer): ((&Signature, _), _)| {
        let base = identifier(&signature.name);
        let numbered = (taken.len()..).map(|number| format!("{base}_{number}"));
        let suffixed =
            |stem: &str| ["checked", "release", "results"].map(|suffix| format!("{stem}_{suffix}"));
        let is_available = |stem: &String| {
            let is_anothers = *stem != signature.name && originals.contains(&**stem);
            !is_anothers && suffixed(stem).iter().all(|name| !taken.contains(name))
        };
        let stem = [base.clone()].into_iter().chain(numbered).find(is_available).unwrap_or_default();
        taken.extend(suffixed(&stem));
        let [checked, release, results] = suffixed(&stem);
        let release = signature.results.iter().any(|ty| ty.kind != Kind::Scalar).then_some(release);
        let wrapper = if is_ordinary(&stem) { stem } else { stem + "_" };
        Names { checked, release, by_pointer, expanded, results, wrapper }
    };
    signatures.iter().zip(expanded).zip(by_pointer).map(names).collect()
}

impl Names {
    /// The symbols that a library exports for this function.
    pub fn symbols(self) -> impl Iterator<Item = String> {
        [Some(self.checked), self.release, self.by_pointer, self.expanded].into_iter().flatten()
    }
}

/// The name of each parameter: its own in lower case where that is safe, and else `arg0`, `arg1` and so on.
pub fn parameters(signature: &Signature) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let name = |(index, parameter): (usize, &mgcc_runtime::Parameter)| {
        let own = parameter.name.to_ascii_lowercase();
        let is_generated = ["arg", "result", "error"].iter().any(|start| own.starts_with(start))
            || ["_re", "_im"].iter().any(|end| own.ends_with(end));
        if is_ordinary(&own) && !is_generated && taken.insert(own.clone()) {
            own
        } else {
            format!("arg{index}")
        }
    };
    signature.parameters.iter().enumerate().map(name).collect()
}

/// Whether C and C++ can both declare this name, beside the standard headers and ours.
pub fn is_ordinary(name: &str) -> bool {
    is_identifier(name)
        && name.starts_with(|first: char| first.is_ascii_lowercase())
        && !(name.starts_with("mg_") || name.ends_with("_t") || name.ends_with('_'))
        && RESERVED.split(' ').all(|word| word != name)
}

/// Whether the name has only the letters of a C identifier.
pub fn is_identifier(name: &str) -> bool {
    name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

fn identifier(name: &str) -> String {
    let letters = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    if letters.starts_with(|first: char| first.is_ascii_alphabetic()) {
        letters
    } else {
        format!("f{letters}")
    }
}

/// A linker takes `@` for the start of a version, and assemblers differ on the rest.
pub fn is_linkable(name: &str) -> bool {
    !name.contains(|letter: char| letter.is_control() || matches!(letter, '@' | '"' | '\\'))
}

/// Whether defining this symbol changes no one else's calls. C keeps a leading `_` for the system.
pub fn is_free(name: &str) -> bool {
    name.starts_with(char::is_alphabetic)
        && !["llvm.", "mg.", "mgrt_", "rust_"].iter().any(|start| name.starts_with(start))
        && !STATIC_SYMBOLS.contains(&name)
        && mgcc_runtime::symbol(name).is_none()
        && !is_system_symbol(name)
}
