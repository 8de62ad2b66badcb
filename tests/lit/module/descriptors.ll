; Descriptors and metadata are llc's on every chip, apart from the counts of registers.

; DEFINE: %{target} =
; DEFINE: %{show} = llvm-objdump --disassemble-all --section=.rodata %t.o | grep amdhsa_ && llvm-readelf --notes %t.o
; DEFINE: %{filter} = grep -v -E 'next_free|reserve_|accum_offset|inst_pref|gpr_count: |NT_AMDGPU'
; DEFINE: %{compare} = llc %{target} -filetype=obj %s -o %t.o && bash -c '%{show}' | %{filter} > %t.llc && \
; DEFINE:   lanec %{target} -filetype=obj %s -o %t.o && bash -c '%{show}' | %{filter} | diff %t.llc -

; REDEFINE: %{target} = -mcpu=gfx900
; RUN: %{compare}
; REDEFINE: %{target} = -mcpu=gfx90a -mattr=-xnack
; RUN: %{compare}
; REDEFINE: %{target} = -mcpu=gfx942
; RUN: %{compare}
; REDEFINE: %{target} = -mcpu=gfx1030
; RUN: %{compare}
; REDEFINE: %{target} = -mcpu=gfx1100
; RUN: %{compare}
; REDEFINE: %{target} = -mcpu=gfx1100 -mattr=+wavefrontsize64,+cumode
; RUN: %{compare}
; REDEFINE: %{target} = -mcpu=gfx1201
; RUN: %{compare}

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @everything() { ret void }
define amdgpu_kernel void @nothing() #0 { ret void }
define amdgpu_kernel void @only_z(i8 %x) #1 { ret void }
define amdgpu_kernel void @flat_workgroup() !reqd_work_group_size !0 !work_group_size_hint !0 !vec_type_hint !1 {
  ret void
}
define amdgpu_kernel void @modes() "denormal-fp-math"="ieee,preserve-sign" "denormal-fp-math-f32"="preserve-sign"
    "amdgpu-ieee"="false" "amdgpu-dx10-clamp"="false" "uniform-work-group-size"="true"
    "amdgpu-flat-work-group-size"="64,128" {
  ret void
}
define amdgpu_kernel void @other_modes() "denormal-fp-math"="dynamic" "denormal-fp-math-f32"="preserve-sign,ieee" {
  ret void
}

define amdgpu_kernel void @values(i1 %a, <3 x i16> %b, i24 %c, { i8, double } %d, [3 x half] %e, <8 x i32> %f,
                                  ptr addrspace(4) byref({ i32, i32 }) align 64 %g, i128 %h, <2 x ptr> %i) {
  ret void
}
define amdgpu_kernel void @pointers(ptr %a, ptr addrspace(1) noalias readonly %b, ptr addrspace(1) noalias writeonly %c,
                                    ptr addrspace(3) align 16 %d, ptr addrspace(4) %e, ptr addrspace(5) %f) {
  ret void
}
define amdgpu_kernel void @opencl(ptr addrspace(4) %a, ptr addrspace(4) %b, ptr addrspace(1) %c, ptr addrspace(1) %d)
    !kernel_arg_name !2 !kernel_arg_type !3 !kernel_arg_base_type !3 !kernel_arg_access_qual !4
    !kernel_arg_type_qual !5 {
  ret void
}

attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-dispatch-id"
  "amdgpu-no-flat-scratch-init" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z"
  "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z"
  "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" }
attributes #1 = { "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-cluster-id-y" "amdgpu-no-workitem-id-y"
  "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-default-queue"
  "amdgpu-no-completion-action" }

!opencl.ocl.version = !{!6}
!llvm.printf.fmts = !{!7}
!0 = !{i32 16, i32 4, i32 1}
!1 = !{<4 x i16> poison, i32 0}
!2 = !{!"picture", !"how", !"stream", !"data"}
!3 = !{!"image2d_t", !"sampler_t", !"int", !"float*"}
!4 = !{!"read_only", !"none", !"write_only", !"none"}
!5 = !{!"", !"", !"pipe", !"const restrict volatile"}
!6 = !{i32 2, i32 0}
!7 = !{!"1:1:4:%d\5Cn"}
