; Global constructors and destructors run in the order of their priorities, whoever links the object.
; RUN: rm -rf %t && mkdir %t && cd %t
; RUN: lanec -mcpu=gfx1100 %s -o code.s && FileCheck %s < code.s
; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj code.s -o assembled.o && ld.lld -shared assembled.o -o assembled
; RUN: lanec -mcpu=gfx1100 %s -filetype=obj -o code.o && ld.lld -shared code.o -o linked
; RUN: lanec -mcpu=gfx1100 %s -filetype=hsaco -o own

; The last function of each kind traps unless the order was right.
; RUN: lanec-run own amdgcn.device.init --global 1 --local 1 && lanec-run own amdgcn.device.fini --global 1 --local 1
; RUN: lanec-run linked amdgcn.device.init --global 1 --local 1 && lanec-run linked amdgcn.device.fini --global 1 --local 1
; RUN: lanec-run assembled amdgcn.device.init --global 1 --local 1
; RUN: sed 's/i32 7, ptr @one/i32 9, ptr @one/; s/i32 9, ptr @two/i32 1, ptr @two/' %s | lanec -mcpu=gfx1100 -filetype=hsaco -o wrong
; RUN: not lanec-run wrong amdgcn.device.init --global 1 --local 1 2>&1 | grep trap
; RUN: not lanec-run wrong amdgcn.device.fini --global 1 --local 1 2>&1 | grep trap
target triple = "amdgcn-amd-amdhsa"

; CHECK: .section .init_array.7,"aw",@init_array
; CHECK: .section .fini_array.1,"aw",@fini_array
; CHECK: .kind: init
; CHECK: .max_flat_workgroup_size: 1
; CHECK: .kind: fini
%entry = type {i32, ptr, ptr}
@llvm.global_ctors = appending addrspace(1) global [4 x %entry] [
  %entry {i32 65535, ptr @check, ptr null}, %entry {i32 8, ptr @two, ptr null}, %entry {i32 8, ptr @three, ptr null}, %entry {i32 7, ptr @one, ptr null}]
@llvm.global_dtors = appending addrspace(1) global [4 x %entry] [
  %entry {i32 1, ptr @check, ptr null}, %entry {i32 9, ptr @two, ptr null}, %entry {i32 5, ptr @three, ptr null}, %entry {i32 65535, ptr @one, ptr null}]
@digits = internal addrspace(1) global i32 0

define internal void @append(i32 %digit) {
  %old = load i32, ptr addrspace(1) @digits
  %shifted = mul i32 %old, 10
  %new = add i32 %shifted, %digit
  store i32 %new, ptr addrspace(1) @digits
  ret void
}

define internal void @one() {
  call void @append(i32 1)
  ret void
}

define internal void @two() {
  call void @append(i32 2)
  ret void
}

define internal void @three() {
  call void @append(i32 3)
  ret void
}

define internal void @check() {
  %digits = load i32, ptr addrspace(1) @digits
  %is_right = icmp eq i32 %digits, 123
  br i1 %is_right, label %right, label %wrong
wrong:
  call void @llvm.trap()
  unreachable
right:
  ret void
}
