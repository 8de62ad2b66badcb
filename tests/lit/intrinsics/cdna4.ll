; What gfx950 adds: rounding to bfloat, exchanges between lanes, and wide loads into LDS.
; RUN: %python %S/../Inputs/each_chip.py %s --chips gfx950 --after asm
target triple = "amdgcn-amd-amdhsa"

@lds = internal addrspace(3) global [512 x i32] poison, align 16

; Ties go to the even neighbour.
; LAUNCH: bfloats 1 f32:1.00390625 f32:-1.01171875 => [0xbf823f80]
; CHECK-LABEL: bfloats:
; CHECK: v_cvt_pk_bf16_f32
; CHECK-NOT: {{v_cvt|v_perm}}
define amdgpu_kernel void @bfloats(ptr addrspace(1) %out, float %x, float %y) {
  %one = insertelement <2 x float> poison, float %x, i32 0
  %both = insertelement <2 x float> %one, float %y, i32 1
  %pair = fptrunc <2 x float> %both to <2 x bfloat>
  store <2 x bfloat> %pair, ptr addrspace(1) %out
  ret void
}

; One value is both operands, and is needed afterwards.
; LAUNCH: exchange 64 => [word for i in items for word in (i % 32, i % 32 + 32 + 100 * i)]
; CHECK-LABEL: exchange:
; CHECK: v_permlane32_swap_b32
define amdgpu_kernel void @exchange(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %both = call {i32, i32} @llvm.amdgcn.permlane32.swap(i32 %id, i32 %id, i1 false, i1 false)
  %second = extractvalue {i32, i32} %both, 1
  %hundreds = mul i32 %id, 100
  %sum = add i32 %second, %hundreds
  %result = insertvalue {i32, i32} %both, i32 %sum, 1
  %place = getelementptr {i32, i32}, ptr addrspace(1) %out, i32 %id
  store {i32, i32} %result, ptr addrspace(1) %place
  ret void
}

; The instruction's offset moves both addresses, so a constant in only one of them must stay out of it.
; LAUNCH: into_lds 64 words => [word for i in items for word in (4 * i + 12 + 8, i + 100 + 1)]
; CHECK-LABEL: into_lds:
; CHECK: global_load_lds_dwordx4 {{.*}} offset:32
; CHECK: buffer_load_dword {{.*}} offset:4 lds
define amdgpu_kernel void @into_lds(ptr addrspace(1) %out, ptr addrspace(1) %words) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr inbounds <4 x i32>, ptr addrspace(1) %words, i32 %id
  %from = getelementptr inbounds i32, ptr addrspace(1) %row, i32 12
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) @lds, i32 16, i32 32, i32 0)
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %words, i16 0, i64 4096, i32 u0x27000)
  %bytes = shl i32 %id, 2
  %offset = add nuw i32 %bytes, 400
  %upper = getelementptr i32, ptr addrspace(3) @lds, i32 400
  call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %buffer, ptr addrspace(3) %upper, i32 4, i32 %offset, i32 0, i32 4, i32 0)
  %wide = getelementptr <4 x i32>, ptr addrspace(3) @lds, i32 %id
  %wide_moved = getelementptr i8, ptr addrspace(3) %wide, i32 32
  %first = load i32, ptr addrspace(3) %wide_moved
  %narrow = getelementptr i32, ptr addrspace(3) %upper, i32 %id
  %narrow_moved = getelementptr i8, ptr addrspace(3) %narrow, i32 4
  %second = load i32, ptr addrspace(3) %narrow_moved
  %one = insertelement <2 x i32> poison, i32 %first, i32 0
  %both = insertelement <2 x i32> %one, i32 %second, i32 1
  %place = getelementptr <2 x i32>, ptr addrspace(1) %out, i32 %id
  store <2 x i32> %both, ptr addrspace(1) %place
  ret void
}
