// Lets one C function be a kernel on the GPU, and a function that host_main.c calls for each work-item.
// A program defines work(). It reads 64 random words and writes 64.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { row_words = 64 };

#ifdef __AMDGPU__
#define KERNEL __attribute__((device_kernel))
#define GLOBAL __attribute__((address_space(1)))
#define workgroup_id __builtin_amdgcn_workgroup_id_x
#define workitem_id __builtin_amdgcn_workitem_id_x
#else
#define KERNEL
#define GLOBAL
#define workgroup_id host_workgroup_id
#define workitem_id host_workitem_id
int host_workgroup_id(void);
int host_workitem_id(void);
#endif

static void work(uint32_t* out, const uint32_t* in, const uint32_t* table);

KERNEL void program(GLOBAL uint32_t* out, GLOBAL uint32_t* in, GLOBAL uint32_t* table, int32_t group_size, int8_t i8,
                    int64_t i64, int16_t i16, float f32, int32_t i32, double f64) {
  const int start = (workgroup_id() * group_size + workitem_id()) * row_words;
  work((uint32_t*)out + start, (uint32_t*)in + start, (uint32_t*)table);
  out[start + row_words - 1] = i8 + (i64 >> 20) + i16 + i32 + (f32 < f64);
}
