//! The C types of scalars, and a distinct descriptor struct for each element type and rank.

use itertools::Itertools;
use mgcc_runtime::{Class, DType, Kind, Type};

/// The C type of a scalar or of an array's descriptor.
pub fn c_type(ty: &Type) -> String {
    let element = short_name(ty.dtype);
    match (ty.kind, ty.rank()) {
        (Kind::Scalar, _) => element_type(ty.dtype),
        (_, Some(rank)) => format!("mg_{element}_{rank}d"),
        (_, None) => format!("mg_{element}_unranked"),
    }
}

/// C99 has no 16-bit floats, so they are given as their bits.
pub fn element_type(dtype: DType) -> String {
    let bits = 8 * dtype.size();
    match (dtype.class(), bits) {
        (Class::Bool, _) => "bool".into(),
        (Class::Float, 64) => "double".into(),
        (Class::Float, 32) => "float".into(),
        (Class::Float | Class::Unsigned, _) => format!("uint{bits}_t"),
        (Class::Signed, _) => format!("int{bits}_t"),
        (Class::Complex, _) => format!("mg_{}", short_name(dtype)),
    }
}

/// An array's struct and its helper, which other headers may define too.
pub fn define(ty: &Type) -> String {
    let name = c_type(ty);
    let guard = name.to_ascii_uppercase();
    let definition = match ty.rank() {
        Some(rank) => ranked(&name, &element_type(ty.dtype), rank),
        None => format!("typedef struct {name} {{\n  int64_t rank;\n  void *descriptor;\n}} {name};\n"),
    };
    format!("#ifndef {guard}\n#define {guard}\n{definition}#endif\n")
}

fn ranked(name: &str, element: &str, rank: usize) -> String {
    let axes = if rank == 0 {
        String::new()
    } else {
        format!("  int64_t sizes[{rank}];\n  int64_t strides[{rank}];\n")
    };
    let sizes = (0..rank).map(|axis| format!(", int64_t size{axis}")).join("");
    let describe = |axis| {
        let stride =
            if axis + 1 == rank { "1".into() } else { format!("size{0} * array.strides[{0}]", axis + 1) };
        format!("  array.sizes[{axis}] = size{axis};\n  array.strides[{axis}] = {stride};\n")
    };
    let described = (0..rank).rev().map(describe).join("");
    format!(
        "typedef struct {name} {{
  {element} *allocated;
  {element} *aligned;
  int64_t offset;
{axes}}} {name};

// Describes a row-major array that stays yours.
MG_HELPER {name} {name}_of(const {element} *data{sizes}) {{
  {name} array;
  array.allocated = MG_NULL;
  array.aligned = MG_WRITABLE({element}, data);
  array.offset = 0;
{described}  return array;
}}
"
    )
}

fn short_name(dtype: DType) -> String {
    match dtype.class() {
        Class::Complex => format!("c{}", 8 * dtype.part_size()),
        _ => dtype.storage().to_string(),
    }
}
