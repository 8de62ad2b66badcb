; Zig's IR has a version in its triple, names features that are off or unknown, and has variables of odd widths.
; RUN: %python %S/../Inputs/each_chip.py %s --chips gfx1100
target triple = "amdgcn-amd-amdhsa5.0.0-unknown"

@mode = internal addrspace(1) global i2 -2, align 1
@shift = internal addrspace(1) global i5 3, align 1
@0 = private addrspace(1) constant {ptr, i6, [7 x i8]} {ptr @name, i6 33, [7 x i8] undef}
@name = internal constant [4 x i8] c"zig\00"

; LAUNCH: kernel 1 => [(2 << 3) + 33 + ord("z")]
define dso_local amdgpu_kernel void @kernel(ptr addrspace(1) align 4 %out) #0 {
  %mode = load volatile i2, ptr addrspace(1) @mode
  %shift = load volatile i5, ptr addrspace(1) @shift
  %record = load {ptr, i6}, ptr addrspace(1) @0
  %name = extractvalue {ptr, i6} %record, 0
  %tag = extractvalue {ptr, i6} %record, 1
  %letter = load i8, ptr %name
  %a = zext i2 %mode to i32
  %b = zext i5 %shift to i32
  %c = zext i6 %tag to i32
  %d = zext i8 %letter to i32
  %shifted = shl i32 %a, %b
  %cd = add i32 %c, %d
  %sum = add i32 %shifted, %cd
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

attributes #0 = { noredzone nounwind "frame-pointer"="all" "target-cpu"="gfx1100" "target-features"="+dpp,+wavefrontsize32,-wavefrontsize16,-wavefrontsize64,-xnack,-sramecc,-tgsplit,-cumode,-force-store-sc0-sc1" }
