; Each side of a call is compiled by llc in turn, so both must keep to LLVM's convention.
; RUN: rm -rf %t && mkdir %t && cd %t
; DEFINE: %{split} = llvm-extract --func=caller all.ll -o caller.bc && llvm-extract --delete --func=caller all.ll -o callees.bc
; DEFINE: %{chip} =
; DEFINE: %{run} = ld.lld -shared 1.o 2.o -o both && lanec-run both caller --global 2 --local 2 out:40:out \
; DEFINE:   && od -An -v -td4 -w20 out | FileCheck %s
; DEFINE: %{options} = -mcpu=%{chip} -filetype=obj
; DEFINE: %{check} = lanec %{options} caller.bc -o 1.o && llc %{options} callees.bc -o 2.o && %{run} \
; DEFINE:   && llc %{options} caller.bc -o 1.o && lanec %{options} callees.bc -o 2.o && %{run}

; RUN: cp %s all.ll && %{split}
; REDEFINE: %{chip} = gfx942
; RUN: %{check}
; REDEFINE: %{chip} = gfx1100
; RUN: %{check}
; REDEFINE: %{chip} = gfx1201
; RUN: %{check}

; On these chips, llc's kernel puts an `inreg` argument in s0, over the scratch descriptor.
; RUN: sed 's/ inreg / /' %s > all.ll && %{split}
; REDEFINE: %{chip} = gfx900
; RUN: %{check}
; REDEFINE: %{chip} = gfx90a
; RUN: %{check}
; REDEFINE: %{chip} = gfx1030
; RUN: %{check}
target triple = "amdgcn-amd-amdhsa"

; CHECK:      1112 77 10 39 -3
; CHECK-NEXT: 1113 78 12 40 -2

define i32 @mix(i32 inreg %uniform, <3 x i16> %halves, {i8, i64} %pair, i1 %flag) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %half = extractelement <3 x i16> %halves, i32 2
  %wide.half = zext i16 %half to i32
  %long = extractvalue {i8, i64} %pair, 1
  %upper = lshr i64 %long, 32
  %word = trunc i64 %upper to i32
  %bit = select i1 %flag, i32 2, i32 0
  %a = add i32 %uniform, %wide.half
  %b = add i32 %a, %word
  %c = add i32 %b, %bit
  %d = add i32 %c, %t
  ret i32 %d
}

; Those past the 31st are on the stack.
define i32 @many(<32 x i32> %first, i32 %last) {
  %a = extractelement <32 x i32> %first, i32 30
  %b = extractelement <32 x i32> %first, i32 31
  %sum = add i32 %a, %b
  %total = add i32 %sum, %last
  ret i32 %total
}

; It changes its own copy.
define i32 @copied(ptr addrspace(5) byval([3 x i32]) %array) {
  %word.at = getelementptr inbounds i8, ptr addrspace(5) %array, i32 8
  %word = load i32, ptr addrspace(5) %word.at
  %at1 = getelementptr inbounds i8, ptr addrspace(5) %array, i32 8
  store volatile i32 0, ptr addrspace(5) %at1
  ret i32 %word
}

; Too large for registers, so returned in memory.
define [40 x i32] @large(i32 %x) {
  %last = add i32 %x, 39
  %array = insertvalue [40 x i32] zeroinitializer, i32 %last, 39
  ret [40 x i32] %array
}

define signext i8 @narrow(i8 zeroext %x) {
  %less = sub i8 %x, 3
  ret i8 %less
}

define amdgpu_kernel void @caller(ptr addrspace(1) %out) {
  %array = alloca [3 x i32], addrspace(5)
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %a = call i32 @mix(i32 inreg 1000, <3 x i16> <i16 1, i16 2, i16 100>, {i8, i64} {i8 1, i64 42949672960}, i1 true)
  %vector = insertelement <32 x i32> splat (i32 7), i32 %t, i32 31
  %b = call i32 @many(<32 x i32> %vector, i32 70)
  %five = add i32 %t, 5
  %third = getelementptr i32, ptr addrspace(5) %array, i32 2
  store i32 %five, ptr addrspace(5) %third
  %seen = call i32 @copied(ptr addrspace(5) byval([3 x i32]) %array)
  %kept = load i32, ptr addrspace(5) %third
  %c = add i32 %seen, %kept
  %returned = call [40 x i32] @large(i32 %t)
  %d = extractvalue [40 x i32] %returned, 39
  %byte = trunc i32 %t to i8
  %short = call signext i8 @narrow(i8 zeroext %byte)
  %e = sext i8 %short to i32
  %with.a = insertvalue [5 x i32] poison, i32 %a, 0
  %with.b = insertvalue [5 x i32] %with.a, i32 %b, 1
  %with.c = insertvalue [5 x i32] %with.b, i32 %c, 2
  %with.d = insertvalue [5 x i32] %with.c, i32 %d, 3
  %with.e = insertvalue [5 x i32] %with.d, i32 %e, 4
  %mine = getelementptr [5 x i32], ptr addrspace(1) %out, i32 %t
  store [5 x i32] %with.e, ptr addrspace(1) %mine
  ret void
}
