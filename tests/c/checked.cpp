// Calls the C++ wrappers of checked.mlir. It prints nothing unless a test fails.
#include <cassert>
#include <numeric>

#include "checked.h"

int main() {
  const float x[] = {1, 2, 3};
  auto [first, flag, second] = mg::twice(mg_f32_1d_of(x, 3));
  first(0) = 10;
  assert(flag && first.size() == 3 && std::accumulate(second.begin(), second.end(), 0.0f) == 6);
  second = std::move(first);
  assert(second(0) == 10);

  const double value = 4;
  assert(mg::point(mg_f64_0d_of(&value))() == -4);
  assert(std::get<3>(mg::scalars(true, 1, 2, {3, 4}, 5)).im == -4);

  int code = MG_OK;
  try {
    mg::hoard(10, 10, 0);
  } catch (const mg::Error &error) {
    code = error.code();
  }
  assert(code == MG_FAILED_CHECK);
}
