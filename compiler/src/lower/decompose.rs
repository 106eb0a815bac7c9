//! Writes out, in simpler ops, the tensor ops that no pass of MLIR's lowers.
//!
//! Each element is read with `tensor.extract`, so the checks on indices also cover these ops' sizes.

use melior::ir::TypeLike;

use crate::ir::{Access, AttributeExt, Builder, Compare, Op, Size, TypeExt, Value};

pub fn run(op: Op) {
    let decompose = match op.name() {
        "linalg.softmax" => softmax,
        "linalg.pack" => pack,
        "linalg.unpack" => unpack,
        "tensor.bitcast" => bitcast,
        "tensor.gather" => gather,
        "tensor.scatter" => scatter,
        _ => return,
    };
    let b = &Builder::before(op);
    match (decompose(b, op), op.result_types().first()) {
        (None, _) => {}
        (Some(tensor), Some(&ty)) if tensor.ty() == ty => op.replace(&[tensor]),
        (Some(tensor), Some(&ty)) => op.replace(&[b.convert("tensor.cast", tensor, ty)]),
        (Some(tensor), None) => {
            let store = b.op("bufferization.materialize_in_destination").operands([tensor, op.operand(1)]);
            store.attr("writable", ()).build();
            op.erase();
        }
    }
}

fn softmax<'c>(b: &Builder<'c>, op: Op<'c>) -> Option<Value<'c>> {
    let (mut input, along) = (op.operand(0), op.attribute("dimension")?.integer()? as usize);
    let element =
        Some(input.ty().element()).filter(|ty| ty.is_float() && *ty == op.operand(1).ty().element())?;
    if !input.ty().is_tensor() {
        let view = b.op("bufferization.to_tensor").operands([input]).attr("restrict", ());
        input = view.value(element.tensor(&input.ty().sizes()));
    }
    let sizes = b.sizes(input);
    for (axis, &size) in sizes.iter().enumerate() {
        let message = format!("`linalg.softmax` has sizes that differ: {{0}} and {{1}} on axis {axis}");
        b.check(Compare::Eq, size.value(b), b.dim(op.operand(1), axis), &message);
    }
    let axes = Vec::from_iter((0..sizes.len()).map(|axis| (axis != along).then_some(axis)));
    let kept = Vec::from_iter(axes.iter().map(|axis| axis.map_or(Size::Static(1), |axis| sizes[axis])));
    let reduce = |tensor, identity, name| {
        let start = Access {
            value: b.map(&[], element, &kept, |b, _| b.float(element, identity)),
            axes: axes.clone(),
        };
        let value = b.generic(&[Access::identity(tensor)], &start, |b, x| b.binary(name, x[1], x[0]));
        [Access::identity(tensor), Access { value, ..start }]
    };
    let with_greatest = reduce(input, f64::NEG_INFINITY, "arith.maximumf");
    let powers = b.map(&with_greatest, element, &sizes, |b, x| b.unary("math.exp", b.sub(x[0], x[1])));
    Some(b.map(&reduce(powers, 0.0, "arith.addf"), element, &sizes, |b, x| b.div(x[0], x[1])))
}

/// How `linalg.pack` lays an array out.
struct Tiling<'c> {
    /// The unpacked axis that each outer axis counts tiles along.
    outer: Vec<usize>,
    /// The unpacked axis that each inner axis runs along, and its size.
    inner: Vec<(usize, Value<'c>)>,
}

impl<'c> Tiling<'c> {
    fn new(b: &Builder<'c>, op: Op<'c>, packed: Value<'c>) -> Option<Self> {
        let axes =
            |name| Some(Vec::from_iter(op.attribute(name)?.integers()?.into_iter().map(|at| at as usize)));
        let (inner, sizes) = (axes("inner_dims_pos")?, b.dims(packed));
        let rank = sizes.len() - inner.len();
        let outer =
            axes("outer_dims_perm").filter(|axes| !axes.is_empty()).unwrap_or_else(|| (0..rank).collect());
        Some(Self { outer, inner: inner.into_iter().zip(sizes[rank..].iter().copied()).collect() })
    }
}

fn pack<'c>(b: &Builder<'c>, op: Op<'c>) -> Option<Value<'c>> {
    let (source, packed, padding) = (op.operand(0), op.operand(1), op.operand_groups()[2].first().copied());
    let (Tiling { outer, inner }, sizes) = (Tiling::new(b, op, packed)?, b.dims(source));
    Some(generate(b, source, &b.sizes(packed), |b, at| {
        let mut from = at[..outer.len()].to_vec();
        outer.iter().zip(at).for_each(|(&axis, &tile)| from[axis] = tile);
        for (&(axis, size), &within) in inner.iter().zip(&at[outer.len()..]) {
            from[axis] = b.add(b.mul(from[axis], size), within);
        }
        let Some(padding) = padding else { return extract(b, source, &from) };
        let is_inside =
            |all, &(axis, _): &(usize, _)| b.and(all, b.compare(Compare::Lt, from[axis], sizes[axis]));
        b.branch(
            inner.iter().fold(b.bool(true), is_inside),
            |b| vec![extract(b, source, &from)],
            |_| vec![padding],
        )[0]
    }))
}

fn unpack<'c>(b: &Builder<'c>, op: Op<'c>) -> Option<Value<'c>> {
    let packed = op.operand(0);
    let Tiling { outer, inner } = Tiling::new(b, op, packed)?;
    Some(generate(b, packed, &b.sizes(op.operand(1)), |b, at| {
        let mut tiles = at.to_vec();
        inner.iter().for_each(|&(axis, size)| tiles[axis] = b.binary("arith.divui", at[axis], size));
        let within = inner.iter().map(|&(axis, size)| b.binary("arith.remui", at[axis], size));
        extract(b, packed, &Vec::from_iter(outer.iter().map(|&axis| tiles[axis]).chain(within)))
    }))
}

fn bitcast<'c>(b: &Builder<'c>, op: Op<'c>) -> Option<Value<'c>> {
    let (source, element) =
        (Some(op.operand(0)).filter(|x| x.ty().is_ranked_tensor())?, op.result(0).ty().element());
    Some(b.map(&[Access::identity(source)], element, &b.sizes(source), |b, x| b.bitcast(x[0], element)))
}

/// The slices of a whole tensor that a table of coordinates picks.
struct Picks<'c> {
    whole: Value<'c>,
    table: Value<'c>,
    /// The axis of each column of the table.
    axes: Vec<i64>,
    /// Whether a slice keeps those axes, with size 1.
    keeps_axes: bool,
}

impl<'c> Picks<'c> {
    fn new(op: Op<'c>, axes: &str, [whole, table, slices]: [Value<'c>; 3]) -> Option<Self> {
        let [whole_rank, table_rank, rank] = [whole, table, slices].map(|tensor| tensor.ty().sizes().len());
        Some(Self {
            whole,
            table,
            axes: op.attribute(axes)?.integers()?,
            keeps_axes: rank + 1 == table_rank + whole_rank,
        })
    }

    /// The sizes of all the slices together.
    fn sizes(&self, b: &Builder<'c>) -> Vec<Size<'c>> {
        let mut sizes = b.sizes(self.table);
        sizes.pop();
        let kept = |(axis, size)| {
            if self.axes.contains(&axis) { self.keeps_axes.then_some(Size::Static(1)) } else { Some(size) }
        };
        sizes.extend((0..).zip(b.sizes(self.whole)).filter_map(kept));
        sizes
    }

    /// Where an element of the slices is in the whole.
    fn place(&self, b: &Builder<'c>, at: &[Value<'c>]) -> Vec<Value<'c>> {
        let (row, within) = at.split_at(self.table.ty().sizes().len() - 1);
        let mut within = within.iter().copied();
        let index = |axis| {
            let Some(column) = self.axes.iter().position(|&picked| picked == axis) else {
                return within.next();
            };
            self.keeps_axes.then(|| within.next());
            Some(b.index_cast(
                extract(b, self.table, &[row, &[b.index(column as i64)]].concat()),
                b.index_type(),
            ))
        };
        (0..self.whole.ty().sizes().len() as i64).filter_map(index).collect()
    }
}

fn gather<'c>(b: &Builder<'c>, op: Op<'c>) -> Option<Value<'c>> {
    let picks = Picks::new(op, "gather_dims", [op.operand(0), op.operand(1), op.result(0)])?;
    Some(generate(b, picks.whole, &picks.sizes(b), |b, at| extract(b, picks.whole, &picks.place(b, at))))
}

fn scatter<'c>(b: &Builder<'c>, op: Op<'c>) -> Option<Value<'c>> {
    fn put<'c>(
        b: &Builder<'c>,
        picks: &Picks<'c>,
        [slices, into]: [Value<'c>; 2],
        sizes: &[Size<'c>],
        at: &[Value<'c>],
    ) -> Value<'c> {
        let Some(size) = sizes.get(at.len()) else {
            let insert = b.op("tensor.insert").operands([extract(b, slices, at), into]);
            return insert.operands(picks.place(b, at)).value(into.ty());
        };
        b.fold((0, size.value(b), 1), &[into], |b, index, into| {
            vec![put(b, picks, [slices, into[0]], sizes, &[at, &[index]].concat())]
        })[0]
    }
    let picks = Picks::new(op, "scatter_dims", [op.operand(1), op.operand(2), op.operand(0)])?;
    Some(put(b, &picks, [op.operand(0), picks.whole], &picks.sizes(b), &[]))
}

/// A tensor with the element type of `like`, each element of which is a function of its indices.
fn generate<'c>(
    b: &Builder<'c>,
    like: Value<'c>,
    sizes: &[Size<'c>],
    element: impl FnOnce(&Builder<'c>, &[Value<'c>]) -> Value<'c>,
) -> Value<'c> {
    b.map(&[], like.ty().element(), sizes, |b, _| {
        let index = |axis| b.op("linalg.index").attr("dim", axis).value(b.index_type());
        element(b, &Vec::from_iter((0..sizes.len() as i64).map(index)))
    })
}

fn extract<'c>(b: &Builder<'c>, tensor: Value<'c>, at: &[Value<'c>]) -> Value<'c> {
    b.op("tensor.extract").operands([tensor]).operands(at.to_vec()).value(tensor.ty().element())
}
