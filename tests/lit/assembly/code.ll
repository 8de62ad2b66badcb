; Labels, loads, hazards, macros, and code that has to stay as it was assembled.
; RUN: %python %S/../Inputs/each_chip.py %s --after asm
; RUN: %python %S/../Inputs/each_chip.py %s --branch-bits=2 --chips gfx900,gfx1201
; RUN: %python %S/../Inputs/round_trip.py %s gfx900 gfx942 gfx1100 gfx1201
target triple = "amdgcn-amd-amdhsa"

module asm ".set answer, 42"
module asm ".macro twice to, from"
module asm "  v_lshlrev_b32 \5Cto, 1, \5Cfrom"
module asm ".endm"

@table = protected addrspace(4) constant [2 x i32] [i32 11, i32 22]

; SCC is alive across the first branch, which therefore can't become a long one.
; LAUNCH: labels 8 u32:3 => [(t << 3 << 3) + 1 for t in items]
define amdgpu_kernel void @labels(ptr addrspace(1) %out, i32 %n) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %r = call {i32, i32} asm "again${:uid}:\0Atwice $0, $0\0As_sub_u32 $1, $1, 1\0As_cmp_eq_u32 $1, 0\0As_cbranch_scc0 again${:uid}", "=v,=s,0,1,~{scc}"(i32 %t, i32 %n)
  %x = extractvalue {i32, i32} %r, 0
  %q = call {i32, i32} asm "again${:uid}:\0Atwice $0, $0\0As_sub_u32 $1, $1, 1\0As_cmp_eq_u32 $1, 0\0As_cbranch_scc0 again${:uid}", "=v,=s,0,1,~{scc}"(i32 %x, i32 %n)
  %y = extractvalue {i32, i32} %q, 0
  %z = call i32 asm "s_cmp_eq_u32 $1, 3\0As_branch 1f\0A.rept 9\0As_endpgm\0A.endr\0A1: s_cselect_b32 $0, 1, answer\0As_cbranch_scc1 1f\0As_mov_b32 $0, 0\0A1:", "=s,s,~{scc}"(i32 %n)
  %sum = add i32 %y, %z
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %sum, ptr addrspace(1) %mine
  ret void
}

; The text has no wait. The simulator faults on a register that is read before its load is known to be complete.
; CHECK-LABEL: loads:
; CHECK: global_load_{{dword|b32}} [[FIRST:v[0-9]+]]
; CHECK-NOT: cnt
; CHECK: global_load_{{dword|b32}}
; CHECK: {{vmcnt\(1\)|s_wait_loadcnt 1}}
; CHECK-NEXT: v_mul_u32_u24{{.*}}[[FIRST]]
; LAUNCH: loads 8 words => [3 * t + t + 1 for t in items]
define amdgpu_kernel void @loads(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %x = call i32 asm sideeffect "global_load_dword $0, $1, off", "=&v,v"(ptr addrspace(1) %from)
  %y = call i32 asm sideeffect "global_load_dword $0, $1, off offset:4", "=&v,v"(ptr addrspace(1) %from)
  %thrice = call i32 asm sideeffect "v_mul_u32_u24 $0, 3, $1", "=v,v"(i32 %x)
  %sum = add i32 %thrice, %y
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %sum, ptr addrspace(1) %mine
  ret void
}

; The load is neither taken from the scalar cache nor moved across the store.
; CHECK-LABEL: memory:
; CHECK: global_store_{{dword|b32}}
; CHECK-NOT: s_load
; CHECK: global_load_{{dword|b32}}
; LAUNCH: memory 1 => [77, 78]
define amdgpu_kernel void @memory(ptr addrspace(1) noalias %out) {
  call void asm "global_store_dword $0, $1, off", "v,v,~{memory}"(ptr addrspace(1) %out, i32 77)
  %x = load i32, ptr addrspace(1) %out
  %y = add i32 %x, 1
  %next = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %y, ptr addrspace(1) %next
  ret void
}

; CHECK-LABEL: hazard:
; CHECK: v_xor_b32
; GFX900-NEXT: s_nop 1
; GFX1100-NOT: s_nop
; CHECK: v_mov_b32_dpp
; LAUNCH: hazard 8 => [t ^ 1 ^ 16 for t in items]
define amdgpu_kernel void @hazard(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %x = xor i32 %t, 16
  %y = call i32 asm "v_mov_b32_dpp $0, $1 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf", "=v,v"(i32 %x) convergent
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %y, ptr addrspace(1) %mine
  ret void
}

; Code that reads the program counter stays as it is, with nothing in flight around it.
; CHECK-LABEL: raw:
; CHECK: {{vmcnt\(0\)|s_wait_loadcnt_dscnt 0}}
; CHECK: s_nop 7
; CHECK: .long table@rel32@lo+8
; CHECK: {{lgkmcnt\(0\)|s_wait_kmcnt 0}}
; LAUNCH: raw 1 => [22]
define amdgpu_kernel void @raw(ptr addrspace(1) %out) {
  %x = call i32 asm "s_getpc_b64 s[20:21]\0As_add_u32 s20, s20, table@rel32@lo+8\0As_addc_u32 s21, s21, table@rel32@hi+16\0As_load_dword $0, s[20:21], 0", "=s,~{s20},~{s21},~{scc}"()
  store i32 %x, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: effects:
; CHECK-NOT: v_not_b32
; CHECK: v_bfrev_b32
; CHECK-NOT: v_not_b32
; CHECK: s_endpgm
define amdgpu_kernel void @effects() {
  call i32 asm "v_not_b32 $0, 1", "=v"() memory(none)
  call i32 asm sideeffect "v_bfrev_b32 $0, 1", "=v"()
  ret void
}

; CHECK-LABEL: .amdhsa_kernel counted
; CHECK: .amdhsa_next_free_vgpr 64
; CHECK: .amdhsa_next_free_sgpr 71
; CHECK: .amdhsa_reserve_vcc 1
define amdgpu_kernel void @counted() {
  call void asm sideeffect "; only a comment", "~{v63},~{s70},~{vcc}"()
  ret void
}
