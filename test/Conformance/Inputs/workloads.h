// Ordinary code in the subset that C, HIP and OpenCL share. `work` gives one
// thread's results, and has no undefined behaviour for any seed.

#ifndef DEVICE
#define DEVICE
#endif
#ifndef CONSTANT
#define CONSTANT const
#endif
#define FUNCTION static DEVICE
#define NO_INLINE static DEVICE __attribute__((noinline))

typedef unsigned char U8;
typedef unsigned short U16;
typedef unsigned int U32;
typedef unsigned long U64;

enum {
  threadCount = 256,
  blockSize = 128,
  workCount = 10,
  resultCount = workCount + 2
};

FUNCTION U32 next(U64 *state) {
  *state = *state * 6364136223846793005ul + 1442695040888963407ul;
  U32 mixed = (U32)((*state ^ *state >> 18) >> 27), turn = (U32)(*state >> 59);
  return mixed >> turn | mixed << (-turn & 31);
}

FUNCTION U64 sortShorts(U64 seed) {
  short values[24];
  for (int i = 0; i < 24; ++i) {
    short value = (short)next(&seed);
    int place = i;
    for (; place > 0 && values[place - 1] > value; --place)
      values[place] = values[place - 1];
    values[place] = value;
  }
  U64 hash = 0;
  for (int i = 0; i < 24; ++i)
    hash = hash * 31 + (U64)(long)values[i];
  return hash;
}

FUNCTION U64 checksum(U64 seed) {
  static CONSTANT U16 nibbles[4] = {0, 0xf001, 0xa001, 0x5000};
  U8 text[40];
  U32 length = next(&seed) % 40, sum = 0xffff;
  for (U32 i = 0; i < length; ++i)
    text[i] = (U8)next(&seed);
  for (U32 i = 0; i < 4 * length; ++i)
    sum = sum >> 2 ^ nibbles[(sum ^ text[i / 4] >> i % 4 * 2) & 3];
  return sum;
}

FUNCTION U64 divide(U64 seed) {
  U64 a = seed * 0x9e3779b97f4a7c15ul, b = (U64)next(&seed) << seed % 32 | 1;
  long quotient = (long)(a >> 1) / -(long)(b >> 1 | 1);
  while (b) {
    U64 rest = a % b;
    a = b;
    b = rest;
  }
  return a + (U64)quotient + (U64)((int)next(&seed) % 7);
}

typedef struct {
  U8 tag;
  short small;
  float weight;
  U64 words[5];
} Record;

NO_INLINE Record turn(Record record, int steps) {
  Record result = record;
  for (int i = 0; i < 5; ++i)
    result.words[(i + steps) % 5] = record.words[i] + record.tag;
  result.small = (short)(record.small >> 3);
  result.weight *= 0.75f;
  return result;
}

FUNCTION U64 passRecords(U64 seed) {
  Record record = {(U8)seed,
                   (short)next(&seed),
                   (float)(next(&seed) >> 8),
                   {seed, 2, 3, 4, 5}};
  for (U32 turns = next(&seed) % 4; turns; --turns)
    record = turn(record, (int)turns);
  return record.words[seed % 5] ^ (U64)(long)record.small ^ (U64)record.weight;
}

FUNCTION U64 interpret(U64 seed) {
  U32 value = next(&seed);
  for (int step = 0; step < 20; ++step) {
    U32 operand = next(&seed);
    switch (operand % 9) {
    case 0:
      value += __builtin_popcount(operand);
      // Falls through.
    case 1:
      value = __builtin_bswap32(value);
      break;
    case 2:
      value ^= __builtin_bitreverse32(operand);
      break;
    case 3:
      value = (value & 0xffffff) * (operand >> 8) + __builtin_clz(operand | 1);
      continue;
    case 4:
      value = __builtin_elementwise_add_sat(value, operand >> 2);
      break;
    case 5:
      value = (U32)((signed char)value * (short)operand);
      break;
    case 6:
      if (value % 16 == 0)
        return value;
      break;
    default:
      value = (value & operand) | (~value & operand >> 7);
    }
    value ^= value >> 5;
  }
  return value;
}

FUNCTION U64 solve(U64 seed) {
  double matrix[3][4];
  for (int i = 0; i < 12; ++i)
    matrix[i / 4][i % 4] = (int)next(&seed) / 1e9 + (i % 5 ? 0 : 9);
  for (int pivot = 0; pivot < 3; ++pivot)
    for (int row = 0; row < 3; ++row)
      for (int column = 3; row != pivot && column >= pivot; --column)
        matrix[row][column] -=
            matrix[row][pivot] / matrix[pivot][pivot] * matrix[pivot][column];
  return (U64)(__builtin_sqrt(__builtin_fabs(matrix[0][3] / matrix[0][0])) *
               1e15);
}

FUNCTION U64 escape(U64 seed) {
  float cx = (next(&seed) % 1000) / 400.0f - 2,
        cy = (next(&seed) % 1000) / 800.0f, x = 0, y = 0;
  U32 steps = 0;
  for (; steps < 40 && __builtin_fmaf(x, x, y * y) < 4; ++steps) {
    float newX = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = newX;
  }
  return (U64)steps << 32 | (U32)(int)(__builtin_fminf(x, y) * 1e6f);
}

typedef _Float16 Halves __attribute__((ext_vector_type(4)));
typedef U8 Bytes __attribute__((ext_vector_type(8)));

FUNCTION U64 shortVectors(U64 seed) {
  Halves halves;
  Bytes bytes;
  for (int i = 0; i < 8; ++i) {
    bytes[i] = (U8)next(&seed);
    halves[i / 2] = (_Float16)(bytes[i] / 37.0f);
  }
  Halves product = halves * halves.wzxy;
  halves = product - halves.yyww;
  bytes = bytes * bytes.s76543210 + (bytes >> 3);
  U64 first, second;
  __builtin_memcpy(&first, &halves, 8);
  __builtin_memcpy(&second, &bytes, 8);
  return first + second;
}

#ifdef __OPENCL_C_VERSION__
// OpenCL has neither recursion nor pointers to functions.
FUNCTION U32 fibonacci(U32 n) {
  U32 a = 0, b = 1;
  for (; n; --n)
    b += a, a = b - a;
  return a;
}
FUNCTION U64 dispatch(U64 seed) {
  return seed % 3 ? checksum(seed) : divide(seed);
}
#else
NO_INLINE U32 fibonacci(U32 n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
FUNCTION U64 dispatch(U64 seed) {
  U64 (*volatile function)(U64) = seed % 3 ? checksum : divide;
  return function(seed);
}
#endif

FUNCTION void work(U32 thread, U64 *results) {
  U64 seed = thread * 0x2545f4914f6cdd1dul + 1;
  results[0] = sortShorts(seed);
  results[1] = checksum(seed);
  results[2] = divide(seed);
  results[3] = passRecords(seed);
  results[4] = interpret(seed);
  results[5] = solve(seed);
  results[6] = escape(seed);
  results[7] = shortVectors(seed);
  results[8] = fibonacci(thread % 8);
  results[9] = dispatch(seed + 1);
}
