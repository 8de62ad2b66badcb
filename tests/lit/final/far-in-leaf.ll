; A leaf function branches over more than 128 KiB, both ways, and still returns to its caller.
; RUN: %python %S/../Inputs/each_chip.py %s --after asm --chips gfx900,gfx1100,gfx1201
; RUN: %python %S/../Inputs/round_trip.py %s gfx1010

; The option brings small programs to the same paths.
; RUN: lanec -mcpu=gfx1100 --branch-bits=3 %S/../control/loops.ll -o - | grep -q s_setpc_b64
; RUN: %python %S/../Inputs/each_chip.py %S/../control/loops.ll --branch-bits=3 --chips gfx900,gfx1010,gfx1201
; RUN: not lanec --branch-bits=17 %s 2>&1 | grep 'must be from 1 to 16'
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: leaf:
; CHECK: s_setpc_b64 s[40:41]
; CHECK: s_setpc_b64 s[40:41]
; CHECK: s_setpc_b64 s[30:31]
define internal i32 @leaf(i32 %rounds) noinline {
entry:
  %is_none = icmp eq i32 %rounds, 0
  br i1 %is_none, label %done, label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  call void asm sideeffect ".fill 33000, 4, 0xbf800000", ""()
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %rounds
  br i1 %again, label %loop, label %done
done:
  %count = phi i32 [100, %entry], [%next, %loop]
  ret i32 %count
}

; LAUNCH: caller 1 u32:0 => [100]
; LAUNCH: caller 1 u32:2 => [2]
define amdgpu_kernel void @caller(ptr addrspace(1) %out, i32 %rounds) {
  %count = call i32 @leaf(i32 %rounds)
  store i32 %count, ptr addrspace(1) %out
  ret void
}
