; What the IR says about an access is kept with it.
; RUN: %python %S/../Inputs/each_chip.py %s --after import --chips gfx1100
target triple = "amdgcn-amd-amdhsa"

@table = internal addrspace(1) constant [4 x i32] zeroinitializer

; CHECK-LABEL: @objects(
; CHECK: load {{.*}}offset_known size=4 align=4 space=1 object=noalias_argument:1 offset=8)
; CHECK: load {{.*}}invariant{{.*}} object=symbol:@table offset=4)
; CHECK: store {{.*}}memory(store size=4 align=4 space=1 object=argument:0)
; CHECK: store {{.*}}space=5 object=slot:
define amdgpu_kernel void @objects(ptr addrspace(1) %out, ptr addrspace(1) noalias %in, i32 %i) {
  %slot = alloca i32, addrspace(5)
  %a.at = getelementptr inbounds i8, ptr addrspace(1) %in, i64 8
  %a = load i32, ptr addrspace(1) %a.at
  %b.at = getelementptr inbounds i8, ptr addrspace(1) @table, i64 4
  %b = load i32, ptr addrspace(1) %b.at
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %a, ptr addrspace(1) %p
  store i32 %b, ptr addrspace(5) %slot
  ret void
}

; CHECK-LABEL: @choice_of_pointers(
; CHECK: store {{.*}}object=argument:0)
; CHECK: store {{.*}}space=1)
define amdgpu_kernel void @choice_of_pointers(ptr addrspace(1) %out, ptr addrspace(1) %other, i1 %which) {
  %next = getelementptr i32, ptr addrspace(1) %out, i32 1
  %same = select i1 %which, ptr addrspace(1) %out, ptr addrspace(1) %next
  %either = select i1 %which, ptr addrspace(1) %out, ptr addrspace(1) %other
  store i32 1, ptr addrspace(1) %same
  store i32 2, ptr addrspace(1) %either
  ret void
}

; The alignment of a member is what its offset leaves of the whole's.
; CHECK-LABEL: @members(
; CHECK: store {{.*}}volatile{{.*}} size=4 align=16
; CHECK: store {{.*}}volatile{{.*}} size=2 align=4 {{.*}}offset=4)
; CHECK: store {{.*}}volatile{{.*}} size=2 align=2 {{.*}}offset=6)
define void @members(ptr addrspace(1) %p, {i32, i16, i16} %value) {
  store volatile {i32, i16, i16} %value, ptr addrspace(1) %p, align 16
  ret void
}

; CHECK-LABEL: @orderings(
; CHECK: load {{.*}}one_address_space{{.*}}acquire{{.*}}workgroup
; CHECK: compare_exchange {{.*}}sequential{{.*}}monotonic{{.*}}agent
define void @orderings(ptr addrspace(1) %p) {
  %word = load atomic i32, ptr addrspace(1) %p syncscope("workgroup-one-as") acquire, align 4
  %pair = cmpxchg ptr addrspace(1) %p, i32 %word, i32 1 syncscope("agent") seq_cst monotonic
  ret void
}
