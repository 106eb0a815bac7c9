//! Runs a function from a command line. `mgcc --jit` and every compiled executable share this.

mod bench;
mod executable;
mod expect;
mod usage;

pub use usage::quote;

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use self::expect::Tolerance;
use crate::error::counted;
use crate::{Argument, DType, Error, ErrorKind, Result, Signature, Tensor, Type, Value, npy, output, text};

/// Which function to run, on which values, and what to do with its outputs.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Invocation {
    /// The function to run [default: main, else the only public one]
    #[arg(short, long, value_name = "NAME")]
    entry: Option<String>,

    /// The arguments: a number, a list such as '[[1,2],[3,4]]', a .npy file, or '2x2xf64=1 2 3 4'
    #[arg(value_name = "VALUE", allow_negative_numbers = true)]
    values: Vec<OsString>,

    /// Save the next output as a .npy file, instead of printing it
    #[arg(long, value_name = "FILE")]
    save: Vec<PathBuf>,

    /// Compare the next output with this value, and exit with status 1 if it differs
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    expect: Vec<OsString>,

    #[command(flatten)]
    tolerance: Tolerance,

    /// Time the call, instead of printing its outputs
    #[arg(long)]
    bench: bool,
}

/// Puts a space before `-inf`, `-.5` or `-1e-3`, which clap would take for flags.
pub fn protect_negative(word: OsString) -> OsString {
    let is_negative =
        |text: &&str| text.starts_with('-') && text::parse(text, &Type::scalar(DType::ComplexF64)).is_ok();
    word.to_str().filter(is_negative).map(|text| format!(" {text}").into()).unwrap_or(word)
}

impl Invocation {
    /// Whether the command line has none of these options.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The function that `-e` names.
    pub fn entry(&self) -> Option<&str> {
        self.entry.as_deref()
    }

    /// The files that `--save` names.
    pub fn saved(&self) -> &[PathBuf] {
        &self.save
    }

    /// Runs the chosen function, and gives the exit status.
    ///
    /// `command` is the words that hints put before these options. `call` calls the function with the given
    /// index in `signatures`, and passes on each result.
    pub fn run<E: From<Error>>(
        &self,
        command: &[&str],
        signatures: &[Signature],
        mut call: impl FnMut(usize, &[Argument<'_>], &mut dyn FnMut(Value)) -> Result<(), E>,
    ) -> Result<u8, E> {
        output::enter_command();
        let index = usage::choose(self.entry.as_deref(), command, signatures)?;
        let signature = &signatures[index];
        if self.values.len() != signature.parameters.len() {
            return Err(usage::wrong_count(self.values.len(), command, signatures, index).into());
        }
        let expected = self.read_expected(signature)?;
        let mut inputs = self.read_inputs(signature)?;

        let mut results = Vec::new();
        call(index, &as_arguments(&mut inputs), &mut |result| results.push(result))?;
        let status = self.exit_status(signature, &results);
        let results = results.into_iter().map(Value::into_tensor).collect::<Result<Vec<_>>>()?;
        let written = inputs.iter().zip(&signature.parameters).filter(|(_, parameter)| parameter.written);
        let outputs: Vec<_> = results.iter().chain(written.map(|(input, _)| input)).collect();
        self.deliver(&outputs[usize::from(status.is_some())..])?;
        self.tolerance.check(&outputs, &expected)?;

        if self.bench {
            let bytes = inputs.iter().chain(outputs).map(|tensor| tensor.bytes().len()).sum();
            drop(results);
            let arguments = as_arguments(&mut inputs);
            bench::report(&signature.name, bytes, || call(index, &arguments, &mut drop))?;
        }
        Ok(status.unwrap_or(0))
    }

    fn read_inputs(&self, signature: &Signature) -> Result<Vec<Tensor>> {
        let read = |(position, (word, parameter)): (usize, (&OsString, &crate::Parameter))| {
            let value = read_value(word, &parameter.ty);
            // Converting here keeps it out of the timed call. The call refuses to convert what it writes to.
            let value = value
                .and_then(|value| if parameter.written { Ok(value) } else { value.cast(parameter.ty.dtype) });
            value.map_err(|error| error.about(signature.describe_parameter(position)))
        };
        self.values.iter().zip(&signature.parameters).enumerate().map(read).collect()
    }

    /// Also checks that there is an output for each `--save` and `--expect`.
    fn read_expected(&self, signature: &Signature) -> Result<Vec<Tensor>> {
        let written = signature.parameters.iter().filter(|parameter| parameter.written);
        let types: Vec<_> = signature.results.iter().chain(written.map(|parameter| &parameter.ty)).collect();
        for (flag, count) in [("--save", self.save.len()), ("--expect", self.expect.len())] {
            if count > types.len() {
                let (outputs, times) = (counted(types.len(), "output"), counted(count, "time"));
                let message = format!("`{signature}` has {outputs}, but {flag} is given {times}");
                return Err(Error::new(ErrorKind::Usage, message));
            }
        }
        let read = |(position, (word, ty)): (usize, (&OsString, &Type))| {
            let value = read_value(word, ty).and_then(|value| value.cast(ty.dtype));
            value.map_err(|error| error.about(format_args!("--expect for output {}", position + 1)))
        };
        self.expect.iter().zip(types).enumerate().map(read).collect()
    }

    /// What an `i32` `main` returned, unless the command line treats that as an output.
    fn exit_status(&self, signature: &Signature, results: &[Value]) -> Option<u8> {
        let [Value::Scalar(DType::I32, status)] = results else { return None };
        let applies = signature.name == "main" && self.save.is_empty() && self.expect.is_empty();
        status.to_bits(DType::I32).ok().filter(|_| applies).map(|bits| bits as u8)
    }

    fn deliver(&self, outputs: &[&Tensor]) -> Result<()> {
        self.save.iter().zip(outputs).try_for_each(|(path, tensor)| npy::save(path, tensor))?;
        let printed = if self.bench { &[] } else { &outputs[self.save.len()..] };
        output::write(|out| printed.iter().try_for_each(|tensor| output::write_array(out, &tensor.view())))
    }
}

/// A literal, or else a file. IREE's `@` before a file's name is allowed.
fn read_value(word: &OsStr, ty: &Type) -> Result<Tensor> {
    let path = Path::new(word.as_bytes().strip_prefix(b"@").map_or(word, OsStr::from_bytes));
    let is_npy = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy"));
    text::parse(&word.to_string_lossy(), ty)
        .or_else(|error| if is_npy || path.exists() { npy::load(path) } else { Err(error) })
}

fn as_arguments(inputs: &mut [Tensor]) -> Vec<Argument<'_>> {
    inputs.iter_mut().map(|input| Argument::Array(input.view_mut())).collect()
}
