; An integer just above a tie between two bfloats would come to lie on the tie if it were rounded to a float first.
; RUN: %python %S/../Inputs/each_chip.py %s
target triple = "amdgcn-amd-amdhsa"

; LAUNCH: from_word 1 i32:0x40400001 => [0x4E81, 0x4E81]
; LAUNCH: from_word 1 i32:0x40400000 => [0x4E80, 0x4E80]
define amdgpu_kernel void @from_word(ptr addrspace(1) %out, i32 %x) {
  %unsigned = uitofp i32 %x to bfloat
  %signed = sitofp i32 %x to bfloat
  store bfloat %unsigned, ptr addrspace(1) %out
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 4
  store bfloat %signed, ptr addrspace(1) %at2
  ret void
}

; LAUNCH: from_long 1 i64:0x4040000000000001 => [0x5E81]
; LAUNCH: from_long 1 i64:-0x4040000000000001 => [0xDE81]
define amdgpu_kernel void @from_long(ptr addrspace(1) %out, i64 %x) {
  %signed = sitofp i64 %x to bfloat
  store bfloat %signed, ptr addrspace(1) %out
  ret void
}
