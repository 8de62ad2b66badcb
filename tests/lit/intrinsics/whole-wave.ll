; Whole-wave code sees every lane, and leaves alone the values of the lanes that wait.
; RUN: %python %S/../Inputs/each_chip.py %s
; RUN: %python %S/../Inputs/each_chip.py %s --chips gfx906,gfx1100 --register-cap=24
; RUN: %python %S/../Inputs/each_chip.py %s --chips gfx1100 -mattr=+wavefrontsize64 -O0
target triple = "amdgcn-amd-amdhsa"

; An inclusive sum within each row of 16 lanes, where the inactive lanes count 100.
; MODEL: def scan(i): return sum(j if j % 3 else 100 for j in range(i // 16 * 16, i + 1))
define internal i32 @scan(i32 %x) {
  %all = call i32 @llvm.amdgcn.set.inactive(i32 %x, i32 100)
  %by1 = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %all, i32 u0x111, i32 15, i32 15, i1 false)
  %sum2 = add i32 %all, %by1
  %by2 = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %sum2, i32 u0x112, i32 15, i32 15, i1 false)
  %sum4 = add i32 %sum2, %by2
  %by4 = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %sum4, i32 u0x114, i32 15, i32 15, i1 false)
  %sum8 = add i32 %sum4, %by4
  %by8 = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %sum8, i32 u0x118, i32 15, i32 15, i1 false)
  %sum16 = add i32 %sum8, %by8
  %result = call i32 @llvm.amdgcn.strict.wwm(i32 %sum16)
  ret i32 %result
}

; The callee must keep the inactive lanes of the registers that it uses.
; LAUNCH: in_callee 64 words => [scan(i) if i % 3 else 7 * i + 1 for i in items]
define amdgpu_kernel void @in_callee(ptr addrspace(1) %out, ptr addrspace(1) %words) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %seven = mul i32 %id, 7
  %waiting = add i32 %seven, 1
  %rest = urem i32 %id, 3
  %goes = icmp ne i32 %rest, 0
  br i1 %goes, label %some, label %exit
some:
  %sum = call i32 @scan(i32 %id)
  br label %exit
exit:
  %result = phi i32 [ %sum, %some ], [ %waiting, %entry ]
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %place
  ret void
}

; Wide values, a uniform load and a uniform condition as inputs, and a uniform result. Lane 3 is inactive.
; MODEL: def wide(i): return (i << 31) * 5 if i % 3 else 9 * 5
; LAUNCH: mixed 32 words => [((wide(i ^ 1) >> 32) + wide(3) + 2 if i % 3 else 7 * i + 1) for i in items]
define amdgpu_kernel void @mixed(ptr addrspace(1) %out, ptr addrspace(1) %words) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %seven = mul i32 %id, 7
  %waiting = add i32 %seven, 1
  %rest = urem i32 %id, 3
  %goes = icmp ne i32 %rest, 0
  br i1 %goes, label %some, label %exit
some:
  %fifth = getelementptr i32, ptr addrspace(1) %words, i32 5
  %five = load volatile i32, ptr addrspace(1) %fifth
  %factor = zext i32 %five to i64
  %id64 = zext i32 %id to i64
  %own = shl i64 %id64, 31
  %all = call i64 @llvm.amdgcn.set.inactive(i64 %own, i64 9)
  %product = mul i64 %all, %factor
  %swapped = call i64 @llvm.amdgcn.update.dpp(i64 poison, i64 %product, i32 u0xb1, i32 15, i32 15, i1 true)
  %is_five = icmp eq i32 %five, 5
  %more = select i1 %is_five, i64 u0x200000000, i64 0
  %total = add i64 %swapped, %more
  %neighbour = call i64 @llvm.amdgcn.strict.wwm(i64 %total)
  %low = trunc i64 %product to i32
  %third = call i32 @llvm.amdgcn.readlane(i32 %low, i32 3)
  %uniform = call i32 @llvm.amdgcn.wwm(i32 %third)
  %high = lshr i64 %neighbour, 32
  %word = trunc i64 %high to i32
  %sum = add i32 %word, %uniform
  br label %exit
exit:
  %result = phi i32 [ %sum, %some ], [ %waiting, %entry ]
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %place
  ret void
}
