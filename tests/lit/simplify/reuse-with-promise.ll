; What follows from `nuw` or `nsw` holds only for the instruction that says so, and not for an equal one without it.
; RUN: %python %S/../Inputs/each_chip.py %s
target triple = "amdgcn-amd-amdhsa"

; LAUNCH: difference 1 i32:1 i32:2 => [0, 1]
define amdgpu_kernel void @difference(ptr addrspace(1) %out, i32 %wide, i32 %y) {
  %x = and i32 %wide, 255
  %promised = sub nuw i32 %x, %y
  %holds = icmp uge i32 %x, %y
  %guarded = select i1 %holds, i32 %promised, i32 0
  store i32 %guarded, ptr addrspace(1) %out
  %plain = sub i32 %x, %y
  %sign = lshr i32 %plain, 31
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 4
  store i32 %sign, ptr addrspace(1) %at2
  ret void
}

; LAUNCH: sum 1 i32:-1 i8:0 => [0, -1]
define amdgpu_kernel void @sum(ptr addrspace(1) %out, i32 %wide, i1 %holds) {
  %x = lshr i32 %wide, 1
  %promised = add nsw i32 %x, 1
  %guarded = select i1 %holds, i32 %promised, i32 0
  store i32 %guarded, ptr addrspace(1) %out
  %plain = add i32 %x, 1
  %sign = ashr i32 %plain, 31
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 4
  store i32 %sign, ptr addrspace(1) %at2
  ret void
}
