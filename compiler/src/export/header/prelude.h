#include <stdbool.h>
#include <stdint.h>

#ifndef MG_PRELUDE
#define MG_PRELUDE

#ifdef __GNUC__
#define MG_HELPER static inline __attribute__((__unused__))
#else
#define MG_HELPER static inline
#endif

#ifdef __cplusplus
#define MG_NULL nullptr
#define MG_WRITABLE(type, data) const_cast<type *>(data)
#else
#define MG_NULL 0
#define MG_WRITABLE(type, data) ((type *)(uintptr_t)(data))
#ifdef __GNUC__
// A descriptor of the wrong rank or element type must not compile. Older compilers only warn.
#pragma GCC diagnostic error "-Wincompatible-pointer-types"
#endif
#endif

// What a checked entry returns.
enum {
  MG_OK = 0,
  MG_WRONG_ARGUMENT = 1, // a null pointer, or sizes or strides that contradict a type
  MG_FAILED_CHECK = 2,   // sizes that do not agree, an index out of bounds, a division by zero
  MG_NO_MEMORY = 3
};

// Why a checked entry failed. It may be given a null pointer instead.
typedef struct mg_error {
  char message[512];
} mg_error;

typedef struct mg_c32 {
  float re, im;
} mg_c32;

typedef struct mg_c64 {
  double re, im;
} mg_c64;

#if defined __cplusplus && __cplusplus >= 201703L && defined __cpp_exceptions
#define MG_WRAPPERS
#include <cstddef>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace mg {

// What a failed call throws.
class Error : public std::runtime_error {
public:
  Error(int code, const mg_error &error) : std::runtime_error(error.message), code_(code) {}

  int code() const noexcept { return code_; }

  // Throws unless a checked entry returned MG_OK.
  static void check(int code, const mg_error &error) {
    if (code != MG_OK) throw Error(code, error);
  }

private:
  int code_;
};

// A row-major result, which is released when this goes. It can be passed wherever its descriptor can.
template <class Descriptor> class Array {
public:
  explicit Array(void (*release)(Descriptor *)) noexcept : descriptor_(), release_(release) {}
  Array(Array &&other) noexcept
      : descriptor_(std::exchange(other.descriptor_, Descriptor())), release_(other.release_) {}
  ~Array() { release_(&descriptor_); }

  Array &operator=(Array other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    std::swap(release_, other.release_);
    return *this;
  }

  operator const Descriptor &() const noexcept { return descriptor_; }
  Descriptor *get() noexcept { return &descriptor_; }

  int64_t size(std::size_t axis) const noexcept { return descriptor_.sizes[axis]; }
  auto *data() const noexcept { return descriptor_.aligned + descriptor_.offset; }
  auto *begin() const noexcept { return data(); }
  auto *end() const noexcept { return data() + size(); }

  int64_t size() const noexcept {
    int64_t count = 1;
    if constexpr (rank > 0) {
      for (int64_t each : descriptor_.sizes) count *= each;
    }
    return count;
  }

  template <class... Index> auto &operator()(Index... index) const noexcept {
    static_assert(sizeof...(Index) == rank, "one index for each axis");
    [[maybe_unused]] std::size_t axis = 0;
    int64_t offset = 0;
    ((offset += static_cast<int64_t>(index) * descriptor_.strides[axis++]), ...);
    return data()[offset];
  }

private:
  // A descriptor is three words, and two more for each axis.
  static constexpr std::size_t rank = (sizeof(Descriptor) / sizeof(int64_t) - 2) / 2;

  Descriptor descriptor_;
  void (*release_)(Descriptor *);
};

} // namespace mg
#endif
#endif
