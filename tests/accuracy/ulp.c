// Measures the functions of functions.mg against the C library's, computed in a wider type.
//
//   ulp sample COUNT   the largest error over special values and COUNT random arguments
//   ulp every-f32      the largest error of each one-argument function over every f32
//   ulp bits COUNT     a hash of the results for that sample, to compare machines
//
// Exits with 1 if an error is above 2 ULP, or a special value is not C99's.
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(LDBL_MANT_DIG >= 64, "the reference for f64 needs a wider long double");

// Not a multiple of any vector width, so that each call has a tail.
enum { BATCH = 4099 };

typedef struct {
    void *allocated, *aligned;
    int64_t offset, size, stride;
} Vector;

// Each with the range in which its result changes most.
#define UNARY(X) \
    X(exp, -746, 710) X(expm1, -40, 40) X(log, 0, 4) X(log1p, -1, 3) \
    X(tanh, -4, 4) X(sin, -100, 100) X(cos, -100, 100) X(erf, -6, 6)
#define BINARY(X) X(pow, 0.5, 2) X(atan2, -4, 4)

#define DECLARE(f, ...) void _mlir_ciface_##f##_f32(__VA_ARGS__), _mlir_ciface_##f##_f64(__VA_ARGS__);
#define DECLARE_UNARY(f, low, high) DECLARE(f, Vector *, Vector *)
#define DECLARE_BINARY(f, low, high) DECLARE(f, Vector *, Vector *, Vector *)
UNARY(DECLARE_UNARY)
BINARY(DECLARE_BINARY)

// Index 0 of `unary` and `binary` is for f32, and index 1 for f64.
typedef struct {
    const char *name;
    double low, high;
    void (*unary[2])(Vector *, Vector *);
    void (*binary[2])(Vector *, Vector *, Vector *);
    double (*unary_double)(double);
    long double (*unary_long)(long double);
    long double (*binary_long)(long double, long double);
} Function;

#define COMPILED(f) {_mlir_ciface_##f##_f32, _mlir_ciface_##f##_f64}
#define UNARY_ROW(f, low, high) {#f, low, high, .unary = COMPILED(f), .unary_double = f, .unary_long = f##l},
#define BINARY_ROW(f, low, high) {#f, low, high, .binary = COMPILED(f), .binary_long = f##l},
static const Function FUNCTIONS[] = {UNARY(UNARY_ROW) BINARY(BINARY_ROW)};

// Each is also tried negated, and with each other as a second argument.
static const double SPECIAL[] = {
    0, INFINITY, NAN, 1, 0.5, 2, 3, 1e-9, 1e3, 88.72, 88.73, 103.9, 104, 709.7, 710, 745, 746, 1e22,
    FLT_TRUE_MIN, FLT_MIN, FLT_MAX, DBL_TRUE_MIN, DBL_MIN, DBL_MAX,
    0x1p23 + 1, 0x1p24, 0x1p52 + 1, 0x1p53, 1 - 0x1p-24, 1 + 0x1p-23, 1 - 0x1p-53, 1 + 0x1p-52,
    // The f32 and the f64 that are nearest to a multiple of pi/2.
    0x1.f37c8ap95, 0x1.6ac5b262ca1ffp849,
};
enum { SPECIALS = 2 * sizeof SPECIAL / sizeof *SPECIAL };

// One function at one width, and what is known of it so far.
typedef struct {
    const Function *f;
    bool wide, hash_only;
    int pending;
    union {
        float f32[BATCH];
        double f64[BATCH];
    } arguments[2];
    double worst, worst_at[2];
    uint64_t hash;
} Trial;

static double element(const Trial *t, const void *data, int i) {
    return t->wide ? ((const double *)data)[i] : ((const float *)data)[i];
}

// The error in units of the exact result's last place, or infinity for a wrong special value.
static double error(const Trial *t, double x, double y, double got) {
    const Function *f = t->f;
    // Most results are the nearest f32, and an error of half a unit at most is not worth long doubles.
    if (!t->wide && f->unary_double) {
        float nearest = f->unary_double(x);
        if (isnan(nearest) ? isnan(got) : nearest == got && !signbit(nearest) == !signbit(got)) return 0;
    }
    long double exact = f->binary_long ? f->binary_long(x, y) : t->wide ? f->unary_long(x) : f->unary_double(x);
    double rounded = t->wide ? (double)exact : (float)exact;
    if (isnan(rounded) || isnan(got)) return isnan(rounded) && isnan(got) ? 0 : INFINITY;
    if (!signbit(rounded) != !signbit(got)) return INFINITY;
    bool special = x == 0 || y == 0 || !isfinite(x) || !isfinite(y) || (f->binary_long == powl && fabs(x) == 1);
    if (special || isinf(rounded) || isinf(got)) return got == rounded ? 0 : INFINITY;
    int exponent = ilogb(fmax(fabs((double)exact), t->wide ? DBL_MIN : FLT_MIN));
    return fabsl(got - exact) / ldexp(t->wide ? DBL_EPSILON : FLT_EPSILON, exponent);
}

static void flush(Trial *t) {
    Vector result, x = {NULL, &t->arguments[0], 0, t->pending, 1}, y = x;
    y.aligned = &t->arguments[1];
    if (t->f->binary_long) t->f->binary[t->wide](&result, &x, &y);
    else t->f->unary[t->wide](&result, &x);
    for (int i = 0; i < t->pending; i++) {
        double at[2] = {element(t, x.aligned, i), element(t, y.aligned, i)};
        double got = element(t, result.aligned, result.offset + i);
        if (t->hash_only) {
            uint64_t bits = 1;
            if (!isnan(got)) memcpy(&bits, &got, sizeof bits);
            t->hash = (t->hash ^ bits ^ t->hash >> 32) * 0x9e3779b97f4a7c15;
            continue;
        }
        double ulps = error(t, at[0], at[1], got);
        if (ulps > t->worst) t->worst = ulps, memcpy(t->worst_at, at, sizeof at);
    }
    free(result.allocated);
    t->pending = 0;
}

static void try(Trial *t, double x, double y) {
    double at[2] = {x, t->f->binary_long ? y : 1};
    for (int i = 0; i < 2; i++) {
        if (t->wide) t->arguments[i].f64[t->pending] = at[i];
        else t->arguments[i].f32[t->pending] = at[i];
    }
    if (++t->pending == BATCH) flush(t);
}

// The sample is made with exactly rounded operations only, so every machine makes the same one.
static double uniform(double low, double high) {
    static uint64_t state = 1;
    state = state * 6364136223846793005 + 1442695040888963407;
    return fma((state >> 11) * 0x1p-53, high - low, low);
}

// Either sign, and an exponent from `low` to `high`.
static double scattered(int low, int high) {
    double magnitude = uniform(1, 2);
    magnitude = ldexp(magnitude, floor(uniform(low, high + 1)));
    return copysign(magnitude, uniform(-1, 1));
}

static double random_argument(const Trial *t, long kind) {
    int digits = t->wide ? DBL_MANT_DIG : FLT_MANT_DIG, top = t->wide ? DBL_MAX_EXP : FLT_MAX_EXP;
    switch (kind % 6) {
    case 0: return scattered(-top - digits, top - 1);
    case 1: return scattered(-8, 7);
    case 2: return 1 + scattered(-digits, -1);
    case 3: return floor(scattered(0, digits)) * M_PI_2;
    default: return uniform(t->f->low, t->f->high);
    }
}

static void try_sample(Trial *t, long count) {
    for (int i = 0; i < SPECIALS; i++)
        for (int j = 0; j < (t->f->binary_long ? SPECIALS : 1); j++)
            try(t, i % 2 ? -SPECIAL[i / 2] : SPECIAL[i / 2], j % 2 ? -SPECIAL[j / 2] : SPECIAL[j / 2]);
    for (long i = 0; i < count; i++) {
        double x = random_argument(t, i), y = random_argument(t, i / 6);
        // A power is hardest near the ends of the result's range. `log2` is roughly log2 |x|.
        if (t->f->binary_long == powl && i / 36 % 4 != 0) {
            double a = fabs(x), log2 = a > 0.25 && a < 4 ? 2.9 * (a - 1) / (a + 1) : logb(a);
            y = uniform(-1.1, 1.1) * (t->wide ? DBL_MAX_EXP : FLT_MAX_EXP) / log2;
            if (x < 0) y = floor(y);
        }
        try(t, x, y);
    }
}

static void try_every_f32(Trial *t) {
    uint32_t bits = 0;
    do {
        float x;
        memcpy(&x, &bits, sizeof x);
        try(t, x, 1);
    } while (++bits != 0);
}

int main(int argc, char **argv) {
    bool every = argc == 2 && !strcmp(argv[1], "every-f32"), hash_only = argc == 3 && !strcmp(argv[1], "bits");
    if (!every && !hash_only && (argc != 3 || strcmp(argv[1], "sample"))) {
        fputs("usage: ulp sample COUNT | every-f32 | bits COUNT\n", stderr);
        return 2;
    }
    bool failed = false;
    for (size_t i = 0; i < 2 * sizeof FUNCTIONS / sizeof *FUNCTIONS; i++) {
        static Trial t;
        t = (Trial){.f = &FUNCTIONS[i / 2], .wide = i % 2, .hash_only = hash_only};
        if (every && (t.wide || t.f->binary_long)) continue;
        if (every) try_every_f32(&t);
        else try_sample(&t, atol(argv[2]));
        flush(&t);
        printf("%-5s f%d ", t.f->name, t.wide ? 64 : 32);
        if (hash_only) printf("%016" PRIx64 "\n", t.hash);
        else if (t.f->binary_long) printf("%.3f ULP at %.17g, %.17g\n", t.worst, t.worst_at[0], t.worst_at[1]);
        else printf("%.3f ULP at %.17g\n", t.worst, t.worst_at[0]);
        fflush(stdout);
        failed |= t.worst > 2;
    }
    return failed;
}
