// Structures by value, bit-fields, unions and pointers into the stack: sorts records, and walks a list of them.

#include "kernel.h"

typedef struct {
  uint64_t key;
  int16_t weights[3];
  unsigned kind : 3;
  signed bias : 11;
  bool is_odd;
} Record;

typedef struct Node {
  struct Node* next;
  const Record* record;
} Node;

typedef struct {
  uint32_t words[24];
} Summary;

enum { count = 10 };

static Record make_record(const uint32_t* in) {
  union {
    uint32_t word;
    int8_t bytes[4];
  } parts = {in[1]};
  Record record = {(uint64_t)in[0] << 24 | in[2] % 1000, {parts.bytes[0], parts.bytes[3]}};
  record.kind = in[1] >> 9;
  record.bias = in[2] >> 13;
  record.is_odd = in[0] & 1;
  return record;
}

static bool precedes(Record a, Record b) {
  return a.kind != b.kind ? a.kind < b.kind : a.key < b.key;
}

static void sort(Record* records) {
  for (int i = 1; i < count; ++i) {
    const Record moving = records[i];
    int j = i;
    for (; j > 0 && precedes(moving, records[j - 1]); --j)
      records[j] = records[j - 1];
    records[j] = moving;
  }
}

static Summary add_record(Summary summary, const Record* record) {
  summary.words[record->kind] += record->bias * record->weights[record->is_odd];
  summary.words[8 + record->key % 16] ^= record->key >> 17;
  return summary;
}

static void work(uint32_t* out, const uint32_t* in, const uint32_t* table) {
  Record records[count];
  for (int i = 0; i < count; ++i)
    records[i] = make_record(i % 4 ? in + 3 * i : table + i);
  sort(records);

  Node nodes[count];
  Node* list = 0;
  for (int i = 0; i < count; ++i) {
    *out++ = records[i].key;
    if (records[i].bias % 3 == 0)
      continue;
    nodes[i] = (Node){list, &records[i]};
    list = &nodes[i];
  }
  Summary summary = {0};
  for (; list; list = list->next)
    summary = add_record(summary, list->record);
  __builtin_memcpy(out, &summary, sizeof summary);
}
