; A long vector with a uniform index is indexed in its registers. With a divergent one it takes selects.
; RUN: %python %S/../Inputs/each_chip.py %s --after expand-pseudos
; RUN: %python %S/../Inputs/each_chip.py %s --register-cap=16
; RUN: %python %S/../Inputs/each_chip.py %s --register-cap=28 -O0
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @uniform(
; CHECK-NOT: v_cndmask
; GFX900: s_set_gpr_idx_on
; GFX1100: v_movreld_b32
; GFX1100: v_movrels_b32
; CHECK-NOT: v_cndmask
; CHECK: s_endpgm
; LAUNCH: uniform 70 words i32:5 i32:11 => [x for t in items for x in [t + 11, *(77 if i == 5 else t + i for i in range(16))]]
; LAUNCH: uniform 70 words i32:15 i32:15 => [x for t in items for x in [77, *(77 if i == 15 else t + i for i in range(16))]]
define amdgpu_kernel void @uniform(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %written, i32 %read) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %row = load <16 x i32>, ptr addrspace(1) %p, align 4
  %changed = insertelement <16 x i32> %row, i32 77, i32 %written
  %one = extractelement <16 x i32> %changed, i32 %read
  %mine = getelementptr [17 x i32], ptr addrspace(1) %out, i32 %t
  %rest = getelementptr i32, ptr addrspace(1) %mine, i32 1
  store i32 %one, ptr addrspace(1) %mine
  store <16 x i32> %changed, ptr addrspace(1) %rest, align 4
  ret void
}

; CHECK-LABEL: @divergent(
; CHECK-NOT: {{movrel|gpr_idx}}
; CHECK: v_cndmask
; CHECK-NOT: {{movrel|gpr_idx}}
; CHECK: s_endpgm
; LAUNCH: divergent 10 words => [77 if t == 5 else 2 * t for t in items]
define amdgpu_kernel void @divergent(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %row = load <11 x i32>, ptr addrspace(1) %p, align 4
  %mirrored = sub i32 10, %t
  %changed = insertelement <11 x i32> %row, i32 77, i32 %mirrored
  %one = extractelement <11 x i32> %changed, i32 %t
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %one, ptr addrspace(1) %mine
  ret void
}

; The row stays in place round the loop.
; CHECK-LABEL: @doubles_in_a_loop(
; LAUNCH: doubles_in_a_loop 3 i32:20 => [x for t in items for i in range(6) for x in (len(range(i, 20, 6)) * t, len(range(i, 20, 6)))]
define amdgpu_kernel void @doubles_in_a_loop(ptr addrspace(1) %out, i32 %n) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %wide = zext i32 %t to i64
  %step = or i64 %wide, 4294967296
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %row = phi <6 x i64> [zeroinitializer, %0], [%changed, %loop]
  %index = urem i32 %i, 6
  %old = extractelement <6 x i64> %row, i32 %index
  %new = add i64 %old, %step
  %changed = insertelement <6 x i64> %row, i64 %new, i32 %index
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  %mine = getelementptr [6 x i64], ptr addrspace(1) %out, i32 %t
  store <6 x i64> %changed, ptr addrspace(1) %mine, align 8
  ret void
}

; An index beyond the row gives poison, and harms no other value.
; LAUNCH: beyond 4 words i32:12 => [t + 100 + i for t in items for i in range(16)]
; LAUNCH: beyond 4 words i32:20 => [t + 100 + i for t in items for i in range(16)]
define amdgpu_kernel void @beyond(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %index) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %q = getelementptr i32, ptr addrspace(1) %p, i32 100
  %row = load volatile <12 x i32>, ptr addrspace(1) %p, align 4
  %others = load volatile <16 x i32>, ptr addrspace(1) %q, align 4
  %changed = insertelement <12 x i32> %row, i32 77, i32 %index
  %mine = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %t
  store volatile <12 x i32> %changed, ptr addrspace(1) %mine, align 4
  store volatile <16 x i32> %others, ptr addrspace(1) %mine, align 4
  ret void
}
