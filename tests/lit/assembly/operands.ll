; Each kind of constraint puts its operand where the text finds it.
; RUN: %python %S/../Inputs/each_chip.py %s
; RUN: %python %S/../Inputs/each_chip.py %s -O0 --chips gfx900,gfx1100
; RUN: %python %S/../Inputs/each_chip.py %s --register-cap=16 --chips gfx90a,gfx1201
; RUN: %python %S/../Inputs/round_trip.py %s gfx900 gfx942 gfx1100 gfx1201
target triple = "amdgcn-amd-amdhsa"

define internal void @put(ptr addrspace(1) %out, i32 %value) noinline {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %value, ptr addrspace(1) %mine
  ret void
}

; A uniform value reaches a VGPR, and one that is in a VGPR reaches an SGPR.
; LAUNCH: banks 8 u32:5 => [(t ^ 5) | 0x7 << 8 for t in items]
define amdgpu_kernel void @banks(ptr addrspace(1) %out, i32 %n) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %x = call i32 asm "v_xor_b32 $0, $1, $2", "=v,v,v"(i32 %t, i32 %n)
  %seven = call i32 asm "v_or_b32 $0, $1, $2", "=v,r,v"(i32 %n, i32 2)
  %shifted = call i32 asm "s_lshl_b32 $0, $1, 8", "=s,s,~{scc}"(i32 %seven)
  %all = or i32 %x, %shifted
  call void @put(ptr addrspace(1) %out, i32 %all)
  ret void
}

; The tied inputs live on, two of them are the same value, and the banks and the orders are mixed.
; LAUNCH: ties 8 u32:5 => [(t ^ 1) + 10 * (t ^ 2) + 100 * 40 + 1000 * t + 5 for t in items]
define amdgpu_kernel void @ties(ptr addrspace(1) %out, i32 %n) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %r = call {i32, i32, i32, i32} asm "v_xor_b32 $0, 1, $0\0Av_xor_b32 $2, 2, $2\0As_lshl_b32 $1, $1, 3\0Av_mov_b32 $3, $7",
       "=v,=s,=v,=v,2,0,1,v,~{scc}"(i32 %t, i32 %t, i32 %n, i32 %t)
  %a = extractvalue {i32, i32, i32, i32} %r, 0
  %s = extractvalue {i32, i32, i32, i32} %r, 1
  %b = extractvalue {i32, i32, i32, i32} %r, 2
  %c = extractvalue {i32, i32, i32, i32} %r, 3
  %b10 = mul i32 %b, 10
  %s100 = mul i32 %s, 100
  %c1000 = mul i32 %c, 1000
  %sum1 = add i32 %a, %b10
  %sum2 = add i32 %s100, %c1000
  %sum3 = add i32 %sum1, %sum2
  %sum = add i32 %sum3, %n
  call void @put(ptr addrspace(1) %out, i32 %sum)
  ret void
}

; LAUNCH: early_clobber 8 => [(t + 3) ^ 64 for t in items]
define amdgpu_kernel void @early_clobber(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %dies = add i32 %t, 3
  %x = call i32 asm "v_mov_b32 $0, 64\0Av_xor_b32 $0, $0, $1", "=&v,v"(i32 %dies)
  call void @put(ptr addrspace(1) %out, i32 %x)
  ret void
}

; The work-item's id arrives in v0, and the arguments' address in one of the SGPRs.
; LAUNCH: clobbers 8 u32:5 => [2 * t + 5 for t in items]
define amdgpu_kernel void @clobbers(ptr addrspace(1) %out, i32 %n) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %private = alloca i32, addrspace(5)
  store volatile i32 %n, ptr addrspace(5) %private
  %x = call i32 asm sideeffect "v_mov_b32 v0, -1\0Av_mov_b32 v1, -1\0As_mov_b64 s[0:1], -1\0As_mov_b64 s[2:3], -1\0As_mov_b64 s[4:5], -1\0Av_mov_b32 $0, $1",
       "=v,v,~{v0},~{v1},~{s[0:3]},~{s4},~{s5},~{vcc},~{m0},~{mode}"(i32 %t)
  %kept = load volatile i32, ptr addrspace(5) %private
  %twice = add i32 %x, %t
  %sum = add i32 %twice, %kept
  call void @put(ptr addrspace(1) %out, i32 %sum)
  ret void
}

; LAUNCH: named 8 u64:0x200000005 => [(t ^ 5 ^ 2) + 2 + 5 for t in items]
define amdgpu_kernel void @named(ptr addrspace(1) %out, i64 %n) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %low = trunc i64 %n to i32
  %r = call {i32, i64, i32} asm "v_xor_b32 v5, s40, v7\0Av_xor_b32 $0, s41, v5\0As_mov_b32 s6, s41\0As_mov_b32 s7, 0\0As_mov_b32 s2, $5",
       "={v5},={s[6:7]},={s2},{v7},{s[40:41]},{m0}"(i32 %t, i64 %n, i32 %low)
  %x = extractvalue {i32, i64, i32} %r, 0
  %wide = extractvalue {i32, i64, i32} %r, 1
  %z = extractvalue {i32, i64, i32} %r, 2
  %y = trunc i64 %wide to i32
  %xy = add i32 %x, %y
  %sum = add i32 %xy, %z
  call void @put(ptr addrspace(1) %out, i32 %sum)
  ret void
}

; A condition in SGPRs is a lane mask.
; LAUNCH: conditions 8 u32:5 => [(10 if t < 3 else 20) + (100 if t == 5 else 0) + 1000 + 7 + 255 for t in items]
define amdgpu_kernel void @conditions(ptr addrspace(1) %out, i32 %n) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %is_low = icmp ult i32 %t, 3
  %x = call i32 asm "v_cndmask_b32 $0, 20, 10, $1", "=v,s"(i1 %is_low)
  %is_n = call i1 asm "v_cmp_eq_u32 $0, $1, $2", "={vcc},s,v"(i32 %n, i32 %t)
  %y = select i1 %is_n, i32 100, i32 0
  %is_five = call i1 asm "s_cmp_eq_u32 $1, 5", "={scc},s"(i32 %n)
  %z = select i1 %is_five, i32 1000, i32 0
  %w = call i32 asm "s_cselect_b32 $0, 7, 9", "=s,{scc}"(i1 %is_five)
  %lanes = call i32 asm sideeffect "", "={exec_lo}"()
  %xy = add i32 %x, %y
  %zw = add i32 %z, %w
  %four = add i32 %xy, %zw
  %sum = add i32 %four, %lanes
  call void @put(ptr addrspace(1) %out, i32 %sum)
  ret void
}

; LAUNCH: types 8 => [(t << 4) + 0x3c00 + (t ^ 1) for t in items]
define amdgpu_kernel void @types(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %wide = zext i32 %t to i64
  %shifted = call <2 x i32> asm "v_lshlrev_b64 $0, 36, $1", "=v,v"(i64 %wide)
  %x = extractelement <2 x i32> %shifted, i32 1
  %one = call half asm "v_cvt_f16_f32 $0, $1", "=v,v"(float 1.0)
  %bits = bitcast half %one to i16
  %y = zext i16 %bits to i32
  %short = trunc i32 %t to i16
  %pair = insertelement <2 x i16> splat (i16 1), i16 %short, i32 1
  %z = call i32 asm "v_lshrrev_b32 $0, 16, $1\0Av_xor_b32 $0, $0, $1\0Av_and_b32 $0, 0xffff, $0", "=&v,v"(<2 x i16> %pair)
  %xy = add i32 %x, %y
  %sum = add i32 %xy, %z
  call void @put(ptr addrspace(1) %out, i32 %sum)
  ret void
}

; LAUNCH: immediates 1 => [-100, 64, -300, 1.0, -70000, 0xfffffff0, 5, -7, 12]
define amdgpu_kernel void @immediates(ptr addrspace(1) %out) {
  %r = call {i32, i32, i32, i32, i32, i32, i32, i32, i32} asm
       "s_mov_b32 $0, $9\0As_mov_b32 $1, $10\0As_mov_b32 $2, $11\0As_mov_b32 $3, $12\0As_mov_b32 $4, $13\0As_mov_b32 $5, $14\0As_mov_b32 $6, (($15 >> 32) + ($16 >> 32))\0As_mov_b32 $7, ${17:n}\0As_mov_b32 $8, $(${18:c}$|0$) ${:comment} costs $$1",
       "=s,=s,=s,=s,=s,=s,=s,=s,=s,i,I,J,A,B,C,^DA,^DB,n,sI"(i32 -100, i32 64, i32 -300, float 1.0, i32 -70000, i64 4294967280, i64 8589934593, i64 12885001888, i32 7, i32 12)
  store {i32, i32, i32, i32, i32, i32, i32, i32, i32} %r, ptr addrspace(1) %out
  ret void
}

; What the convention lets a caller count on survives a callee's clobbers, and so do the callee's own spilled SGPRs.
define internal void @overwrites(ptr addrspace(1) %out) noinline {
  call void asm sideeffect "v_mov_b32 v40, -1\0Av_mov_b32 v41, -1\0As_mov_b64 s[30:31], -1\0As_mov_b64 s[34:35], -1", "~{v40},~{v41},~{s[30:31]},~{s[34:35]}"()
  call void @put(ptr addrspace(1) %out, i32 0)
  call void asm sideeffect "v_mov_b32 v40, -1", "~{v40}"()
  ret void
}

; LAUNCH: preserved 8 => [t + 9 for t in items]
define amdgpu_kernel void @preserved(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %x = call i32 asm sideeffect "v_mov_b32 $0, $1", "={v40},v"(i32 %t)
  %y = call i32 asm sideeffect "s_mov_b32 $0, 9", "={s34}"()
  call void @overwrites(ptr addrspace(1) %out)
  %sum = add i32 %x, %y
  call void @put(ptr addrspace(1) %out, i32 %sum)
  ret void
}
