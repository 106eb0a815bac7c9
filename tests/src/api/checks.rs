//! Checks that are made before a nest of loops fail exactly when one of its accesses would.

use super::function;

/// Sums `x[base + a * i - j * b]`, where `i` counts from `start` by `step`, and `j` up to `inner + slant * i`.
fn nest(slant: i64) -> String {
    let end = if slant == 0 { "%inner" } else { "%slanted" };
    format!(
        "func.func @nest(%x: memref<?xi64>, %base: index, %a: index, %b: index, %start: index, %end: index,
                         %step: index, %inner: index) -> i64 {{
           %c0 = arith.constant 0 : index
           %c1 = arith.constant 1 : index
           %zero = arith.constant 0 : i64
           %r = scf.for %i = %start to %end step %step iter_args(%outer = %zero) -> i64 {{
             %slanted = arith.addi %inner, %i : index
             %row = scf.for %j = %c0 to {end} step %c1 iter_args(%sum = %outer) -> i64 {{
               %up = arith.muli %a, %i : index
               %down = arith.muli %j, %b : index
               %moved = arith.subi %up, %down : index
               %at = arith.addi %base, %moved : index
               %v = memref.load %x[%at] : memref<?xi64>
               %next = arith.addi %sum, %v : i64
               scf.yield %next : i64
             }}
             scf.yield %row : i64
           }}
           return %r : i64
         }}"
    )
}

#[test]
fn a_hoisted_check_fails_just_when_an_access_is_out_of_bounds() {
    const HUGE: [i64; 5] = [i64::MIN, i64::MAX, 1 << 62, -(1 << 62), (1 << 53) + 1];
    let x = Vec::from_iter((0..24).map(|at| 1_i64 << at));
    let mut random = fastrand::Rng::with_seed(1);
    for slant in [0, 1] {
        let (nest, mut passed) = (function(&nest(slant)), 0);
        for _ in 0..50_000 {
            let mut factor =
                |range| if random.u8(..8) == 0 { HUGE[random.usize(..5)] } else { random.i64(range) };
            let (base, a, b) = (factor(-2..26), factor(-4..5), factor(-4..5));
            let [start, end, step, inner] = [-3..3, -3..6, 1..4, -1..6].map(|range| random.i64(range));
            let counters =
                (start..end).step_by(step as usize).flat_map(|i| (0..inner + slant * i).map(move |j| (i, j)));
            let indices =
                counters.map(|(i, j)| base.wrapping_add(a.wrapping_mul(i)).wrapping_sub(j.wrapping_mul(b)));
            let expected: Option<i64> = indices.map(|at| x.get(at as usize)).sum();
            let found = nest.call::<i64>((&x, base, a, b, start, end, step, inner)).ok();
            assert_eq!(found, expected, "{:?}", [slant, base, a, b, start, end, step, inner]);
            passed += usize::from(expected.is_some_and(|sum| sum > 0));
        }
        assert!(passed > 5_000, "only {passed} calls read anything");
    }
}
