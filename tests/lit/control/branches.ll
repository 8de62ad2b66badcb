; A branch on which all lanes agree stays a branch, and any other narrows EXEC.
; RUN: %python %S/../Inputs/each_chip.py %s --after linearize
; RUN: %python %S/../Inputs/each_chip.py %s -O0
; RUN: %python %S/../Inputs/each_chip.py %s --chips gfx1100 -mattr=+wavefrontsize64
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @uniform_if_else(
; CHECK-NOT: $exec
; CHECK: s_cbranch_scc
; CHECK-NOT: $exec
; CHECK: linear_phi
; CHECK-NOT: $exec
; LAUNCH: uniform_if_else 70 i32:3 => [t + 9 for t in items]
; LAUNCH: uniform_if_else 70 i32:30 => [t + 15 for t in items]
define amdgpu_kernel void @uniform_if_else(ptr addrspace(1) %out, i32 %n) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %small = icmp ult i32 %n, 10
  br i1 %small, label %then, label %else
then:
  %tripled = mul i32 %n, 3
  br label %join
else:
  %halved = lshr i32 %n, 1
  br label %join
join:
  %chosen = phi i32 [%tripled, %then], [%halved, %else]
  %sum = add i32 %chosen, %t
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %sum, ptr addrspace(1) %mine
  ret void
}

; Both values are uniform, but the choice between them is not. Some waves take only one side.
; CHECK-LABEL: @divergent_if_else(
; CHECK: divergent_branch
; CHECK: :vector = phi
; LAUNCH: divergent_if_else 140 i32:70 => [210 if t < 70 else 35 for t in items]
; LAUNCH: divergent_if_else 140 i32:0 => [0] * 140
; LAUNCH: divergent_if_else 140 i32:200 => [600] * 140
define amdgpu_kernel void @divergent_if_else(ptr addrspace(1) %out, i32 %n) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %small = icmp ult i32 %t, %n
  br i1 %small, label %then, label %else
then:
  %tripled = mul i32 %n, 3
  br label %join
else:
  %halved = lshr i32 %n, 1
  br label %join
join:
  %chosen = phi i32 [%tripled, %then], [%halved, %else]
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %chosen, ptr addrspace(1) %mine
  ret void
}

; The scalar unit ignores EXEC, so a block that no lane enters has to be skipped.
; CHECK-LABEL: @no_lane_enters(
; CHECK: s_cbranch_execz
; CHECK: s_load_b32
; LAUNCH: no_lane_enters 70 null => [7] * 70
define amdgpu_kernel void @no_lane_enters(ptr addrspace(1) %out, ptr addrspace(4) %nowhere) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %never = icmp ugt i32 %t, 500
  br i1 %never, label %then, label %join
then:
  %loaded = load i32, ptr addrspace(4) %nowhere
  br label %join
join:
  %chosen = phi i32 [%loaded, %then], [7, %0]
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %chosen, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @uniform_inside_divergent(
; CHECK: divergent_branch
; CHECK: s_cbranch_scc
; LAUNCH: uniform_inside_divergent 70 i32:0 => [1 if t % 2 else 3 for t in items]
; LAUNCH: uniform_inside_divergent 70 i32:1 => [2 if t % 2 else 3 for t in items]
define amdgpu_kernel void @uniform_inside_divergent(ptr addrspace(1) %out, i32 %n) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %t to i1
  br i1 %odd, label %inner, label %join
inner:
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %join, label %other
other:
  br label %join
join:
  %chosen = phi i32 [1, %inner], [2, %other], [3, %0]
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %chosen, ptr addrspace(1) %mine
  ret void
}

; `a || b`: the second block is reached from two sides, and is not copied.
; CHECK-LABEL: @short_circuit(
; CHECK-COUNT-2: divergent_branch
; CHECK: global_atomic_add
; CHECK-NOT: global_atomic_add
; LAUNCH: short_circuit 70 => [5 if t % 2 or t > 40 else 0 for t in items]
define amdgpu_kernel void @short_circuit(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %t to i1
  br i1 %odd, label %then, label %second
second:
  %large = icmp ugt i32 %t, 40
  br i1 %large, label %then, label %done
then:
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  %old = atomicrmw add ptr addrspace(1) %mine, i32 5 monotonic
  br label %done
done:
  ret void
}

; CHECK-LABEL: @several_returns(
; CHECK: s_endpgm
; CHECK-NOT: s_endpgm
; LAUNCH: several_returns 70 => [0 if t < 3 else 1 if t < 40 else 2 for t in items]
define amdgpu_kernel void @several_returns(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  %first = icmp ult i32 %t, 3
  br i1 %first, label %early, label %more
early:
  ret void
more:
  %second = icmp ult i32 %t, 40
  br i1 %second, label %middle, label %last
middle:
  store i32 1, ptr addrspace(1) %mine
  ret void
last:
  store i32 2, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @switch_with_fallthrough(
; LAUNCH: switch_with_fallthrough 70 => [{0: 11, 1: 10, 2: 10, 5: 7, 33: 1, 64: 7}.get(t, 100) for t in items]
define amdgpu_kernel void @switch_with_fallthrough(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  switch i32 %t, label %join [
    i32 0, label %first
    i32 1, label %second
    i32 2, label %second
    i32 5, label %third
    i32 64, label %third
    i32 33, label %fourth
  ]
first:
  br label %second
second:
  %start = phi i32 [1, %first], [0, %0], [0, %0]
  %more = add i32 %start, 10
  br label %join
third:
  br label %join
fourth:
  br label %join
join:
  %chosen = phi i32 [100, %0], [%more, %second], [7, %third], [1, %fourth]
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %chosen, ptr addrspace(1) %mine
  ret void
}

; The lanes are together again before the ballot.
; CHECK-LABEL: @reconverges(
; LAUNCH: reconverges 32 => [0xFFFFFFFF] * 32 + [0xAAAAAAAA]
define amdgpu_kernel void @reconverges(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %t to i1
  br i1 %odd, label %then, label %join
then:
  %some = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %some.low = trunc i64 %some to i32
  %at1 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 128
  store i32 %some.low, ptr addrspace(1) %at1
  br label %join
join:
  %all = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %all.low = trunc i64 %all to i32
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %all.low, ptr addrspace(1) %mine
  ret void
}
