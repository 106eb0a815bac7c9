// Calls upstream.mlir. It prints nothing unless a test fails.
#include <assert.h>
#include <string.h>

#include "k.h"

int main(void) {
  // Zeros follow the three divisors, where a vector's idle lanes would find them.
  int32_t a[16] = {7, -7, INT32_MIN}, b[16] = {2, 2, 1}, out[3] = {0};
  mg_i32_1d x = mg_i32_1d_of(a, 3), y = mg_i32_1d_of(b, 3), result = mg_i32_1d_of(out, 3), fresh = {0};
  mg_error error;
  assert(quotient_checked(&x, &y, &result, &error) == MG_OK);
  assert(!memcmp(out, (int32_t[]){3, -3, INT32_MIN}, sizeof out));
  b[2] = -1;
  assert(quotient_checked(&x, &y, &result, &error) == MG_FAILED_CHECK);
  assert(strstr(error.message, "upstream.mlir:5:"));

  assert(fill_checked(&x, 9, &fresh, &error) == MG_OK && fresh.aligned[0] == 9 && a[0] == 7);
  fill_release(&fresh);
  return 0;
}
