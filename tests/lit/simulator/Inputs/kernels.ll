target triple = "amdgcn-amd-amdhsa"

@answer = addrspace(1) global i32 42
@pointer = addrspace(1) global ptr addrspace(1) @answer
@dynamic = external addrspace(3) global [0 x i32], align 4

define amdgpu_kernel void @scale(ptr addrspace(1) %out, ptr addrspace(1) %in, float %factor) !kernel_arg_type !0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr float, ptr addrspace(1) %in, i32 %id
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  %value = load float, ptr addrspace(1) %from
  %scaled = fmul float %value, %factor
  store float %scaled, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @values(ptr addrspace(1) %out, i8 %a, half %b, <2 x i16> %c, i64 %d, double %e,
                                  ptr addrspace(3) %f, ptr addrspace(3) %g, ptr addrspace(1) %h) {
  %arguments = call ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
  %rest = getelementptr i8, ptr addrspace(4) %arguments, i32 8
  %bytes = load <10 x i32>, ptr addrspace(4) %rest
  store <10 x i32> %bytes, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @members({i8, ptr addrspace(1), i16} %all) {
  %out = extractvalue {i8, ptr addrspace(1), i16} %all, 1
  %value = extractvalue {i8, ptr addrspace(1), i16} %all, 2
  store i16 %value, ptr addrspace(1) %out
  ret void
}

; The hidden arguments up to the grid's dimensions, then the sizes in the dispatch packet.
define amdgpu_kernel void @hidden(ptr addrspace(1) %out) {
  %arguments = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %words = load <17 x i32>, ptr addrspace(4) %arguments
  store <17 x i32> %words, ptr addrspace(1) %out
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %sizes = load <8 x i32>, ptr addrspace(4) %packet
  %more = getelementptr i32, ptr addrspace(1) %out, i32 17
  store <8 x i32> %sizes, ptr addrspace(1) %more, align 4
  ret void
}

; Counts the work-items, and sums each of their ids.
define amdgpu_kernel void @ids(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %z = call i32 @llvm.amdgcn.workitem.id.z()
  %group.x = call i32 @llvm.amdgcn.workgroup.id.x()
  %group.y = call i32 @llvm.amdgcn.workgroup.id.y()
  %group.z = call i32 @llvm.amdgcn.workgroup.id.z()
  call void @add(ptr addrspace(1) %out, i32 0, i32 1)
  call void @add(ptr addrspace(1) %out, i32 1, i32 %x)
  call void @add(ptr addrspace(1) %out, i32 2, i32 %y)
  call void @add(ptr addrspace(1) %out, i32 3, i32 %z)
  call void @add(ptr addrspace(1) %out, i32 4, i32 %group.x)
  call void @add(ptr addrspace(1) %out, i32 5, i32 %group.y)
  call void @add(ptr addrspace(1) %out, i32 6, i32 %group.z)
  ret void
}

; The value passes through the stack by a flat pointer.
define internal void @add(ptr addrspace(1) %out, i32 %index, i32 %value) noinline {
  %slot = alloca i32, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %slot to ptr
  store volatile i32 %value, ptr addrspace(5) %slot
  %copy = load volatile i32, ptr %flat
  %sum = getelementptr i32, ptr addrspace(1) %out, i32 %index
  atomicrmw add ptr addrspace(1) %sum, i32 %copy monotonic
  ret void
}

define amdgpu_kernel void @relocated(ptr addrspace(1) inreg %out) {
  %address = load ptr addrspace(1), ptr addrspace(1) @pointer
  %value = load i32, ptr addrspace(1) %address
  store volatile i32 %value, ptr addrspace(3) @dynamic
  %copy = load volatile i32, ptr addrspace(3) @dynamic
  store i32 %copy, ptr addrspace(1) %out
  ret void
}

!0 = !{!"float*", !"float*", !"float"}
