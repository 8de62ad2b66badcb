; An instruction that can't be given its registers is refused.
; RUN: not lanec -mcpu=gfx1100 --register-cap=5 %s -o /dev/null 2>&1 | FileCheck %s
; CHECK: in function 'wide_store': an instruction needs more {{.*}} registers than the 5 that the function may use
target triple = "amdgcn-amd-amdhsa"

define void @wide_store(ptr %p) {
  store <4 x i32> <i32 1, i32 2, i32 3, i32 4>, ptr %p
  ret void
}
