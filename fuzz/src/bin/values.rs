//! Values, as text and as `.npy` files. Each is refused, or prints as text that reads back the same.
#![no_main]

use mgcc::runtime::{DType, Kind, Tensor, Type, npy, text};

/// A short text can ask for any number of elements, and printing them all would only slow the search.
const MOST_ELEMENTS: usize = 4096;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    npy::read(bytes, Some(bytes.len() as u64)).into_iter().for_each(check);
    let text = String::from_utf8_lossy(bytes);
    if !fills_much_memory(&text) {
        DType::all().flat_map(|dtype| text::parse(&text, &Type::scalar(dtype))).for_each(check);
    }
});

/// Such as `99999x99999xf64=1`, which is a request and not a fault. Sizes too large for any memory are kept.
fn fills_much_memory(text: &str) -> bool {
    let Some((shape, _)) = text.split_once('=') else { return false };
    let count: f64 = shape.trim().split('x').flat_map(str::parse::<f64>).product();
    (MOST_ELEMENTS as f64..1e15).contains(&count)
}

fn check(tensor: Tensor) {
    if tensor.shape().iter().try_fold(1_usize, |count, &size| count.checked_mul(size.max(1)))
        > Some(MOST_ELEMENTS)
    {
        return;
    }
    let shape = Some(tensor.shape().iter().copied().map(Some).collect());
    let printed = tensor.view().to_string();
    let again =
        text::parse(&printed, &Type { kind: Kind::Tensor, dtype: tensor.dtype(), shape }).expect(&printed);
    assert_eq!((again.shape(), again.view().to_string()), (tensor.shape(), printed));
}
