; Initializers have llc's bytes and relocations, in our object and from our assembly. A module needs no functions.

; DEFINE: %{show} = llvm-objdump --full-contents --reloc --section=values %t.o
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o %t.o && %{show} > %t.llc
; RUN: lanec -mcpu=gfx1100 -filetype=obj %s -o %t.o && %{show} | diff %t.llc -
; RUN: lanec -mcpu=gfx1100 %s -o - | llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj -o %t.o
; RUN: %{show} | diff %t.llc -

target triple = "amdgcn-amd-amdhsa"

@target = external addrspace(1) global [8 x i32]
declare void @function()

@integers = addrspace(1) global { i1, i5, i16, i24, i64, i128 } { i1 1, i5 -3, i16 -2, i24 66051, i64 -9, i128 -5 },
    section "values", align 16
@floats = addrspace(1) global <{ half, bfloat, float, double }> <{ half 1.0, bfloat 2.0, float -0.0, double 0.1 }>,
    section "values", align 16
@vectors = addrspace(1) global { <3 x i16>, <11 x i1>, <4 x float>, [2 x <3 x i8>] } {
    <3 x i16> <i16 1, i16 poison, i16 3>,
    <11 x i1> <i1 1, i1 0, i1 1, i1 1, i1 0, i1 0, i1 0, i1 0, i1 0, i1 1, i1 1>,
    <4 x float> splat (float 3.0),
    [2 x <3 x i8>] [<3 x i8> <i8 1, i8 2, i8 3>, <3 x i8> <i8 4, i8 5, i8 6>] }, section "values", align 16
@holes = addrspace(1) global { [40 x i8], [3 x i8], [40 x i8] } {
    [40 x i8] zeroinitializer, [3 x i8] c"a\22\00", [40 x i8] undef }, section "values", align 16
@nulls = addrspace(1) global { ptr addrspace(3), ptr addrspace(3), ptr addrspace(5), ptr addrspace(1), ptr } {
    ptr addrspace(3) null,
    ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3)),
    ptr addrspace(5) addrspacecast (ptr null to ptr addrspace(5)),
    ptr addrspace(1) addrspacecast (ptr null to ptr addrspace(1)),
    ptr inttoptr (i64 4096 to ptr) }, section "values", align 16
@addresses = addrspace(1) global { i8, ptr, ptr addrspace(1), i64, <2 x ptr>, i8 } {
    i8 7,
    ptr addrspacecast (ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @target, i64 3) to ptr),
    ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @target, i64 -1),
    i64 add (i64 ptrtoint (ptr addrspace(1) @target to i64), i64 5),
    <2 x ptr> <ptr @function, ptr null>,
    i8 9 }, section "values", align 16
