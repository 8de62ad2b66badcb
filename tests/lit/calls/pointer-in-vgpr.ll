; A pointer that is the same in all lanes can be called, although the vector unit has loaded it.
; RUN: %python %S/../Inputs/each_chip.py %s
target triple = "amdgcn-amd-amdhsa"

define internal i32 @twice(i32 %x) {
  %sum = add i32 %x, %x
  ret i32 %sum
}

; LAUNCH: loaded_pointer 70 words => [2 * t for t in items]
define amdgpu_kernel void @loaded_pointer(ptr addrspace(1) %out, ptr addrspace(1) %table) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  store volatile ptr @twice, ptr addrspace(1) %table
  %function = load volatile ptr, ptr addrspace(1) %table
  %result = call i32 %function(i32 %t)
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %result, ptr addrspace(1) %mine
  ret void
}
