// Runs a random module's kernel for a few work-items, on the files in the current folder, and prints what it changes.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { capacity = 1 << 22, work_items = 6 };

void kernel(void* out, void* in, void* table, int32_t group_size, int8_t, int64_t, int16_t, float, int32_t, double);

static _Alignas(256) uint32_t out[capacity / 4], before[capacity / 4], input[capacity / 4], table[capacity / 4];
static int work_item;

int host_workgroup_id(void) {
  return 0;
}
int host_workitem_id(void) {
  return work_item;
}

static size_t read_words(const char* name, void* words) {
  return fread(words, 4, capacity / 4, fopen(name, "rb"));
}

int main(void) {
  int groups, group_size;
  fscanf(fopen("launch", "r"), "%d %d", &groups, &group_size);
  size_t count = read_words("out", out);
  read_words("out", before), read_words("input", input), read_words("table", table);
  for (; work_item < group_size && work_item < work_items; ++work_item)
    kernel(out, input, table, group_size, table[0], (int64_t)table[1] << 32 | table[2], table[3], 1.25f, table[4], -7.5);
  for (size_t index = 0; index < count; ++index)
    if (out[index] != before[index])
      printf("%zu: %08x\n", 4 * index, out[index]);
}
