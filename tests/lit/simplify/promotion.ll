; Small arrays whose address goes nowhere are kept in registers.
; RUN: %python %S/../Inputs/each_chip.py %s --after promote-arrays
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @filled_through_a_pointer(
; CHECK-NOT: {{ load | store }}{{.*}}slot
; CHECK: write_element
; CHECK: read_element
; LAUNCH: filled_through_a_pointer 12 => [t * 100 + t for t in items]
define amdgpu_kernel void @filled_through_a_pointer(ptr addrspace(1) %out) {
  %array = alloca [12 x i32], addrspace(5)
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %end = getelementptr i32, ptr addrspace(5) %array, i32 12
  br label %loop
loop:
  %at = phi ptr addrspace(5) [%array, %0], [%next, %loop]
  %value = phi i32 [%t, %0], [%larger, %loop]
  store i32 %value, ptr addrspace(5) %at
  %larger = add i32 %value, 100
  %next = getelementptr i32, ptr addrspace(5) %at, i32 1
  %again = icmp ne ptr addrspace(5) %next, %end
  br i1 %again, label %loop, label %done
done:
  %from = getelementptr i32, ptr addrspace(5) %array, i32 %t
  %read = load i32, ptr addrspace(5) %from
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %read, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @bytes_on_one_side(
; CHECK: write_element
; LAUNCH: bytes_on_one_side 8 => [x for t in items for x in divmod(0x0807060504030201 | (0xff << 8 * t if t % 2 else 0), 2**32)[::-1]]
define amdgpu_kernel void @bytes_on_one_side(ptr addrspace(1) %out) {
  %array = alloca i64, addrspace(5)
  store i64 u0x0807060504030201, ptr addrspace(5) %array
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %is_odd = trunc i32 %t to i1
  br i1 %is_odd, label %change, label %done
change:
  %at = getelementptr i8, ptr addrspace(5) %array, i32 %t
  store i8 -1, ptr addrspace(5) %at
  br label %done
done:
  %all = load i64, ptr addrspace(5) %array
  %mine = getelementptr i64, ptr addrspace(1) %out, i32 %t
  store i64 %all, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @either_of_two(
; CHECK-NOT: _element
; CHECK: return
define i32 @either_of_two(i1 %which, i32 %index) {
  %a = alloca [4 x i32], addrspace(5)
  %b = alloca [4 x i32], addrspace(5)
  store <4 x i32> zeroinitializer, ptr addrspace(5) %a, align 4
  store <4 x i32> splat (i32 1), ptr addrspace(5) %b, align 4
  %array = select i1 %which, ptr addrspace(5) %a, ptr addrspace(5) %b
  %at = getelementptr i32, ptr addrspace(5) %array, i32 %index
  %read = load i32, ptr addrspace(5) %at
  ret i32 %read
}
