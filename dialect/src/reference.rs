//! The op reference, `docs/ops.md`.

use itertools::Itertools;

use crate::{OPS, OpInfo, syntax};

/// The op reference as Markdown.
pub fn reference() -> String {
    format!(
        "# The `mg` dialect\n\n<!-- Generated from dialect/ops.td: \
         cargo run -p mgcc-dialect --example reference > docs/ops.md -->\n\n{}\n\n{}\n\n{}",
        include_str!(concat!(env!("OUT_DIR"), "/overview.md")),
        OPS.iter().map(|op| format!("[`{}`](#{})", op.name, op.name.replace('.', ""))).join("\n"),
        OPS.iter().map(entry).join("\n"),
    )
}

fn entry(op: &OpInfo) -> String {
    let operands = op.operands.iter().chunk_by(|operand| operand.elements);
    let operands = operands.into_iter().map(|(elements, group)| {
        format!("- {}: {elements}\n", group.map(|operand| format!("`{}`", operand.name)).join(", "))
    });
    let optional = op.attributes.iter().filter(|attribute| attribute.optional);
    let optional = optional.map(|attribute| format!("- `{}` is optional\n", attribute.name));
    let facts: String = operands.chain(optional).collect();
    let prose = format!("{}. {}", op.summary, op.description);
    let entry =
        format!("## `{}`\n\n{}\n\n```text\n{}\n```\n\n{facts}", op.name, prose.trim(), syntax::usage(op));
    format!("{}\n", entry.trim_end())
}
