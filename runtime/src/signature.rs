//! What a compiled function takes and returns, and how an executable stores that.

use std::fmt;

use crate::DType;

/// The name, parameters and results of a public function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    /// The function's name in the source, without the `@`.
    pub name: String,
    /// What it takes.
    pub parameters: Vec<Parameter>,
    /// What it returns.
    pub results: Vec<Type>,
}

/// One parameter of a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Parameter {
    /// Its name in the source without the `%`, or `arg0` and so on.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// Whether it is a memref that the function may write to.
    pub written: bool,
}

/// The type of a parameter or result. A memref's layout is not here: the entry checks it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    /// Scalar, tensor or memref.
    pub kind: Kind,
    /// The element type.
    pub dtype: DType,
    /// The sizes, with `None` for `?`. Empty for a scalar, and absent if unranked.
    pub shape: Option<Vec<Option<usize>>>,
}

/// The sorts of [`Type`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A single number.
    Scalar,
    /// An array that is never written.
    Tensor,
    /// An array in the caller's memory.
    MemRef,
}

impl Type {
    /// The type of a single number.
    pub fn scalar(dtype: DType) -> Self {
        Self { kind: Kind::Scalar, dtype, shape: Some(Vec::new()) }
    }

    /// The number of dimensions, unless it is unranked.
    #[inline]
    pub fn rank(&self) -> Option<usize> {
        self.shape.as_ref().map(Vec::len)
    }

    /// How many 64-bit slots a value takes in a call of an [`Entry`](crate::abi::Entry).
    #[inline]
    pub fn slots(&self) -> usize {
        match (self.kind, self.rank()) {
            (Kind::Scalar, _) => self.dtype.size().div_ceil(8),
            (_, Some(rank)) => crate::abi::descriptor_slots(rank),
            (_, None) => 2,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Kind::Scalar => return self.dtype.fmt(f),
            Kind::Tensor => f.write_str("tensor<")?,
            Kind::MemRef => f.write_str("memref<")?,
        }
        if self.shape.is_none() {
            f.write_str("*x")?;
        }
        for size in self.shape.iter().flatten() {
            match size {
                Some(size) => write!(f, "{size}x")?,
                None => f.write_str("?x")?,
            }
        }
        write!(f, "{}>", self.dtype)
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters: Vec<_> = self.parameters.iter().map(|p| format!("{}: {}", p.name, p.ty)).collect();
        write!(f, "{}({})", self.name, parameters.join(", "))?;
        match self.results.iter().map(Type::to_string).collect::<Vec<_>>().as_slice() {
            [] => Ok(()),
            [result] => write!(f, " -> {result}"),
            results => write!(f, " -> ({})", results.join(", ")),
        }
    }
}

/// Stands for a `?` size, or for the rank of an unranked type.
const UNKNOWN: usize = usize::MAX;

impl Signature {
    /// How a message names the parameter at `position`.
    #[cold]
    pub fn describe_parameter(&self, position: usize) -> String {
        format!("argument {} (`{}`) of `{}`", position + 1, self.parameters[position].name, self.name)
    }

    /// The bytes that an executable embeds to describe its functions.
    pub fn encode(signatures: &[Self]) -> Vec<u8> {
        let mut encoder = Encoder(Vec::new());
        for signature in signatures {
            encoder.text(&signature.name);
            encoder.number(signature.parameters.len());
            for parameter in &signature.parameters {
                encoder.text(&parameter.name);
                encoder.ty(&parameter.ty);
                encoder.number(parameter.written.into());
            }
            encoder.number(signature.results.len());
            signature.results.iter().for_each(|ty| encoder.ty(ty));
        }
        encoder.0
    }

    /// The inverse of [`Signature::encode`].
    pub fn decode(bytes: &[u8]) -> Option<Vec<Self>> {
        let mut decoder = Decoder(bytes);
        let mut signatures = Vec::new();
        while !decoder.0.is_empty() {
            let name = decoder.text()?;
            let parameters = (0..decoder.number()?).map(|_| decoder.parameter()).collect::<Option<_>>()?;
            let results = (0..decoder.number()?).map(|_| decoder.ty()).collect::<Option<_>>()?;
            signatures.push(Self { name, parameters, results });
        }
        Some(signatures)
    }
}

struct Encoder(Vec<u8>);

impl Encoder {
    fn number(&mut self, number: usize) {
        self.0.extend(number.to_le_bytes());
    }

    fn text(&mut self, text: &str) {
        self.number(text.len());
        self.0.extend(text.as_bytes());
    }

    fn ty(&mut self, ty: &Type) {
        self.number(ty.kind as usize);
        self.text(ty.dtype.name());
        self.number(ty.rank().unwrap_or(UNKNOWN));
        ty.shape.iter().flatten().for_each(|size| self.number(size.unwrap_or(UNKNOWN)));
    }
}

struct Decoder<'a>(&'a [u8]);

impl Decoder<'_> {
    fn number(&mut self) -> Option<usize> {
        Some(usize::from_le_bytes(self.0.split_off(..size_of::<usize>())?.try_into().ok()?))
    }

    fn number_if_known(&mut self) -> Option<Option<usize>> {
        self.number().map(|number| (number != UNKNOWN).then_some(number))
    }

    fn text(&mut self) -> Option<String> {
        let length = self.number()?;
        String::from_utf8(self.0.split_off(..length)?.to_vec()).ok()
    }

    fn parameter(&mut self) -> Option<Parameter> {
        Some(Parameter { name: self.text()?, ty: self.ty()?, written: self.number()? != 0 })
    }

    fn ty(&mut self) -> Option<Type> {
        let kind = *[Kind::Scalar, Kind::Tensor, Kind::MemRef].get(self.number()?)?;
        let dtype = DType::from_name(&self.text()?)?;
        let shape = match self.number_if_known()? {
            Some(rank) => Some((0..rank).map(|_| self.number_if_known()).collect::<Option<_>>()?),
            None => None,
        };
        Some(Type { kind, dtype, shape })
    }
}
