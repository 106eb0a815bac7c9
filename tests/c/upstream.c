// Calls upstream.mlir as code written for MLIR's own lowering does, with no header.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  float *allocated, *aligned;
  int64_t offset, sizes[1], strides[1];
} Line;

typedef struct {
  float *allocated, *aligned;
  int64_t offset, sizes[2], strides[2];
} Plane;

typedef struct {
  Line copy;
  int64_t length;
} Gathered;

void _mlir_ciface_saxpy(float, Line *, Line *);
void _mlir_ciface_accumulate(Plane *, Plane *);
void _mlir_ciface_gather(Gathered *, Line *);
void _mlir_ciface_peek(Line *, int64_t, float *);
void saxpy(float, float *, float *, int64_t, int64_t, int64_t, float *, float *, int64_t, int64_t, int64_t);
void peek(float *, float *, int64_t, int64_t, int64_t, int64_t, float *);

static void show(const float *values, int64_t count) {
  for (int64_t i = 0; i < count; i++) printf(i + 1 < count ? "%g " : "%g\n", values[i]);
}

int main(int count, char **words) {
  float x[10], y[10], seen[2];
  for (int i = 0; i < 10; i++) x[i] = i, y[i] = 1;
  Line xs = {x, x, 0, {10}, {1}}, ys = {y, y, 0, {10}, {1}}, odd = {x, x, 1, {5}, {2}};
  if (count > 1 && !strcmp(words[1], "stepped")) _mlir_ciface_saxpy(2, &odd, &odd);
  if (count > 1 && !strcmp(words[1], "outside")) _mlir_ciface_peek(&xs, 10, seen);

  _mlir_ciface_saxpy(2, &xs, &ys);
  show(y, 10);
  saxpy(-1, x, x, 0, 10, 1, y, y, 0, 10, 1);
  show(y, 10);

  Plane xp = {x, x, 0, {2, 3}, {3, 1}}, yp = {y, y, 0, {2, 3}, {3, 1}};
  _mlir_ciface_accumulate(&xp, &yp);
  show(y, 7);

  Gathered gathered;
  _mlir_ciface_gather(&gathered, &odd);
  show(gathered.copy.aligned + gathered.copy.offset, gathered.length);
  free(gathered.copy.allocated);

  _mlir_ciface_peek(&xs, 7, &seen[0]);
  peek(x, x, 0, 10, 1, 8, &seen[1]);
  show(seen, 2);
  return 0;
}
