// What a HIP kernel asks of the runtime. These declarations stand in for HIP's headers.
#define DEVICE extern "C" __attribute__((device))
#define KERNEL extern "C" __attribute__((global)) void

using u64 = unsigned long long;
DEVICE int printf(const char*, ...);
DEVICE u64 __ockl_fprintf_stderr_begin();
DEVICE u64 __ockl_fprintf_append_string_n(u64, const char*, u64, unsigned is_last);
DEVICE u64 __ockl_fprintf_append_args(u64, unsigned count, u64, u64, u64, u64, u64, u64, u64, unsigned is_last);
DEVICE u64 __ockl_dm_alloc(u64);
DEVICE void __ockl_dm_dealloc(u64);
DEVICE void __ockl_grid_sync();
DEVICE u64 __ockl_get_global_id(unsigned);
DEVICE u64 __ockl_get_global_size(unsigned);

KERNEL conversions(int i, float x) {
  printf("int: %d|%*i|%-5u|%#x|%c|%%|%lld\n", -i, i, i, i, i * 50, 'a' + i, (long long)i << 40);
  printf("float: %f %.*e %s %.2s\n", x, 2, x * 1000, i > 0 ? "a string that is longer than the seven words of one packet's slot" : "", "text");
}

KERNEL every_item() {
  int id = __ockl_get_global_id(0);
  if (id % 3 != 0)
    printf("item %d\n", id);
}

// As HIP's assert reports a failure.
KERNEL asserts(int bad) {
  if (int id = __ockl_get_global_id(0); id == bad) {
    const char format[] = "item %d: assertion failed\n";
    u64 message = __ockl_fprintf_append_string_n(__ockl_fprintf_stderr_begin(), format, sizeof format, 0);
    __ockl_fprintf_append_args(message, 1, id, 0, 0, 0, 0, 0, 0, 1);
    __builtin_trap();
  }
}

// Small blocks come from a slab, and a large one straight from the host.
KERNEL allocates(int* sums) {
  int id = __ockl_get_global_id(0);
  int count = id == 5 ? 2000 : id + 1;
  auto* block = (volatile int*)__ockl_dm_alloc(4 * count);
  for (int index = 0; index < count; ++index)
    block[index] = index;
  for (int index = 0; index < count; ++index)
    sums[id] += block[index];
  __ockl_dm_dealloc(u64(block));
}

KERNEL reverses_grid(int* values) {
  int id = __ockl_get_global_id(0);
  int other = values[__ockl_get_global_size(0) - 1 - id];
  __ockl_grid_sync();
  values[id] = other;
}

__attribute__((device, noinline)) static int sum_up_to(int depth) {
  volatile int frame[32];
  frame[depth % 32] = depth;
  return depth == 0 ? 0 : sum_up_to(depth - 1) + frame[depth % 32];
}

KERNEL recurses(int* sums, int depth) {
  int id = __ockl_get_global_id(0);
  sums[id] = sum_up_to(depth + id);
}

KERNEL sizes_alloca(int* sums, int count) {
  int id = __ockl_get_global_id(0);
  auto* numbers = (volatile int*)__builtin_alloca(4 * (count + id));
  for (int index = 0; index < count + id; ++index)
    numbers[index] = index + 1;
  for (int index = 0; index < count + id; ++index)
    sums[id] += numbers[index];
}
