; Vectors, aggregates and odd integers become parts of 32 or 64 bits.
; RUN: %python %S/../Inputs/each_chip.py %s --after import
target triple = "amdgcn-amd-amdhsa"

; MODEL: def parts(number, count): return [number >> 32 * index for index in range(count)]

; CHECK-LABEL: @three_floats(
; CHECK: :f32 = fadd
; CHECK: store {{.*}}size=12
; LAUNCH: three_floats 1 bytes:0000803f000000400000404000000000 => [2.0, 4.0, 6.0, 0]
define amdgpu_kernel void @three_floats(ptr addrspace(1) %out, <3 x float> %x) {
  %sum = fadd <3 x float> %x, %x
  store <3 x float> %sum, ptr addrspace(1) %out
  ret void
}

; No store reaches past its value.
; CHECK-LABEL: @three_bytes(
; CHECK: store {{.*}}size=2
; CHECK: store {{.*}}size=1
; LAUNCH: three_bytes 1 i32:-1 => [0xFFFFFF]
define amdgpu_kernel void @three_bytes(ptr addrspace(1) %out, i32 %x) {
  %narrow = trunc i32 %x to i24
  store i24 %narrow, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @padding_is_left_alone(
; LAUNCH: padding_is_left_alone 1 i8:-1 => [0xFF, 0, 5, 0]
define amdgpu_kernel void @padding_is_left_alone(ptr addrspace(1) %out, i8 %x) {
  %pair = insertvalue {i8, i64} {i8 0, i64 5}, i8 %x, 0
  store {i8, i64} %pair, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @bits_in_memory(
; LAUNCH: bits_in_memory 1 i32:5 => [0b11011]
define amdgpu_kernel void @bits_in_memory(ptr addrspace(1) %out, i32 %x) {
  %one = insertelement <5 x i32> poison, i32 %x, i32 0
  %all = shufflevector <5 x i32> %one, <5 x i32> poison, <5 x i32> zeroinitializer
  %bits = icmp ne <5 x i32> %all, <i32 3, i32 4, i32 5, i32 6, i32 7>
  %byte = bitcast <5 x i1> %bits to i5
  %word = zext i5 %byte to i32
  store i32 %word, ptr addrspace(1) %out
  ret void
}

; The bits above a narrow integer hold anything until an operation depends on them.
; CHECK-LABEL: @narrow_arithmetic(
; LAUNCH: narrow_arithmetic 1 i32:0x1234F0 => [0xE0 >> 1, -32 >> 1, 0xE0 // 3, 1]
define amdgpu_kernel void @narrow_arithmetic(ptr addrspace(1) %out, i32 %x) {
  %byte = trunc i32 %x to i8
  %sum = add i8 %byte, %byte
  %a = lshr i8 %sum, 1
  %b = ashr i8 %sum, 1
  %c = udiv i8 %sum, 3
  %d = icmp slt i8 %sum, 0
  %wide.a = zext i8 %a to i32
  %wide.b = sext i8 %b to i32
  %wide.c = zext i8 %c to i32
  %wide.d = zext i1 %d to i32
  store i32 %wide.a, ptr addrspace(1) %out
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 4
  store i32 %wide.b, ptr addrspace(1) %at2
  %at3 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 8
  store i32 %wide.c, ptr addrspace(1) %at3
  %at4 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 12
  store i32 %wide.d, ptr addrspace(1) %at4
  ret void
}

; CHECK-LABEL: @wide_product(
; LAUNCH: wide_product 1 i64:-3 => parts((2**64 - 3) ** 2, 4) + parts((2**64 - 3) ** 2 >> 70, 4)
define amdgpu_kernel void @wide_product(ptr addrspace(1) %out, i64 %x) {
  %wide = zext i64 %x to i128
  %square = mul i128 %wide, %wide
  %shifted = lshr i128 %square, 70
  store i128 %square, ptr addrspace(1) %out, align 4
  %at2 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 16
  store i128 %shifted, ptr addrspace(1) %at2, align 4
  ret void
}

; CHECK-LABEL: @variable_index(
; LAUNCH: variable_index 70 => [99 if t % 7 == t % 5 else 10 + t % 7 for t in items]
define amdgpu_kernel void @variable_index(ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %written = urem i32 %t, 5
  %read = urem i32 %t, 7
  %vector = insertelement <7 x i16> <i16 10, i16 11, i16 12, i16 13, i16 14, i16 15, i16 16>, i16 99, i32 %written
  %element = extractelement <7 x i16> %vector, i32 %read
  %word = zext i16 %element to i32
  %mine = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %word, ptr addrspace(1) %mine
  ret void
}

; CHECK-LABEL: @empty_types(
; CHECK-NOT: size=0
; LAUNCH: empty_types 1 i32:5 => [5]
define amdgpu_kernel void @empty_types(ptr addrspace(1) %out, i32 %x) {
  %nothing = load {}, ptr addrspace(1) %out
  store {} %nothing, ptr addrspace(1) %out
  store [0 x i32] zeroinitializer, ptr addrspace(1) %out
  store i32 %x, ptr addrspace(1) %out
  ret void
}

; The null pointers of LDS and scratch are all ones.
; CHECK-LABEL: @null_casts(
; LAUNCH: null_casts 1 null i32:-1 => [-1, -1, 0, 0]
define amdgpu_kernel void @null_casts(ptr addrspace(1) %out, ptr %null, i32 %ones) {
  %lds = addrspacecast ptr %null to ptr addrspace(3)
  %scratch = addrspacecast ptr %null to ptr addrspace(5)
  %short = inttoptr i32 %ones to ptr addrspace(3)
  %flat = addrspacecast ptr addrspace(3) %short to ptr
  store ptr addrspace(3) %lds, ptr addrspace(1) %out
  %second = getelementptr i8, ptr addrspace(1) %out, i64 4
  store ptr addrspace(5) %scratch, ptr addrspace(1) %second
  %at1 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 8
  store ptr %flat, ptr addrspace(1) %at1
  ret void
}

; CHECK-LABEL: @switch_without_default(
; LAUNCH: switch_without_default 1 i32:2 => [20]
; LAUNCH: switch_without_default 1 i32:7 => [30]
define amdgpu_kernel void @switch_without_default(ptr addrspace(1) %out, i32 %x) {
  %selector = trunc i32 %x to i2
  switch i2 %selector, label %never [i2 0, label %done  i2 1, label %done  i2 2, label %two  i2 3, label %three]
two:
  br label %done
three:
  br label %done
never:
  %unused = phi i32 [40, %0]
  br label %done
done:
  %result = phi i32 [10, %0], [10, %0], [20, %two], [30, %three], [%unused, %never]
  store i32 %result, ptr addrspace(1) %out
  ret void
}
