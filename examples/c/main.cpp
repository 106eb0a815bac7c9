// mgcc kernels.mlir -o kernels.a && c++ -std=c++17 main.cpp kernels.a && ./a.out
#include <iostream>
#include <vector>

#include "kernels.h"

int main() {
  std::vector<double> data = {1, 2, 3, 4};
  mg_f64_2d a = mg_f64_2d_of(data.data(), 2, 2);

  // A result owns its buffer, and is an argument as it is.
  mg::Array<mg_f64_2d> triple = mg::add(mg::add(a, a), a);
  std::cout << triple.size(0) << "x" << triple.size(1) << ", last " << triple(1, 1) << "\n";

  std::vector<float> x = {0, 1, 2}, y = {1, 1, 1};
  mg::axpy(2, mg_f32_1d_of(x.data(), 3), mg_f32_1d_of(y.data(), 3));
  std::cout << y[0] << " " << y[1] << " " << y[2] << "\n";

  try {
    mg::add(a, mg_f64_2d_of(data.data(), 1, 2));
  } catch (const mg::Error &error) {
    std::cout << "code " << error.code() << ": " << error.what() << "\n";
  }
}
