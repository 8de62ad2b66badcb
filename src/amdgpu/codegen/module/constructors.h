// Global constructors and destructors. The runtime launches a kernel of one work-item for each kind, which calls the
// functions that the linker has gathered in .init_array or .fini_array.
#pragma once

#include "amdgpu/object/program.h"
#include "mir/module.h"

namespace lanec::amdgpu {

inline constexpr const char* constructing_kernel = R"(
define weak_odr amdgpu_kernel void @amdgcn.device.init() "amdgpu-flat-work-group-size"="1,1" "device-init" {
entry:
  br label %test
test:
  %place = phi ptr addrspace(1) [ @__init_array_start, %entry ], [ %next, %call ]
  %is_done = icmp eq ptr addrspace(1) %place, @__init_array_end
  br i1 %is_done, label %done, label %call
call:
  %function = load ptr, ptr addrspace(1) %place
  call void %function()
  %next = getelementptr ptr, ptr addrspace(1) %place, i64 1
  br label %test
done:
  ret void
})";

inline constexpr const char* destructing_kernel = R"(
define weak_odr amdgpu_kernel void @amdgcn.device.fini() "amdgpu-flat-work-group-size"="1,1" "device-fini" {
entry:
  br label %test
test:
  %place = phi ptr addrspace(1) [ @__fini_array_end, %entry ], [ %next, %call ]
  %is_done = icmp eq ptr addrspace(1) %place, @__fini_array_start
  br i1 %is_done, label %done, label %call
call:
  %next = getelementptr ptr, ptr addrspace(1) %place, i64 -1
  %function = load ptr, ptr addrspace(1) %next
  call void %function()
  br label %test
done:
  ret void
})";

// Adds the entries of both arrays to a program whose symbols are so far those of the module. In one that is to be
// linked by us, the arrays are complete, and their ends get their names.
void add_constructor_arrays(const mir::Module& module, bool is_linked, Program& program);

} // namespace lanec::amdgpu
