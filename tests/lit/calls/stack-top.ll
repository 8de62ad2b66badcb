; The top of the stack is kept in s33, which must be saved even when the only call turns out to be dead.
; RUN: lanec --verify -mcpu=gfx1100 %s -o - | FileCheck %s
; CHECK: v_writelane_b32 {{.*}}, s33
; CHECK: v_readlane_b32 s33
target triple = "amdgcn-amd-amdhsa"

declare void @callee()

define void @caller(i32 %count) {
  %array = alloca i32, i32 %count, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %array
  %zero = and i32 %count, 0
  %never = icmp ne i32 %zero, 0
  br i1 %never, label %call, label %done
call:
  call void @callee()
  br label %done
done:
  ret void
}

; Inline assembly may clobber it, too.
; CHECK-LABEL: clobbers:
; CHECK: s_mov_b32 [[KEPT:s[0-9]+]], s33
; CHECK: s_mov_b32 s33, 0
; CHECK: s_mov_b32 s33, [[KEPT]]
define void @clobbers(i32 %count) {
  %array = alloca i32, i32 %count, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %array
  call void asm sideeffect "s_mov_b32 s33, 0", "~{s33}"()
  call void @callee()
  ret void
}
