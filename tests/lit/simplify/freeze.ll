; A frozen value may be anything, so nothing that was promised of its source holds for it. Each result is a value that
; is right whatever the frozen one is.
; RUN: %python %S/../Inputs/each_chip.py %s
target triple = "amdgcn-amd-amdhsa"

; LAUNCH: count_of_zero 1 i32:0 => [1]
define amdgpu_kernel void @count_of_zero(ptr addrspace(1) %out, i32 %zero) {
  %count = call i32 @llvm.cttz.i32(i32 %zero, i1 true)
  %frozen = freeze i32 %count
  %masked = and i32 %frozen, 63
  store volatile i32 %masked, ptr addrspace(1) %out
  %seen = load volatile i32, ptr addrspace(1) %out
  %fits = icmp ule i32 %seen, 63
  %result = zext i1 %fits to i32
  store volatile i32 %result, ptr addrspace(1) %out
  ret void
}

; LAUNCH: wrapped_difference 1 i32:1 i32:2 => [0]
define amdgpu_kernel void @wrapped_difference(ptr addrspace(1) %out, i32 %wide, i32 %y) {
  %x = and i32 %wide, 255
  %difference = sub nuw i32 %x, %y
  %frozen = freeze i32 %difference
  store volatile i32 %frozen, ptr addrspace(1) %out
  %seen = load volatile i32, ptr addrspace(1) %out
  %upper = lshr i32 %frozen, 8
  %upper.seen = lshr i32 %seen, 8
  %result = xor i32 %upper, %upper.seen
  store volatile i32 %result, ptr addrspace(1) %out
  ret void
}

; LAUNCH: load_outside_its_range 1 words => [0]
define amdgpu_kernel void @load_outside_its_range(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %word.at = getelementptr inbounds i8, ptr addrspace(1) %in, i64 4000
  %word = load i32, ptr addrspace(1) %word.at, align 4, !range !{i32 0, i32 16}
  %frozen = freeze i32 %word
  store volatile i32 %frozen, ptr addrspace(1) %out
  %seen = load volatile i32, ptr addrspace(1) %out
  %upper = lshr i32 %frozen, 8
  %upper.seen = lshr i32 %seen, 8
  %result = xor i32 %upper, %upper.seen
  store volatile i32 %result, ptr addrspace(1) %out
  ret void
}

; The sum wraps to 1. If it counts as being in bounds, then it must be the index too.
; LAUNCH: checked_index 1 words i32:-1 => [1]
define amdgpu_kernel void @checked_index(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %x) {
  %sum = add nuw i32 %x, 2
  %frozen = freeze i32 %sum
  %inside = icmp ult i32 %frozen, 16
  br i1 %inside, label %read, label %done
read:
  %index = zext i32 %frozen to i64
  %p = getelementptr i32, ptr addrspace(1) %in, i64 %index
  %word = load i32, ptr addrspace(1) %p
  %same = icmp eq i32 %word, %frozen
  br label %done
done:
  %right = phi i1 [%same, %read], [true, %0]
  %result = zext i1 %right to i32
  store i32 %result, ptr addrspace(1) %out
  ret void
}
