; A statement survives the text form of the machine IR, in each phase that has it.
; RUN: lanec -mcpu=gfx942 --print-after=import %s -filetype=null 2> %t.mir && FileCheck %s --check-prefix=GENERIC < %t.mir
; RUN: lanec-opt %t.mir | FileCheck %s --check-prefix=GENERIC
; RUN: lanec -mcpu=gfx942 --print-after=linearize %s -filetype=null 2> %t.mir
; RUN: lanec-opt --passes=allocate,expand-pseudos,tidy-branches,expand-assembly,memory-model,waits,hazards --assembly %t.mir | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; GENERIC: statement 0 "s_mov_b32 $0, $2 ; \22why\22\0Av_accvgpr_write_b32 $1, $0" "=s,=a,n" 32 32 32
; GENERIC: [[FIRST:%[0-9]+]]:i32, {{%[0-9]+}}:i32 = volatile_assembly 7
; GENERIC: assume_uniform [[FIRST]]
; CHECK: s_mov_b32 [[FIRST:s[0-9]+]], 7
; CHECK-NEXT: v_accvgpr_write_b32 a0, [[FIRST]]
define amdgpu_kernel void @kernel() {
  call {i32, i32} asm sideeffect "s_mov_b32 $0, $2 ; \22why\22\0Av_accvgpr_write_b32 $1, $0", "=s,=a,n"(i32 7)
  ret void
}
