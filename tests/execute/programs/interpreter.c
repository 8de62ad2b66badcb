// Control flow that differs in every work-item: a stack machine, a loop entered in its middle, and gotos.

#include "kernel.h"

static const uint8_t primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
static const char* const words[] = {"lane", "wave", "workgroup", ""};

static uint32_t hash_text(const char* text) {
  uint32_t hash = 5381;
  while (*text)
    hash = hash * 33 ^ *text++;
  return hash;
}

static uint64_t interpret(const uint8_t* code, int length) {
  uint64_t stack[8] = {1, 2, 3};
  unsigned top = 2;
  for (int at = 0; at < length; ++at) {
    uint64_t* a = &stack[top % 8];
    const uint64_t b = stack[(top - 1) % 8];
    switch (code[at] % 11) {
    case 0: stack[++top % 8] = primes[code[at] >> 5]; break;
    case 1: *a += b; // Falls through.
    case 2: *a *= 0x9e3779b97f4a7c15; break;
    case 3: *a = b ? *a / b : ~*a; break;
    case 4: *a = (int64_t)*a >> (b & 63); break;
    case 5: *a ^= (unsigned __int128)*a * b >> 64; break;
    case 6: at += *a & 3; continue;
    case 7: *a += hash_text(words[b & 3]); break;
    case 8:
      if (*a % 7 == 0 && at > 20)
        return *a - b;
      --top;
      break;
    default: *a -= __builtin_popcountll(b) + __builtin_clzll(*a | 1);
    }
  }
  return stack[top % 8];
}

static void copy_unrolled(uint32_t* to, const uint32_t* from, int count) {
  int rounds = (count + 2) / 3;
  switch (count % 3) {
    do {
    case 0: *to++ = *from++;
    case 2: *to++ = *from++ + 1;
    case 1: *to++ = *from++ + 2;
    } while (--rounds > 0);
  }
}

static int collatz_steps(uint32_t n) {
  int steps = 0;
  if (n & 1)
    goto odd;
even:
  n /= 2;
  if (++steps > 30 || n <= 1)
    return steps;
  if (n % 2 == 0)
    goto even;
odd:
  n = 3 * n + 1;
  ++steps;
  goto even;
}

static void work(uint32_t* out, const uint32_t* in, const uint32_t* table) {
  const uint64_t own = interpret((const uint8_t*)in, 40), shared = interpret((const uint8_t*)table, 30);
  out[0] = own;
  out[1] = own >> 32;
  out[2] = shared ^ shared >> 32;
  out[3] = collatz_steps(in[20] % 500);
  copy_unrolled(out + 4, in + 21, 1 + in[21] % 20);
}
