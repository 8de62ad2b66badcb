; The descriptor, the metadata and the layout of llc's objects, whole and with one fault each.
; RUN: llc -mcpu=gfx942 -relocation-model=pic %s -o %t.s
; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj %t.s -o %t.o
; RUN: ld.lld -shared %t.o -o %t.so
; RUN: lanec-check %t.o %t.so | count 0
; RUN: %python %S/Inputs/damage.py faults %t.so

; The registers of callees count, whether they are reached directly or through the global offset table.
; RUN: sed -E 's/(amdhsa_next_free_vgpr|amdhsa_accum_offset) .*/\1 64/' %t.s \
; RUN:   | llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj -o %t.few.o
; RUN: ld.lld -shared %t.few.o -o %t.few.so
; RUN: not lanec-check %t.few.o | FileCheck %s --check-prefix=FEW
; RUN: not lanec-check %t.few.so | FileCheck %s --check-prefix=FEW
; FEW: inner+0x4: v_mov_b32_e32 v69, 0: needs 70 VGPRs, but the descriptor of kernel provides 64 [registers]

; A kernel with preloaded arguments is checked from both entries.
; RUN: sed '/^preloading:/,/s_branch/{/s_waitcnt/d}' %t.s \
; RUN:   | llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj -o %t.early.o
; RUN: not lanec-check %t.early.o | FileCheck %s --check-prefix=EARLY
; EARLY: preloading+0x1{{..}}: {{.*}} before s_load_dwordx2 at +0x0 has written it

; No damage ends in a signal.
; RUN: %python %S/Inputs/damage.py random %t.o
; RUN: %python %S/Inputs/damage.py random %t.so

; A file that can't be checked gives 2, and the others are still checked.
; RUN: rm -f %t.missing && touch %t.empty
; RUN: sh -c 'lanec-check %s %t.missing %t.empty %t.few.o > %t.out 2> %t.errors; test $? = 2'
; RUN: FileCheck %s --check-prefix=FEW < %t.out
; RUN: FileCheck %s --check-prefix=WRONG < %t.errors
; RUN: sh -c 'lanec-check 2> /dev/null; test $? = 2'
; WRONG: object.ll: not an ELF file
; WRONG: missing: No such file or directory
; WRONG: empty: not an ELF file

target triple = "amdgcn-amd-amdhsa"

@lds = addrspace(3) global i32 poison

define internal void @inner() noinline "amdgpu-agpr-alloc"="0" {
  call void asm sideeffect "v_mov_b32 v69, 0", "~{v69}"()
  ret void
}

define void @outer() noinline {
  call void @inner()
  ret void
}

define amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
  call void @outer()
  %value = load volatile i32, ptr addrspace(3) @lds
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @preloading(ptr addrspace(1) inreg %out) "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" {
  store i32 1, ptr addrspace(1) %out
  ret void
}
