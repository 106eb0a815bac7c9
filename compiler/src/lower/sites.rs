//! The globals that describe where checks are, each made once.

use melior::dialect::llvm::r#type as llvm;
use rustc_hash::FxHashMap;

use super::descriptor::aggregate;
use super::failure::{FORMAT, KIND};
use crate::diagnostic::Place;
use crate::ir::{AttributeExt, Builder, Op, Type, Value};

pub struct Sites<'c> {
    module: Op<'c>,
    strings: FxHashMap<String, String>,
    sites: FxHashMap<(&'c str, Option<Place>), String>,
}

impl<'c> Sites<'c> {
    pub fn new(module: Op<'c>) -> Self {
        Self { module, strings: FxHashMap::default(), sites: FxHashMap::default() }
    }

    /// The address of the runtime's `Site` for a check.
    pub fn address(&mut self, b: &Builder<'c>, check: Op<'c>) -> Value<'c> {
        let key = (
            check.attribute(FORMAT).and_then(|format| format.text()).unwrap_or_default(),
            Place::of(check.location()),
        );
        if !self.sites.contains_key(&key) {
            let name = format!("mg.site.{}", self.sites.len());
            let (word, pointer) = (b.int_type(64), b.pointer_type());
            let ty = llvm::r#struct(b.context(), &[pointer, pointer, word, word, word], false);
            let b = &b.inside(global(self.module, &name, ty), 0, &[]);
            let (file, line, column) = key.1.as_ref().map_or(("", 0, 0), |at| (&at.file, at.line, at.column));
            let kind = check.attribute(KIND).and_then(|kind| kind.integer()).unwrap_or_default();
            let texts = [key.0, file].map(|text| self.string(b, text));
            let numbers = [line as i64, column as i64, kind];
            let numbers = numbers.map(|number| b.op("llvm.mlir.constant").attr("value", number).value(word));
            let fields = (0..).map(|index| vec![index]).zip(texts.into_iter().chain(numbers));
            b.op("llvm.return").operands([aggregate(b, ty, fields)]).build();
            self.sites.insert(key.clone(), name);
        }
        address_of(b, &self.sites[&key])
    }

    fn string(&mut self, b: &Builder<'c>, text: &str) -> Value<'c> {
        if !self.strings.contains_key(text) {
            let name = format!("mg.text.{}", self.strings.len());
            let global = global(self.module, &name, llvm::array(b.int_type(8), text.len() as u32 + 1));
            global.set_attribute("value", format!("{text}\0").as_str());
            self.strings.insert(text.to_owned(), name);
        }
        address_of(b, &self.strings[text])
    }
}

/// A private constant at the end of the module, still without its value.
pub fn global<'c>(module: Op<'c>, name: &str, ty: Type<'c>) -> Op<'c> {
    let b = Builder::at_end(module.body(), module.location());
    let global = b.op("llvm.mlir.global").attr("sym_name", name).attr("global_type", ty).attr("constant", ());
    global.attr("linkage", b.parse_attribute("#llvm.linkage<private>")).regions(1).build()
}

pub fn address_of<'c>(b: &Builder<'c>, global: &str) -> Value<'c> {
    b.op("llvm.mlir.addressof").attr("global_name", b.symbol(global)).value(b.pointer_type())
}
