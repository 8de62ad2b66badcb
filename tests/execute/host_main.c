// Runs a kernel that was compiled for the host, one work-item after another.
// usage: host KERNEL GROUPS GROUP_SIZE OUT IN TABLE. The three files are mapped, and changed in place.

#include <dlfcn.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

// The scalar arguments are the first bytes of the table.
struct Scalars {
  int64_t i64;
  double f64;
  int32_t i32;
  float f32;
  int16_t i16;
  int8_t i8;
};

typedef void Kernel(void* out, void* in, void* table, int32_t group_size, int8_t, int64_t, int16_t, float, int32_t,
                    double);

static int workgroup, workitem;

int host_workgroup_id(void) {
  return workgroup;
}
int host_workitem_id(void) {
  return workitem;
}

static void* map_file(const char* path) {
  const int file = open(path, O_RDWR);
  void* data = mmap(NULL, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (data == MAP_FAILED) {
    perror(path);
    exit(1);
  }
  return data;
}

int main(int argc, char** argv) {
  Kernel* kernel = argc == 7 ? (Kernel*)dlsym(RTLD_DEFAULT, argv[1]) : NULL;
  if (!kernel) {
    fputs("no such kernel\n", stderr);
    return 1;
  }
  const int groups = atoi(argv[2]), group_size = atoi(argv[3]);
  void *out = map_file(argv[4]), *in = map_file(argv[5]), *table = map_file(argv[6]);
  const struct Scalars s = *(struct Scalars*)table;
  alarm(20); // A kernel that is being shrunk may have lost a loop's exit.
  for (workgroup = 0; workgroup < groups; ++workgroup)
    for (workitem = 0; workitem < group_size; ++workitem)
      kernel(out, in, table, group_size, s.i8, s.i64, s.i16, s.f32, s.i32, s.f64);
  return 0;
}
