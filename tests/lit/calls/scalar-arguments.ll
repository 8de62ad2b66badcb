; `inreg` arguments: preloaded into a kernel's SGPRs where the chip can, and uniform in a function.
; RUN: %python %S/../Inputs/each_chip.py %s
; RUN: lanec -mcpu=gfx942 %s -o %t.s && FileCheck %s < %t.s
; RUN: lanec -mcpu=gfx1100 %s -o - | FileCheck %s --check-prefix=LOADED

; The assembly's padding is the object's.
; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj %t.s -o %t.o && llvm-objcopy -j .text -O binary %t.o %t.a
; RUN: lanec -mcpu=gfx942 -filetype=obj %s -o %t.o && llvm-objcopy -j .text -O binary %t.o %t.b && cmp %t.a %t.b
target triple = "amdgcn-amd-amdhsa"

; Older firmware runs the first 256 bytes, which load the same registers.
; CHECK-LABEL: preloaded:
; CHECK-NEXT: s_load_dwordx2 s[2:3], s[0:1], 0x0
; CHECK-NEXT: s_load_dwordx4 s[4:7], s[0:1], 0x8
; CHECK-NEXT: s_waitcnt
; CHECK-NEXT: .p2align 8
; CHECK: s_load_dword s{{[0-9]+}}, s[0:1], 0x18
; CHECK-NOT: s_load
; CHECK: s_endpgm
; LOADED-LABEL: preloaded:
; LOADED-NOT: .p2align 8
; LOADED: s_endpgm
; LAUNCH: preloaded 1 i8:-3 u16:40000 u64:8589934593 i32:9 => [-3, 40000, 1, 2, 9]
define amdgpu_kernel void @preloaded(ptr addrspace(1) inreg %out, i8 inreg %a, i16 inreg %b, i64 inreg %c, i32 %d) #0 {
  %wide_a = sext i8 %a to i32
  %wide_b = zext i16 %b to i32
  %all.0 = insertvalue {i32, i32, i64, i32} poison, i32 %wide_a, 0
  %all.1 = insertvalue {i32, i32, i64, i32} %all.0, i32 %wide_b, 1
  %all.2 = insertvalue {i32, i32, i64, i32} %all.1, i64 %c, 2
  %all = insertvalue {i32, i32, i64, i32} %all.2, i32 %d, 3
  store {i32, i32, i64, i32} %all, ptr addrspace(1) %out
  ret void
}

; An argument that doesn't fit whole is loaded.
; LAUNCH: too_many 1 bytes:0100000002000000030000000400000005000000060000000700000008000000 => list(range(1, 9))
define amdgpu_kernel void @too_many(ptr addrspace(1) inreg %out, <8 x i32> inreg %v) #0 {
  store <8 x i32> %v, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: through_descriptor:
; CHECK-NOT: v_readfirstlane
; CHECK: buffer_load_dword
define i32 @through_descriptor(ptr addrspace(8) inreg %buffer, i32 %offset) {
  %word = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)
  ret i32 %word
}

; CHECK-LABEL: .amdhsa_kernel preloaded
; CHECK: .amdhsa_user_sgpr_kernarg_preload_length 6
; CHECK-LABEL: .amdhsa_kernel too_many
; CHECK: .amdhsa_user_sgpr_kernarg_preload_length 2
attributes #0 = {"amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id"}
