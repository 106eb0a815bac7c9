// mgcc kernels.mlir -o kernels.a && cc main.c kernels.a -lm && ./a.out
#include <stdio.h>

#include "kernels.h"

int main(void) {
  double a[] = {1, 2, 3, 4}, b[] = {5, 6, 7, 8};
  mg_f64_2d left = mg_f64_2d_of(a, 2, 2), right = mg_f64_2d_of(b, 2, 2);
  mg_error error;

  // A zeroed descriptor asks for a fresh result.
  mg_f64_2d sum = {0};
  if (add_checked(&left, &right, &sum, &error) != MG_OK) {
    fprintf(stderr, "%s\n", error.message);
    return 1;
  }
  printf("fresh: %g %g %g %g\n", sum.aligned[0], sum.aligned[1], sum.aligned[2], sum.aligned[3]);
  add_release(&sum);

  // Any other descriptor is filled in place.
  double c[4];
  mg_f64_2d mine = mg_f64_2d_of(c, 2, 2);
  if (add_checked(&left, &left, &mine, &error) != MG_OK) {
    fprintf(stderr, "%s\n", error.message);
    return 1;
  }
  printf("in place: %g %g %g %g\n", c[0], c[1], c[2], c[3]);

  // Sizes that do not agree give a code and a message, and nothing is written.
  mg_f64_2d row = mg_f64_2d_of(b, 1, 2);
  int code = add_checked(&left, &row, &mine, &error);
  printf("code %d: %s\n", code, error.message);
  return 0;
}
