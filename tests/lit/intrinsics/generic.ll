; Intrinsics of no target that the importer writes out.
; RUN: %python %S/../Inputs/each_chip.py %s --chips gfx900,gfx1201
target triple = "amdgcn-amd-amdhsa"

; MODEL: def chosen(i): return [k for k in range(4) if i >> k & 1]
; MODEL: def row(value): return [value(i, k) for i in range(16) for k in range(4)]
; LAUNCH: load_and_compress 16 words => row(lambda i, k: ([8 + c for c in chosen(i)] + [0] * 4)[k])
define amdgpu_kernel void @load_and_compress(ptr addrspace(1) %out, ptr addrspace(1) %words) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %bits = trunc i32 %id to i4
  %mask = bitcast i4 %bits to <4 x i1>
  %from = getelementptr i32, ptr addrspace(1) %words, i32 8
  %data = call <4 x i32> @llvm.masked.load(ptr addrspace(1) align 4 %from, <4 x i1> %mask, <4 x i32> poison)
  %place = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %id
  %flat = addrspacecast ptr addrspace(1) %place to ptr
  call void @llvm.masked.compressstore(<4 x i32> %data, ptr align 4 %flat, <4 x i1> %mask)
  ret void
}

; LAUNCH: expand_and_store 16 words => row(lambda i, k: 0 if k == 1 else chosen(i).index(k) if k in chosen(i) else 77)
define amdgpu_kernel void @expand_and_store(ptr addrspace(1) %out, ptr %words) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %bits = trunc i32 %id to i4
  %mask = bitcast i4 %bits to <4 x i1>
  %data = call <4 x i32> @llvm.masked.expandload(ptr align 4 %words, <4 x i1> %mask, <4 x i32> splat (i32 77))
  %place = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %id
  call void @llvm.masked.store(<4 x i32> %data, ptr addrspace(1) align 16 %place, <4 x i1> <i1 1, i1 0, i1 1, i1 1>)
  ret void
}

; LAUNCH: gather_and_scatter 16 words => row(lambda i, k: 3 - k if i + 3 - k < 9 else 0)
define amdgpu_kernel void @gather_and_scatter(ptr addrspace(1) %out, ptr addrspace(1) %words) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mask = call <4 x i1> @llvm.get.active.lane.mask(i32 %id, i32 9)
  %steps = call <4 x i32> @llvm.stepvector()
  %from = getelementptr i32, ptr addrspace(1) %words, <4 x i32> %steps
  %data = call <4 x i32> @llvm.masked.gather(<4 x ptr addrspace(1)> align 4 %from, <4 x i1> %mask, <4 x i32> poison)
  %place = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %id
  %back = call <4 x i32> @llvm.vector.reverse(<4 x i32> %steps)
  %to = getelementptr i32, ptr addrspace(1) %place, <4 x i32> %back
  call void @llvm.masked.scatter(<4 x i32> %data, <4 x ptr addrspace(1)> align 4 %to, <4 x i1> %mask)
  ret void
}

; LAUNCH: rearrange 1 words => [1, 0, 3, 2, 2, 3, 7, 6]
define amdgpu_kernel void @rearrange(ptr addrspace(1) %out, ptr addrspace(1) %words) {
  %data = load <8 x i32>, ptr addrspace(1) %words
  %both = call {<4 x i32>, <4 x i32>} @llvm.vector.deinterleave2(<8 x i32> %data)
  %even = extractvalue {<4 x i32>, <4 x i32>} %both, 0
  %odd = extractvalue {<4 x i32>, <4 x i32>} %both, 1
  %swapped = call <8 x i32> @llvm.vector.interleave2(<4 x i32> %odd, <4 x i32> %even)
  %pair = call <2 x i32> @llvm.vector.extract(<8 x i32> %data, i64 2)
  %result = call <8 x i32> @llvm.vector.insert(<8 x i32> %swapped, <2 x i32> %pair, i64 4)
  store <8 x i32> %result, ptr addrspace(1) %out
  ret void
}

; LAUNCH: powers 1 f32:-2 f32:3 i32:-2 => [-8.0, 0.25, -1 / 32, -0.0, -2.0]
; LAUNCH: powers 1 f32:4 f32:0.5 i32:0 => [2.0, 1.0, 1 / 1024, 0.0, 4.0]
; LAUNCH: powers 1 f32:-0.5 f32:-2 i32:3 => [4.0, -0.125, -32.0, -0.5, -0.0]
define amdgpu_kernel void @powers(ptr addrspace(1) %out, float %x, float %y, i32 %n) {
  %pow = call float @llvm.pow(float %x, float %y)
  %powi = call float @llvm.powi(float %x, i32 %n)
  %fixed = call float @llvm.powi(float %x, i32 -5)
  %parts = call {float, float} @llvm.modf(float %x)
  %s0 = insertvalue {float, float, float, {float, float}} poison, float %pow, 0
  %s1 = insertvalue {float, float, float, {float, float}} %s0, float %powi, 1
  %s2 = insertvalue {float, float, float, {float, float}} %s1, float %fixed, 2
  %s3 = insertvalue {float, float, float, {float, float}} %s2, {float, float} %parts, 3
  store {float, float, float, {float, float}} %s3, ptr addrspace(1) %out
  ret void
}

; LAUNCH: fixed_point 1 i32:-384 i32:640 => [-960, -960, 0xffffffff]
; LAUNCH: fixed_point 1 i32:1073741824 i32:768 => [3 << 30, 0x7fffffff, 3 << 30]
define amdgpu_kernel void @fixed_point(ptr addrspace(1) %out, i32 %a, i32 %b) convergent {
  %token = call token @llvm.experimental.convergence.entry()
  %wrapped = call i32 @llvm.smul.fix(i32 %a, i32 %b, i32 8)
  %signed = call i32 @llvm.smul.fix.sat(i32 %a, i32 %b, i32 8)
  %unsigned = call i32 @llvm.umul.fix.sat(i32 %a, i32 %b, i32 8)
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %wrapped) [ "convergencectrl"(token %token) ]
  %v0 = insertelement <3 x i32> poison, i32 %first, i32 0
  %v1 = insertelement <3 x i32> %v0, i32 %signed, i32 1
  %v2 = insertelement <3 x i32> %v1, i32 %unsigned, i32 2
  store <3 x i32> %v2, ptr addrspace(1) %out
  ret void
}

; LAUNCH: half_powers 1 f32:2 => [0x4800_3800]
define amdgpu_kernel void @half_powers(ptr addrspace(1) %out, float %x) {
  %half = fptrunc float %x to half
  %one = insertelement <2 x half> poison, half %half, i32 0
  %both = insertelement <2 x half> %one, half %half, i32 1
  %powers = call <2 x half> @llvm.pow(<2 x half> %both, <2 x half> <half -1.0, half 3.0>)
  store <2 x half> %powers, ptr addrspace(1) %out
  ret void
}
