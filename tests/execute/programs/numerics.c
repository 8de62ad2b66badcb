// Floating point at each precision, complex numbers as structures, and vectors.

#include "kernel.h"

typedef float Float3 __attribute__((ext_vector_type(3)));
typedef int16_t Short8 __attribute__((ext_vector_type(8)));

typedef struct {
  double real, imaginary;
} Complex;

static float unit(uint32_t word) {
  return (word >> 8) / 16777216.0f;
}

static Complex square_and_add(Complex z, Complex c) {
  return (Complex){z.real * z.real - z.imaginary * z.imaginary + c.real, 2 * z.real * z.imaginary + c.imaginary};
}

static int escape_time(Complex c, Complex* last) {
  int steps = 0;
  for (*last = c; steps < 20 && __builtin_fabs(last->real) + __builtin_fabs(last->imaginary) < 3; ++steps)
    *last = square_and_add(*last, c);
  return steps;
}

static Float3 normalized_cross(Float3 a, Float3 b) {
  const Float3 cross = a.yzx * b.zxy - a.zxy * b.yzx;
  const Float3 squares = cross * cross;
  return cross / __builtin_sqrtf(squares.x + squares.y + squares.z + 1e-3f);
}

// Gaussian elimination on a matrix with a dominant diagonal.
static void solve(float matrix[4][5]) {
  for (int pivot = 0; pivot < 4; ++pivot)
    for (int row = 0; row < 4; ++row) {
      const float factor = matrix[row][pivot] / matrix[pivot][pivot];
      for (int column = 0; row != pivot && column < 5; ++column)
        matrix[row][column] -= factor * matrix[pivot][column];
    }
}

static void work(uint32_t* out, const uint32_t* in, const uint32_t* table) {
  Complex last;
  out[0] = escape_time((Complex){unit(in[0]) * 2.0 - 1.5, unit(in[1])}, &last);
  __builtin_memcpy(out + 1, &last, sizeof last);

  const Float3 a = {unit(in[2]), unit(in[3]), unit(in[4])}, b = {unit(table[0]), -1, unit(in[5])};
  const Float3 normal = normalized_cross(a, b);
  __builtin_memcpy(out + 5, &normal, 12);

  float matrix[4][5];
  for (int i = 0; i < 20; ++i)
    matrix[i / 5][i % 5] = unit(in[6 + i]) + (i % 6 ? 0 : 4);
  solve(matrix);
  for (int row = 0; row < 4; ++row)
    out[8 + row] = (int64_t)(matrix[row][4] / matrix[row][row] * 1e12);

  const _Float16 narrow = unit(in[30]);
  out[12] = (float)narrow * 65536;

  Short8 shorts;
  __builtin_memcpy(&shorts, in + 32, sizeof shorts);
  shorts = (shorts >> 3) + (shorts.s76543210 & 0xff);
  shorts[in[36] % 8] = shorts[table[1] % 8];
  __builtin_memcpy(out + 13, &shorts, sizeof shorts);
}
