// Calls sizes.mg. It prints nothing unless a test fails.
#include <assert.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "k.h"

// Pages of zeros that are only read take no memory.
static void two_billion_elements(void) {
  int64_t count = (INT64_C(1) << 31) + 6;
  uint8_t *bytes = calloc(count, 1), total = 0;
  bytes[5] = 1, bytes[count - 1] = 2;
  mg_ui8_1d x = mg_ui8_1d_of(bytes, count), result = mg_ui8_1d_of(&total, 1);
  assert(total_checked(&x, &result, NULL) == MG_OK && total == 3);
  free(bytes);
}

// Fifty temporaries would take 400 MB.
static void few_temporaries(void) {
  static double rows[1 << 18][4] = {{3}}, identity[4][4] = {{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}};
  mg_f64_2d x = mg_f64_2d_of(*rows, 1 << 18, 4), w = mg_f64_2d_of(*identity, 4, 4), result = {0};
  assert(!setrlimit(RLIMIT_AS, &(struct rlimit){100 << 20, 100 << 20}));
  assert(chain_checked(&x, &w, &result, NULL) == MG_OK && result.aligned[0] == 3);
  chain_release(&result);
}

int main(void) {
  two_billion_elements();
  few_temporaries();
  return 0;
}
