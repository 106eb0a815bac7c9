//! What a call may read, write and keep of the host's memory.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::{ptr, slice, thread};

use mgcc::runtime::{Argument, DType, ErrorKind, Strides, View};
use mgcc::{Error, Tensor};
use ndarray::{Array, Array2, ArrayView2, Axis, ShapeBuilder, array, s};

use super::{ADD, fails, function};

fn counting(shape: (usize, usize)) -> Array2<f64> {
    Array::from_shape_fn(shape, |(row, column)| (row * shape.1 + column) as f64)
}

/// A page of `f32`s between two that cannot be touched.
fn fenced_page() -> &'static mut [f32] {
    // SAFETY: the middle page is made accessible, and is never unmapped.
    unsafe {
        let page = libc::sysconf(libc::_SC_PAGESIZE) as usize;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        let middle = libc::mmap(ptr::null_mut(), 3 * page, libc::PROT_NONE, flags, -1, 0).byte_add(page);
        assert_eq!(libc::mprotect(middle, page, libc::PROT_READ | libc::PROT_WRITE), 0);
        slice::from_raw_parts_mut(middle.cast(), page / size_of::<f32>())
    }
}

#[test]
fn nothing_is_touched_past_either_end() {
    let both = function("def both(x: tensor[?, f32]) = (x + x, sum(x))");
    let (input, output) = (fenced_page(), fenced_page());
    input.fill(1.5);
    for length in 0..=130 {
        for range in [0..length, input.len() - length..input.len()] {
            let mut sum = [f32::NAN];
            output.fill(0.0);
            both.call_into((&input[range.clone()],), (&mut output[range.clone()], &mut sum)).unwrap();
            assert_eq!((&output[range], sum), (&vec![3.0; length][..], [1.5 * length as f32]));
            assert_eq!(output.iter().sum::<f32>(), 3.0 * length as f32);
        }
    }
}

#[test]
fn a_view_gives_what_its_copy_would() {
    let both = function("def both(x: tensor[?x?]) = (x * x + 1, row_sum(x))");
    let (large, row) = (counting((70, 90)), counting((1, 37)));
    let fortran = Array::from_shape_vec((19, 37).f(), Vec::from_iter((0..19 * 37).map(f64::from))).unwrap();
    let views: [ArrayView2<f64>; _] = [
        large.slice(s![..;-1, ..;-1]),
        large.slice(s![1..;3, 2..;2]),
        large.slice(s![.., 1..40]),
        large.t(),
        row.broadcast((19, 37)).unwrap(),
        fortran.view(),
    ];
    for view in views {
        let (mapped, sums): (Tensor<f64>, Tensor<f64>) = both.call((view,)).unwrap();
        assert_eq!(mapped.view(), view.mapv(|x| x * x + 1.0).into_dyn());
        assert_eq!(sums.view(), view.sum_axis(Axis(1)).insert_axis(Axis(1)).into_dyn());
    }
}

#[test]
fn an_array_need_not_be_aligned() {
    let double = function("def double(x: tensor[?]) = x * 2");
    let mut bytes =
        Vec::from_iter([0].into_iter().chain([1.5_f64, -4.0].into_iter().flat_map(f64::to_ne_bytes)));
    // SAFETY: two elements follow the first byte.
    let view = unsafe { View::from_raw(DType::F64, bytes[1..].as_mut_ptr(), &[2], Strides::RowMajor, true) };
    double.call_into((view,), (view,)).unwrap();
    assert_eq!(bytes[1..], [3.0_f64, -8.0].map(f64::to_ne_bytes).concat());
}

#[test]
fn an_output_may_overlap_an_input() {
    let (add, n) = (function(ADD), 40);
    let shape = [n, n];
    for (shift, strides) in [(0, [n as isize, 1]), (1, [n as isize, 1]), (0, [1, n as isize])] {
        let mut memory = Vec::from_iter((0..=n * n).map(|index| index as f64));
        let start = memory.as_mut_ptr();
        // SAFETY: both views lie in `memory`, which is not used until the call is over.
        let (input, output) = unsafe {
            (
                View::from_raw(DType::F64, start.cast(), &shape, Strides::RowMajor, false),
                View::from_raw(
                    DType::F64,
                    start.add(shift).cast(),
                    &shape,
                    Strides::Elements(&strides),
                    true,
                ),
            )
        };
        add.call_with(&[Argument::Array(input); 2], &[Some(output)], drop).unwrap();
        let written = ArrayView2::from_shape(shape.strides(strides.map(|it| it as usize)), &memory[shift..]);
        assert_eq!(written.unwrap(), 2.0 * counting((n, n)));
    }
}

#[test]
fn a_tensor_that_is_an_outs_is_not_written() {
    let fill = function(
        "func.func @fill(%t: tensor<?xf64>, %x: f64) -> tensor<?xf64> {
           %r = linalg.fill ins(%x : f64) outs(%t : tensor<?xf64>) -> tensor<?xf64>
           return %r : tensor<?xf64>
         }",
    );
    let mut given = [1.0, 2.0];
    assert_eq!(fill.call::<Tensor<f64>>((&mut given, 9)).unwrap().as_slice(), [9.0, 9.0]);
    assert_eq!(given, [1.0, 2.0]);
}

#[test]
fn results_are_independent_and_outlive_their_code() {
    let same = function("def same(x: tensor[2]) = {\n let y = x + 1\n (x, x, y, y, [7, 8])\n}");
    let given = [1.0, 2.0];
    let mut first: Vec<Tensor<f64>> = same.call((&given,)).unwrap();
    (0..).zip(&mut first).for_each(|(index, result)| result.as_mut_slice()[0] = index.into());
    let second: Vec<Tensor<f64>> = same.call((&given,)).unwrap();
    drop(same);
    let values = |results: &[Tensor<f64>]| Vec::from_iter(results.iter().flat_map(Tensor::as_slice).copied());
    assert_eq!(values(&first), [0.0, 2.0, 1.0, 2.0, 2.0, 3.0, 3.0, 3.0, 4.0, 8.0]);
    assert_eq!(values(&second), [1.0, 2.0, 1.0, 2.0, 2.0, 3.0, 2.0, 3.0, 7.0, 8.0]);
}

#[test]
fn empty_arrays_give_empty_results_identities_and_zeros() {
    let three = function("def three(a: tensor[?x?], b: tensor[?x?]) = (a + 1, row_max(a), a @ b)");
    let call = |a, b| three.call::<Vec<Tensor<f64>>>((&counting(a), &counting(b))).unwrap();
    let results = call((3, 0), (0, 2));
    assert_eq!(results[0].shape(), [3, 0]);
    assert_eq!(results[1].as_slice(), [f64::NEG_INFINITY; 3]);
    assert_eq!(results[2].view(), Array2::<f64>::zeros((3, 2)).into_dyn());
    let results = call((0, 3), (3, 2));
    assert_eq!(Vec::from_iter(results.iter().map(Tensor::shape)), [[0, 3], [0, 1], [0, 2]]);
}

#[test]
fn a_result_too_large_for_memory_is_an_error() {
    let (add, one) = (function(ADD), array![[1.0]]);
    let huge = one.broadcast((1 << 28, 1 << 28)).unwrap();
    let outcome = add.call::<Tensor<f64>>((huge, huge));
    assert!(matches!(&outcome, Err(Error::Call(error)) if error.kind == ErrorKind::Memory));
    fails(outcome, &["out of memory"]);
    assert_eq!(add.call::<Tensor<f64>>((&one, &one)).unwrap().as_slice(), [2.0]);
}

#[test]
fn a_small_stack_is_enough_to_compile_call_and_drop() {
    let nested = format!("{}x{}", "(1 + ".repeat(200), ")".repeat(200));
    let text = format!("def f(x: tensor[?x?]) = {{\n let y = {nested}\n (y @ y) - row_max(y)\n}}");
    let run = move || function(&text).call::<Tensor<f64>>((&Array2::<f64>::zeros((300, 300)),)).unwrap();
    let result = thread::Builder::new().stack_size(128 << 10).spawn(run).unwrap().join().unwrap();
    assert!(result.as_slice().iter().all(|&x| x == 200.0 * 200.0 * 300.0 - 200.0));
}

#[test]
fn a_prepared_call_into_outputs_allocates_nothing() {
    let (add, a, mut out) = (function(ADD), counting((2, 2)), Array2::<f64>::zeros((2, 2)));
    add.prepare((&a, &a), (&mut out,)).unwrap();
    let before = ALLOCATIONS.get();
    add.call_into((&a, &a), (&mut out,)).unwrap();
    assert_eq!(ALLOCATIONS.get(), before);
    assert_eq!(out, array![[0.0, 2.0], [4.0, 6.0]]);
}

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

#[global_allocator]
static ALLOCATOR: Counting = Counting;

struct Counting;

// SAFETY: it passes every request on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}
