//! Reads `ops.td`, and writes the op table in Rust and the dialect's IRDL.

use std::{env, error::Error, fmt::Write, fs, path::PathBuf, process::Command};

use tblgen::{Record, TableGenParser};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=ops.td");
    let include = Command::new("llvm-config").arg("--includedir").output()?.stdout;
    let records = TableGenParser::new()
        .add_include_directory(str::from_utf8(&include)?.trim())
        .add_source_file("ops.td")
        .parse()?;

    let mut table = String::new();
    let mut irdl = String::new();
    for record in records.all_derived_definitions("MG_Op") {
        let op = Op::read(record)?;
        writeln!(table, "{},", op.table_entry()?)?;
        writeln!(irdl, "{}", op.irdl()?)?;
    }

    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("ops.rs"), format!("&[\n{table}]"))?;
    fs::write(out.join("mg.irdl"), format!("irdl.dialect @mg {{\n{irdl}}}"))?;
    fs::write(out.join("overview.md"), prose(records.def("MG_Dialect")?.str_value("description")?))?;
    Ok(())
}

type Named<'a> = (&'a str, Record<'a>);

struct Op<'a> {
    record: Record<'a>,
    operands: Vec<Named<'a>>,
    attributes: Vec<Named<'a>>,
    results: Vec<Named<'a>>,
}

impl<'a> Op<'a> {
    fn read(record: Record<'a>) -> Result<Self> {
        let named = |field| -> Result<Vec<Named<'a>>> {
            let arguments = record.dag_value(field)?.args();
            arguments
                .map(|(name, value)| Ok((name.ok_or("unnamed argument")?, value.as_def()?.into())))
                .collect()
        };
        let (attributes, operands) =
            named("arguments")?.into_iter().partition(|(_, record)| record.subclass_of("MG_Attr"));
        Ok(Self { record, operands, attributes, results: named("results")? })
    }

    fn table_entry(&self) -> Result<String> {
        let text = |field| self.record.str_value(field);
        let operands = list(&self.operands, |(name, record)| {
            Ok(format!("Operand {{ name: {name:?}, elements: Elements::{} }}", record.str_value("elements")?))
        })?;
        let attributes = list(&self.attributes, |(name, record)| {
            Ok(format!(
                "AttributeInfo {{ name: {name:?}, kind: AttributeKind::{}, choices: &{:?}, optional: {} }}",
                record.str_value("kind")?,
                record.list_of_strings_value("choices")?,
                record.bit_value("isOptional")?,
            ))
        })?;
        let format: Vec<_> = text("assemblyFormat")?.split_whitespace().collect();
        Ok(format!(
            "OpInfo {{ name: \"mg.{}\", summary: {:?}, description: {:?}, rule: Rule::{}, \
             operands: &[{operands}], attributes: &[{attributes}], format: &[{}] }}",
            text("opName")?,
            text("summary")?,
            prose(text("description")?),
            text("rule")?,
            list(&format, |word| self.piece(word))?,
        ))
    }

    /// The `Piece` for one word of an `assemblyFormat`.
    fn piece(&self, word: &str) -> Result<String> {
        let among = |all: &[Named], name: &str| all.iter().any(|(other, _)| *other == name);
        let type_of = word.strip_prefix("type($").and_then(|rest| rest.strip_suffix(')'));
        Ok(match (word.strip_prefix('$'), type_of) {
            (Some(name), _) if among(&self.operands, name) => "Piece::Operand".into(),
            (Some(name), _) if among(&self.attributes, name) => format!("Piece::Attribute({name:?})"),
            (_, Some(name)) if among(&self.operands, name) => "Piece::OperandType".into(),
            (_, Some(name)) if among(&self.results, name) => "Piece::ResultType".into(),
            _ if word == "attr-dict" => "Piece::Dictionary".into(),
            _ if word.starts_with('`') => format!("Piece::Literal({:?})", word.trim_matches('`')),
            _ => return Err(format!("`{word}` is not supported in an assemblyFormat").into()),
        })
    }

    /// Declares only the operands and results. IRDL cannot express shape rules or optional attributes, and
    /// would report a wrong type before `verify` could, in a message that names neither op nor operand.
    fn irdl(&self) -> Result<String> {
        let mut body = String::new();
        for (keyword, values) in [("operands", &self.operands), ("results", &self.results)] {
            for (name, _) in values {
                write!(body, " %{name} = irdl.any")?;
            }
            write!(body, " irdl.{keyword}({})", list(values, |(name, _)| Ok(format!("{name}: %{name}")))?)?;
        }
        Ok(format!("irdl.operation @{} {{{body} }}", self.record.str_value("opName")?))
    }
}

fn list<T>(items: &[T], show: impl Fn(&T) -> Result<String>) -> Result<String> {
    Ok(items.iter().map(show).collect::<Result<Vec<_>>>()?.join(", "))
}

/// A description without its indentation.
fn prose(text: &str) -> String {
    text.trim().lines().map(str::trim).collect::<Vec<_>>().join("\n")
}
