// Calls values.mg. It prints nothing unless a test fails.
#include <assert.h>
#include <math.h>
#include <stddef.h>
#include <sys/mman.h>

#include "k.h"

enum { LONGEST = 1 << 22, PAGE = 1 << 16 };

// The ends of three arrays. Each is followed by a page that cannot be touched.
static float *ends[3];

static float *fenced_end(void) {
  size_t bytes = LONGEST * sizeof(float);
  char *start = mmap(NULL, bytes + PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert(!mprotect(start, bytes, PROT_READ | PROT_WRITE));
  return (float *)(start + bytes);
}

static mg_f32_1d filled(int array, int length, float value) {
  for (int i = 1; i <= length; i++) ends[array][-i] = value;
  return mg_f32_1d_of(ends[array] - length, length);
}

static int same(float a, float b) { return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b); }

static const struct {
  int (*function)(const mg_f32_1d *, const mg_f32_1d *, mg_f32_1d *, mg_error *);
  float a, b, result;
} CASES[] = {
    {larger_checked, NAN, 1, NAN},
    {larger_checked, 1, NAN, NAN},
    {larger_checked, -0.0f, 0, 0},
    {smaller_checked, 0, -0.0f, -0.0f},
    {add_zero_checked, -0.0f, 0, 0},
    {times_zero_checked, INFINITY, 0, NAN},
    {squares_checked, 4097, 4097, 0},
    {thirds_checked, 5, 0, 5.0f / 3},
    {folded_checked, 0.1f, 0, 0},
};

static void elementwise(int length) {
  for (size_t k = 0; k < sizeof CASES / sizeof *CASES; k++) {
    mg_f32_1d a = filled(0, length, CASES[k].a), b = filled(1, length, CASES[k].b);
    mg_f32_1d out = filled(2, length, 7);
    assert(CASES[k].function(&a, &b, &out, NULL) == MG_OK);
    for (int i = 0; i < length; i++) assert(same(out.aligned[i], CASES[k].result));
  }
}

static void reductions(int length) {
  mg_f32_1d a = filled(0, length, -0.1f), max = filled(1, 1, 7), sum = filled(2, 1, 7);
  double exact = (double)-0.1f * length;
  assert(reduce_checked(&a, &max, &sum, NULL) == MG_OK);
  assert(*max.aligned == (length ? -0.1f : -INFINITY));
  assert(fabs(*sum.aligned - exact) <= 1e-6 * fabs(exact));
}

int main(void) {
  for (int i = 0; i < 3; i++) ends[i] = fenced_end();
  for (int length = 0; length <= 130; length++) elementwise(length), reductions(length);
  elementwise(100003);
  reductions(LONGEST);
  return 0;
}
