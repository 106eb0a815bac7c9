// The ops of the `mg` dialect. Each record gives an op's registration, syntax, checks and reference entry.

include "mlir/IR/OpBase.td"

def MG_Dialect : Dialect {
  let name = "mg";
  let summary = "Mountain Goat: array programs on ranked tensors";
  let description = [{
    Tensors have rank 0 to 16, and each size is a number (0 included) or `?`. Elements are floats (`f64`,
    `f32`), integers (`i8` to `i64`, `ui8` to `ui64`) or `i1`. The ops mix freely with upstream dialects.
    Every op is also accepted in MLIR's generic form, and takes an attribute dictionary before the `:`.

    Operands of an elementwise op line up from the last axis. A missing axis, or one of static size 1,
    repeats to fit. A `?` never repeats: it must equal its partner. What the types show is checked at
    compile time, and the rest at run time, before anything is written.

    `+ - * /` and `sqrt` round correctly, once each, and the other math functions are within 2 ULP.
    Integers wrap.
  }];
}

// `elements` names a variant of `Elements` in src/table.rs.
class MG_Tensor<string elements_, list<Type> types> : RankedTensorOf<types> {
  string elements = elements_;
}

defvar floats = [F32, F64];
defvar integers = [I8, I16, I32, I64, UI8, UI16, UI32, UI64];
def MG_Floats : MG_Tensor<"Floats", floats>;
def MG_Numbers : MG_Tensor<"Numbers", floats # integers>;
def MG_Booleans : MG_Tensor<"Booleans", [I1]>;
def MG_Any : MG_Tensor<"Any", floats # integers # [I1]>;

// `kind` names a variant of `AttributeKind` in src/table.rs.
class MG_Attr<string kind_, Attr base, bit optional = 0> : Attr<base.predicate, base.summary> {
  string kind = kind_;
  list<string> choices = [];
  let isOptional = optional;
}

class MG_Choice<list<string> choices_> : MG_Attr<"Choice", StrAttr> {
  let choices = choices_;
}

def MG_Dense : MG_Attr<"Dense", ElementsAttr>;
def MG_Number : MG_Attr<"Number", AnyAttrOf<[F32Attr, F64Attr, APIntAttr]>>;
def MG_Integers : MG_Attr<"Integers", DenseI64ArrayAttr>;
def MG_OptionalInteger : MG_Attr<"Integer", I64Attr, 1>;
def MG_OptionalFlag : MG_Attr<"Flag", BoolAttr, 1>;

// `rule` names a variant of `Rule` in src/table.rs: how the result's type follows from the operands'.
class MG_Op<string mnemonic, string rule_, string summary_> : Op<MG_Dialect, mnemonic> {
  string rule = rule_;
  let summary = summary_;
}

class MG_OneInput<string mnemonic, string rule, MG_Tensor type, string summary, dag attributes = (ins)>
    : MG_Op<mnemonic, rule, summary> {
  let arguments = !con((ins type:$input), attributes);
  let results = (outs type:$result);
  let assemblyFormat = "$input attr-dict `:` type($input) `->` type($result)";
}

class MG_TwoInputs<string mnemonic, string rule, MG_Tensor type, string summary>
    : MG_Op<mnemonic, rule, summary> {
  let arguments = (ins type:$lhs, type:$rhs);
  let results = (outs type:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($lhs) `,` type($rhs) `->` type($result)";
}

class MG_Unary<string mnemonic, MG_Tensor type, string summary>
    : MG_OneInput<mnemonic, "Elementwise", type, summary>;

class MG_Binary<string mnemonic, MG_Tensor type, string summary>
    : MG_TwoInputs<mnemonic, "Elementwise", type, summary>;

class MG_Compare<string mnemonic, string operator>
    : MG_TwoInputs<mnemonic, "Compare", MG_Any, "1 where `lhs " # operator # " rhs`, else 0"> {
  let description = "The result's element type is the operands', or `i1`.";
}

def MG_ConstantOp : MG_Op<"constant", "Constant", "A dense literal"> {
  let description = "The result has the attribute's type.";
  let arguments = (ins MG_Dense:$value);
  let results = (outs MG_Any:$result);
  let assemblyFormat = "$value attr-dict `:` type($result)";
}

def MG_AddOp : MG_Binary<"add", MG_Numbers, "Elementwise sum">;
def MG_SubOp : MG_Binary<"sub", MG_Numbers, "Elementwise difference">;
def MG_MulOp : MG_Binary<"mul", MG_Numbers, "Elementwise product">;
def MG_DivOp : MG_Binary<"div", MG_Floats, "Elementwise quotient">;
def MG_Atan2Op : MG_Binary<"atan2", MG_Floats, "The angle of the point (`rhs`, `lhs`)">;

def MG_PowOp : MG_Binary<"pow", MG_Floats, "`lhs` to the power `rhs`"> {
  let description = "A constant exponent of 2 is one multiply.";
}

let description = "Propagates NaN, and orders -0 below +0." in {
  def MG_MaxOp : MG_Binary<"max", MG_Numbers, "The larger of each pair">;
  def MG_MinOp : MG_Binary<"min", MG_Numbers, "The smaller of each pair">;
  def MG_ReluOp : MG_Unary<"relu", MG_Numbers, "The larger of each element and 0">;
}

def MG_NegOp : MG_Unary<"neg", MG_Numbers, "Negation">;
def MG_AbsOp : MG_Unary<"abs", MG_Numbers, "Absolute value">;
def MG_SqrtOp : MG_Unary<"sqrt", MG_Floats, "Square root">;
def MG_ExpOp : MG_Unary<"exp", MG_Floats, "e to the power of each element">;
def MG_LogOp : MG_Unary<"log", MG_Floats, "Natural logarithm">;
def MG_Expm1Op : MG_Unary<"expm1", MG_Floats, "`exp(x) - 1`, accurate near 0">;
def MG_Log1pOp : MG_Unary<"log1p", MG_Floats, "`log(1 + x)`, accurate near 0">;
def MG_TanhOp : MG_Unary<"tanh", MG_Floats, "Hyperbolic tangent">;
def MG_SinOp : MG_Unary<"sin", MG_Floats, "Sine, of radians">;
def MG_CosOp : MG_Unary<"cos", MG_Floats, "Cosine, of radians">;
def MG_ErfOp : MG_Unary<"erf", MG_Floats, "The error function">;
def MG_FloorOp : MG_Unary<"floor", MG_Floats, "Rounds down to a whole number">;
def MG_CeilOp : MG_Unary<"ceil", MG_Floats, "Rounds up to a whole number">;

def MG_GeOp : MG_Compare<"ge", ">=">;
def MG_GtOp : MG_Compare<"gt", ">">;
def MG_LeOp : MG_Compare<"le", "<=">;
def MG_LtOp : MG_Compare<"lt", "<">;
def MG_EqOp : MG_Compare<"eq", "==">;
def MG_NeOp : MG_Compare<"ne", "!=">;

def MG_AndOp : MG_Binary<"and", MG_Booleans, "Logical and">;
def MG_OrOp : MG_Binary<"or", MG_Booleans, "Logical or">;
def MG_NotOp : MG_Unary<"not", MG_Booleans, "Logical not">;

def MG_SelectOp : MG_Op<"select", "Select", "`then` where `condition` holds, else `otherwise`"> {
  let arguments = (ins MG_Booleans:$condition, MG_Any:$then, MG_Any:$otherwise);
  let results = (outs MG_Any:$result);
  let assemblyFormat = [{
    $condition `,` $then `,` $otherwise attr-dict `:`
    type($condition) `,` type($then) `,` type($otherwise) `->` type($result)
  }];
}

def MG_CastOp : MG_OneInput<"cast", "Cast", MG_Any, "The same values in another element type"> {
  let description = "Float to integer saturates, and NaN gives 0.";
}

def MG_ScalarOp : MG_OneInput<"scalar", "Scalar", MG_Numbers, "`input op value`, or `value op input` when `reversed`",
    (ins MG_Choice<["add", "sub", "mul", "div"]>:$op, MG_Number:$value, MG_OptionalFlag:$reversed)> {
  let description = [{
    `value` is rounded once to the element type. With integer elements it must be a whole number, and
    `op` cannot be `div`.
  }];
}

def MG_BroadcastOp : MG_OneInput<"broadcast", "Broadcast", MG_Any, "Repeats axes of static size 1"> {
  let description = "Each repeats up to the result's static size. A missing leading axis counts as size 1.";
}

def MG_TransposeOp : MG_OneInput<"transpose", "Transpose", MG_Any, "Swaps the two axes of a matrix"> {
  let assemblyFormat = "$input attr-dict `:` type($input) `to` type($result)";
}

def MG_PermuteOp : MG_OneInput<"permute", "Permute", MG_Any, "Reorders the axes", (ins MG_Integers:$permutation)> {
  let description = "Result axis `i` is input axis `permutation[i]`.";
}

def MG_ReshapeOp : MG_OneInput<"reshape", "Reshape", MG_Any, "The same elements, in row-major order, in another shape"> {
  let description = [{
    If only static 1s are added or dropped, the `?`s map in order. Otherwise the result has at most one
    `?`, which is worked out at run time.
  }];
}

def MG_SliceOp : MG_OneInput<"slice", "Slice", MG_Any, "A range of each axis, as Python reads `start:stop:step`",
    (ins MG_Integers:$start, MG_Integers:$stop, MG_Integers:$step)> {
  let description = [{
    Each attribute has one entry an axis. A negative bound counts from the end, and a bound past either
    end is clamped, so the largest and smallest `i64` stand for a bound that is left out.
  }];
}

def MG_ReduceOp : MG_OneInput<"reduce", "Reduce", MG_Numbers, "Combines the elements along one axis, or along all",
    (ins MG_Choice<["sum", "max", "min", "mean", "prod"]>:$kind, MG_OptionalInteger:$axis)> {
  let description = [{
    A reduced axis stays, with size 1. An empty axis gives the identity, or NaN for `mean`, which takes
    only floats. The order of a sum depends on shapes and strides alone, and is about as accurate as a
    pairwise sum.
  }];
}

def MG_MatmulOp : MG_TwoInputs<"matmul", "Matmul", MG_Numbers, "The matrix product of `m x k` and `k x n`"> {
  let description = "Leading axes are a batch, and broadcast as an elementwise op's do. Floats use FMA.";
}

def MG_PrintOp : MG_Op<"print", "Print", "Writes a nested list that reads back to the same values"> {
  let arguments = (ins MG_Any:$input);
  let assemblyFormat = "$input attr-dict `:` type($input)";
}
