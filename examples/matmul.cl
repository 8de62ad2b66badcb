// c = a * b for square matrices of any size, a tile at a time through local memory.
// It uses clang's built-ins for get_local_id and barrier, so that it needs no device library.

#define TILE 16

static void workgroup_barrier(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

static float element_or_zero(global const float* matrix, uint size, uint row, uint column) {
  return row < size && column < size ? matrix[row * size + column] : 0.0f;
}

__attribute__((reqd_work_group_size(TILE, TILE, 1)))
kernel void matmul(global const float* a, global const float* b, global float* c, uint size) {
  local float a_tile[TILE][TILE];
  local float b_tile[TILE][TILE];
  const uint x = __builtin_amdgcn_workitem_id_x();
  const uint y = __builtin_amdgcn_workitem_id_y();
  const uint column = __builtin_amdgcn_workgroup_id_x() * TILE + x;
  const uint row = __builtin_amdgcn_workgroup_id_y() * TILE + y;

  float sum = 0.0f;
  for (uint start = 0; start < size; start += TILE) {
    a_tile[y][x] = element_or_zero(a, size, row, start + x);
    b_tile[y][x] = element_or_zero(b, size, start + y, column);
    workgroup_barrier();
    for (uint k = 0; k < TILE; ++k)
      sum += a_tile[y][k] * b_tile[k][x];
    workgroup_barrier();
  }
  if (row < size && column < size)
    c[row * size + column] = sum;
}
