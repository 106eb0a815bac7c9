//! The MLIR of 2021: ops that have only been renamed are read, and other old syntax is shown today's spelling.

use mgcc_dialect::syntax::{Rewritten, Token, Tokens};

use crate::diagnostic::Diagnostic;
use crate::source::Source;

/// Today's name of each op that was renamed, after its old names. Old names may start with `std.` too.
#[rustfmt::skip]
const RENAMED: &[(&str, &str)] = &[
    ("func builtin.func", "func.func"), ("return", "func.return"), ("call", "func.call"),
    ("call_indirect", "func.call_indirect"),
    ("br", "cf.br"), ("cond_br", "cf.cond_br"), ("switch", "cf.switch"), ("assert", "cf.assert"),
    ("constant", "arith.constant"), ("select", "arith.select"), ("cmpf", "arith.cmpf"), ("cmpi", "arith.cmpi"),
    ("addf", "arith.addf"), ("subf", "arith.subf"), ("mulf", "arith.mulf"), ("divf", "arith.divf"),
    ("remf", "arith.remf"), ("negf", "arith.negf"),
    ("maxf arith.maxf", "arith.maximumf"), ("minf arith.minf", "arith.minimumf"),
    ("addi", "arith.addi"), ("subi", "arith.subi"), ("muli", "arith.muli"),
    ("divi_signed", "arith.divsi"), ("divi_unsigned", "arith.divui"),
    ("remi_signed", "arith.remsi"), ("remi_unsigned", "arith.remui"),
    ("ceildivi_signed", "arith.ceildivsi"), ("floordivi_signed", "arith.floordivsi"),
    ("maxsi", "arith.maxsi"), ("maxui", "arith.maxui"), ("minsi", "arith.minsi"), ("minui", "arith.minui"),
    ("and", "arith.andi"), ("or", "arith.ori"), ("xor", "arith.xori"), ("shift_left", "arith.shli"),
    ("shift_right_signed", "arith.shrsi"), ("shift_right_unsigned", "arith.shrui"),
    ("index_cast", "arith.index_cast"), ("bitcast", "arith.bitcast"),
    ("sitofp", "arith.sitofp"), ("uitofp", "arith.uitofp"), ("fptosi", "arith.fptosi"), ("fptoui", "arith.fptoui"),
    ("fpext", "arith.extf"), ("fptrunc", "arith.truncf"),
    ("sexti", "arith.extsi"), ("zexti", "arith.extui"), ("trunci", "arith.trunci"),
    ("absf math.abs", "math.absf"), ("ceilf", "math.ceil"), ("floorf", "math.floor"), ("fmaf", "math.fma"),
    ("copysign", "math.copysign"), ("sqrt", "math.sqrt"), ("rsqrt", "math.rsqrt"), ("powf", "math.powf"),
    ("exp", "math.exp"), ("exp2", "math.exp2"), ("log", "math.log"), ("log2", "math.log2"),
    ("log10", "math.log10"), ("log1p", "math.log1p"), ("sin", "math.sin"), ("cos", "math.cos"),
    ("tanh", "math.tanh"), ("atan", "math.atan"), ("atan2", "math.atan2"),
    ("alloc", "memref.alloc"), ("alloca", "memref.alloca"), ("dealloc", "memref.dealloc"),
    ("load", "memref.load"), ("store", "memref.store"), ("memref_cast", "memref.cast"),
    ("view", "memref.view"), ("subview", "memref.subview"),
    ("global_memref", "memref.global"), ("get_global_memref", "memref.get_global"),
    ("dim memref.dim", "memref.dim"), ("dim memref.dim", "tensor.dim"),
    ("rank", "memref.rank"), ("rank", "tensor.rank"),
    ("extract_element", "tensor.extract"), ("tensor_cast", "tensor.cast"),
    ("subtensor", "tensor.extract_slice"), ("subtensor_insert", "tensor.insert_slice"),
    ("linalg.pad_tensor", "tensor.pad"), ("linalg.tensor_collapse_shape", "tensor.collapse_shape"),
    ("linalg.collapse_shape", "memref.collapse_shape"),
];

/// Text that marks a line as old syntax, and how that is written today.
const CHANGED: &[(&str, &str)] = &[
    ("linalg.init_tensor", "%t = tensor.empty(%n) : tensor<?x4xf32>"),
    ("linalg.fill(", "linalg.fill ins(%value : f32) outs(%out : memref<?xf32>)"),
    ("linalg.copy(", "linalg.copy ins(%from : memref<?xf32>) outs(%to : memref<?xf32>)"),
    ("linalg.indexed_generic", "linalg.generic, with `%i = linalg.index 0 : index` in its body"),
    ("linalg.tensor_reshape", "%r = tensor.collapse_shape %t [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>"),
    ("_expand_shape", "%r = tensor.expand_shape %t [[0, 1]] output_shape [2, 3] : tensor<6xf32> into ..."),
    ("tensor_load", "%t = bufferization.to_tensor %m restrict : memref<?xf32> to tensor<?xf32>"),
    ("tensor_to_memref", TO_BUFFER),
    ("memref.buffer_cast", TO_BUFFER),
    ("bufferization.to_memref", TO_BUFFER),
    (
        "tensor_store",
        "bufferization.materialize_in_destination %t in writable %m : (tensor<...>, memref<...>) -> ()",
    ),
    ("tensor_from_elements", "%t = tensor.from_elements %a, %b : tensor<2xf32>"),
    ("= splat ", "%v = vector.broadcast %x : f32 to vector<4xf32>, or %t = tensor.splat %x : tensor<4xf32>"),
    ("vector.splat", "%v = vector.broadcast %x : f32 to vector<4xf32>"),
    ("vector.extractelement", "%x = vector.extract %v[%i] : f32 from vector<4xf32>"),
    ("vector.insertelement", "%w = vector.insert %x, %v[%i] : f32 into vector<4xf32>"),
    ("vector.reduction \"", "%x = vector.reduction <add>, %v : vector<4xf32> into f32"),
    (", strides:", "memref<?xf32, strided<[?], offset: ?>>"),
    ("!llvm.ptr<", "!llvm.ptr, with the element type on each op that needs it"),
];

const TO_BUFFER: &str = "%m = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32>";

/// `text` with today's names for its ops, if it has any old ones.
pub(super) fn rename(text: &str) -> Option<Rewritten> {
    let mut out = Rewritten::default();
    let mut copied = 0;
    let mut previous = Token { text: "{", start: 0 };
    let mut tokens = Tokens::new(text);
    while let Some(token) = tokens.next() {
        let gap = text.get(previous.range().end..token.start).unwrap_or_default();
        let starts_op = matches!(previous.text, "=" | "{" | "}") || gap.contains('\n');
        if starts_op
            && token.is_word()
            && !matches!(tokens.peek().text, "=" | ",")
            && let Some(name) = new_name(token.text, tokens.clone())
        {
            out.copy(text, copied..token.start);
            out.insert(name, token.start);
            copied = token.range().end;
        }
        previous = token;
    }
    out.copy(text, copied..text.len());
    (copied > 0).then_some(out)
}

/// Of an op that was split in two, the second is for tensors. `rest` follows the op's name.
fn new_name(old: &str, rest: Tokens<'_>) -> Option<&'static str> {
    const TOKENS_UP_TO_TYPE: usize = 5; // %t, %i : tensor
    let old = old.strip_prefix("std.").unwrap_or(old);
    let mut rows = RENAMED.iter().filter(|(names, _)| names.split(' ').any(|name| name == old));
    let on_tensor = rest.take(TOKENS_UP_TO_TYPE).any(|token| token.text == "tensor");
    if on_tensor { rows.next_back() } else { rows.next() }.map(|&(_, new)| new)
}

pub(super) fn new_names() -> impl Iterator<Item = &'static str> {
    RENAMED.iter().map(|&(_, new)| new)
}

/// Adds today's spelling to a fault on a line of old syntax.
pub(super) fn explain(fault: Diagnostic, source: &Source) -> Diagnostic {
    let line = fault.place.as_ref().and_then(|place| source.line(place.line)).unwrap_or_default();
    match CHANGED.iter().find(|(mark, _)| line.contains(mark)) {
        Some((_, today)) => fault.note(format!("this is the syntax of an older MLIR; today it is: {today}")),
        None => fault,
    }
}
