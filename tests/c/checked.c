// Calls the checked entries of checked.mlir, rightly and wrongly. It prints nothing unless a test fails.
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "checked.h"

static mg_error error;

static int fails(int code, int expected, const char *phrase) {
  return code == expected && strstr(error.message, phrase);
}

static void strides_and_overlap(void) {
  double a[] = {1, 2, 3, 4}, out[8] = {0};
  mg_f64_2d rows = mg_f64_2d_of(a, 2, 2), transposed = {NULL, a, 0, {2, 2}, {1, 2}};
  mg_f64_2d reversed = {NULL, a, 3, {2, 2}, {-2, -1}}, stepped = {NULL, out, 1, {2, 2}, {4, 2}};
  assert(add_checked(&transposed, &reversed, &stepped, &error) == MG_OK);
  assert(!memcmp(out, (double[]){0, 5, 0, 6, 0, 4, 0, 5}, sizeof out));
  assert(add_checked(&rows, &transposed, &rows, NULL) == MG_OK);
  assert(!memcmp(a, (double[]){2, 5, 5, 8}, sizeof a));

  // Releasing a buffer of the caller's frees nothing.
  add_release(&rows);
  mg_f64_2d none = mg_f64_2d_of(NULL, 0, 2), empty = {0};
  assert(add_checked(&none, &none, &empty, &error) == MG_OK && empty.sizes[0] == 0);
  add_release(&empty);
}

static void wrong_arguments(void) {
  double a[] = {1, 2, 3, 4, 5, 6}, out[6] = {0};
  mg_f64_2d good = mg_f64_2d_of(a, 2, 2), wide = mg_f64_2d_of(a, 2, 3), tall = mg_f64_2d_of(a, 3, 2);
  mg_f64_2d negative = mg_f64_2d_of(a, -1, 2), absent = mg_f64_2d_of(NULL, 2, 2);
  mg_f64_2d mine = mg_f64_2d_of(out, 2, 2), fresh = {0};
  assert(fails(add_checked(&good, &wide, &mine, &error), MG_WRONG_ARGUMENT, "argument 2 has size 3 on axis 1"));
  assert(fails(add_checked(&negative, &negative, &mine, &error), MG_WRONG_ARGUMENT, "negative size -1"));
  assert(fails(add_checked(&absent, &good, &mine, &error), MG_WRONG_ARGUMENT, "argument 1 has a null pointer"));
  assert(fails(add_checked(&good, NULL, &mine, &error), MG_WRONG_ARGUMENT, "argument 2 is a null pointer"));
  assert(fails(add_checked(&good, &good, NULL, &error), MG_WRONG_ARGUMENT, "result 1 is a null pointer"));
  assert(fails(add_checked(&tall, &tall, &mine, &error), MG_WRONG_ARGUMENT, "result 1"));
  assert(fails(add_checked(&good, &tall, &mine, &error), MG_FAILED_CHECK, "checked.mlir:2:"));
  assert(add_checked(&good, &tall, &fresh, NULL) == MG_FAILED_CHECK);
  assert(add_checked(NULL, NULL, NULL, NULL) == MG_WRONG_ARGUMENT);
  assert(!memcmp(out, (double[6]){0}, sizeof out) && !fresh.aligned);

  int32_t cells[4] = {0};
  mg_i32_1d stepped = {NULL, cells, 0, {2}, {2}};
  assert(fails(fill_checked(7, &stepped, &error), MG_WRONG_ARGUMENT, "argument 2"));
  assert(!memcmp(cells, (int32_t[4]){0}, sizeof cells));
}

static void failures_free_everything(void) {
  int64_t quotient = -1;
  assert(fails(hoard_checked(100, 10, 0, &quotient, &error), MG_FAILED_CHECK, "checked.mlir:21:"));
  assert(fails(hoard_checked(3, INT64_C(1) << 50, 2, &quotient, &error), MG_NO_MEMORY, "out of memory"));
  assert(quotient == -1);
  assert(hoard_checked(100, 10, 2, &quotient, &error) == MG_OK && quotient == 42);
}

static void results_are_independent(void) {
  float x[] = {1, 2};
  mg_f32_1d given = mg_f32_1d_of(x, 2), first = {0}, second = {0};
  bool flag = false;
  assert(twice_checked(&given, &first, &flag, &second, &error) == MG_OK && flag);
  first.aligned[0] = 9;
  assert(second.aligned[0] == 1 && x[0] == 1);
  twice_release(&first, NULL);
  twice_release(&first, &second);
  assert(!first.aligned && !second.aligned);

  twice_results all;
  _mlir_ciface_twice(&all, &given);
  assert(all.result0.aligned[1] == 2 && all.result1 && all.result2.aligned[1] == 2);
  free(all.result0.allocated);
  free(all.result2.allocated);
}

static void other_types(void) {
  scalars_results all;
  _mlir_ciface_scalars(&all, true, -3, 65535, 1.5f, 2.5f, 0.25);
  assert(all.result0 && all.result1 == -3 && all.result2 == 65535 && all.result4 == 0.25);
  assert(all.result3.re == 1.5f && all.result3.im == -2.5f);

  float wide;
  assert(widen_checked(0x3e00, &wide, &error) == MG_OK && wide == 1.5f);

  double value = 4;
  mg_f64_0d scalar = mg_f64_0d_of(&value);
  assert(point_checked(&scalar, &scalar, &error) == MG_OK && value == -4);

  mg_f32_1d line = mg_f32_1d_of(&wide, 1);
  mg_f32_unranked any = {1, &line}, copy = {0};
  assert(unranked_checked(&any, &copy, &error) == MG_OK && copy.rank == 1);
  assert(((mg_f32_1d *)copy.descriptor)->aligned[0] == 1.5f);
  unranked_release(&copy);
}

int main(void) {
  strides_and_overlap();
  wrong_arguments();
  failures_free_everything();
  results_are_independent();
  other_types();
  return 0;
}
