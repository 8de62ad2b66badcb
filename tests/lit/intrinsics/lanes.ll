; Operations across lanes, where only some lanes are active.
; RUN: %python %S/../Inputs/each_chip.py %s
; RUN: %python %S/../Inputs/each_chip.py %s --chips gfx1100,gfx1201 -mattr=+wavefrontsize64
target triple = "amdgcn-amd-amdhsa"

; MODEL: odd = range(1, 32, 2)
; MODEL: def reduced(i): return [sum(odd), -5 * 16, 31, 0, float(sum(odd)), 1.0, sum(odd) // 2, 5] if i % 2 else [0] * 8
; LAUNCH: reductions 32 i32:5 => [word for i in items for word in reduced(i)]
define amdgpu_kernel void @reductions(ptr addrspace(1) %out, i32 %five) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %is_odd = trunc i32 %id to i1
  br i1 %is_odd, label %some, label %exit
some:
  %number = uitofp i32 %id to float
  %id64 = zext i32 %id to i64
  %wide = shl i64 %id64, 31
  %r0 = call i32 @llvm.amdgcn.wave.reduce.add(i32 %id, i32 0)
  %r1 = call i32 @llvm.amdgcn.wave.reduce.sub(i32 %five, i32 0)
  %r2 = call i32 @llvm.amdgcn.wave.reduce.umax(i32 %id, i32 1)
  %r3 = call i32 @llvm.amdgcn.wave.reduce.xor(i32 %five, i32 2)
  %f4 = call float @llvm.amdgcn.wave.reduce.fadd(float %number, i32 0)
  %f5 = call float @llvm.amdgcn.wave.reduce.fmin(float %number, i32 0)
  %w6 = call i64 @llvm.amdgcn.wave.reduce.add(i64 %wide, i32 0)
  %r7 = call i32 @llvm.amdgcn.wave.reduce.and(i32 %five, i32 0)
  %r4 = bitcast float %f4 to i32
  %r5 = bitcast float %f5 to i32
  %h6 = lshr i64 %w6, 32
  %r6 = trunc i64 %h6 to i32
  %v0 = insertelement <8 x i32> poison, i32 %r0, i32 0
  %v1 = insertelement <8 x i32> %v0, i32 %r1, i32 1
  %v2 = insertelement <8 x i32> %v1, i32 %r2, i32 2
  %v3 = insertelement <8 x i32> %v2, i32 %r3, i32 3
  %v4 = insertelement <8 x i32> %v3, i32 %r4, i32 4
  %v5 = insertelement <8 x i32> %v4, i32 %r5, i32 5
  %v6 = insertelement <8 x i32> %v5, i32 %r6, i32 6
  %v7 = insertelement <8 x i32> %v6, i32 %r7, i32 7
  %place = getelementptr <8 x i32>, ptr addrspace(1) %out, i32 %id
  store <8 x i32> %v7, ptr addrspace(1) %place
  br label %exit
exit:
  ret void
}

; The old value is still needed afterwards.
; LAUNCH: write_lane 32 i32:1000 i32:9 => [i + (1000 if i == 9 else i) for i in items]
define amdgpu_kernel void @write_lane(ptr addrspace(1) %out, i32 %value, i32 %lane) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %written = call i32 @llvm.amdgcn.writelane(i32 %value, i32 %lane, i32 %id)
  %sum = add i32 %written, %id
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %sum, ptr addrspace(1) %place
  ret void
}

; The wave ends in a callee, and only if a lane gets there.
; LAUNCH: ends 32 i32:3 => [1] * 32
; LAUNCH: ends 32 i32:99 => [2] * 32
define amdgpu_kernel void @ends(ptr addrspace(1) %out, i32 %lane) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store volatile i32 1, ptr addrspace(1) %place
  %stops = icmp eq i32 %id, %lane
  call void @end_if(i1 %stops)
  store volatile i32 2, ptr addrspace(1) %place
  ret void
}

define internal void @end_if(i1 %stops) {
  br i1 %stops, label %stop, label %exit
stop:
  call void @llvm.amdgcn.endpgm()
  unreachable
exit:
  ret void
}

; Writing to an inactive lane must not harm the value that waits there.
; LAUNCH: write_under_branch 32 i32:4 => [3 * i + 1 if i % 2 else 7 * i for i in items]
; LAUNCH: write_under_branch 32 i32:5 => [1000 if i == 5 else 3 * i + 1 if i % 2 else 7 * i for i in items]
define amdgpu_kernel void @write_under_branch(ptr addrspace(1) %out, i32 %lane) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %waiting = mul i32 %id, 7
  %is_odd = trunc i32 %id to i1
  br i1 %is_odd, label %some, label %exit
some:
  %triple = mul i32 %id, 3
  %old = add i32 %triple, 1
  %written = call i32 @llvm.amdgcn.writelane(i32 1000, i32 %lane, i32 %old)
  br label %exit
exit:
  %result = phi i32 [ %written, %some ], [ %waiting, %entry ]
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %place
  ret void
}
