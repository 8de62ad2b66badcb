; The attributes and types that Triton's IR has.
; RUN: %python %S/../Inputs/each_chip.py %s --after asm -O3 -fp-contract=fast --relocation-model=pic --chips gfx90a,gfx942,gfx950,gfx1100,gfx1201
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: .amdhsa_kernel types
; CHECK: .amdhsa_float_denorm_mode_32 3
; LAUNCH: types 4 u32:3 => [[1.5 * t, 0.0][t >= 3] for t in items]
define amdgpu_kernel void @types(ptr addrspace(1) inreg %out, i32 inreg %n) #0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %real = uitofp i32 %t to bfloat
  %single = insertelement <1 x bfloat> poison, bfloat %real, i64 0
  %scaled = fmul <1 x bfloat> %single, splat (bfloat 1.5)
  %wide = fpext <1 x bfloat> %scaled to <1 x float>
  %pinned = call <1 x float> asm sideeffect "", "=v,0"(<1 x float> %wide)
  %is_inside = icmp ult i32 %t, %n
  %mask = insertelement <4 x i1> zeroinitializer, i1 %is_inside, i64 2
  %bits = bitcast <4 x i1> %mask to i4
  %is_set = icmp eq i4 %bits, 4
  %masked = select i1 %is_set, <1 x float> %pinned, <1 x float> zeroinitializer
  %mine = getelementptr float, ptr addrspace(1) %out, i32 %t
  store <1 x float> %masked, ptr addrspace(1) %mine
  ret void
}

; LAUNCH: scopes 4 => [4]
define amdgpu_kernel void @scopes(ptr addrspace(1) inreg %out) #1 {
  fence syncscope("workgroup-one-as") release
  atomicrmw add ptr addrspace(1) %out, i32 1 syncscope("one-as") acq_rel
  ret void
}

attributes #0 = { "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="1,256" "amdgpu-waves-per-eu"="0, 0" "denormal-fp-math"="dynamic,dynamic" "denormal-fp-math-f32"="ieee" "uniform-work-group-size"="true" }
attributes #1 = { "amdgpu-flat-work-group-size"="1,256" "amdgpu-waves-per-eu"="1,0" "denormal-fp-math"="dynamic,dynamic" }
