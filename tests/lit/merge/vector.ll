; Global, flat and scratch accesses merge up to four words. The cases are written once, for the address space SPACE,
; and the lines that begin with a kind's name are for that kind alone. Every access through %p is listed.
; DEFINE: %{each_chip} = %python %S/../Inputs/each_chip.py %t.ll
; DEFINE: %{listed} = --after select --check-not '{{_(load|store)_.*=argument:0}}'
; RUN: sed 's/SPACE/1/g; s/KIND/global/; s/^; global://' %s > %t.ll && %{each_chip} %{listed} --prefix CHECK,ANYWHERE
; RUN: sed 's/SPACE/0/g; s/KIND/flat/; s/^; flat://' %s > %t.ll && %{each_chip} %{listed} --prefix CHECK,ALIGNED
; RUN: sed 's/SPACE/5/g; s/KIND/scratch/; s/^; scratch://' %s > %t.ll
; RUN: %{each_chip} %{listed} --prefix CHECK,ALIGNED --chips gfx942,gfx1100,gfx1201

; Where scratch is a swizzled buffer, no access may be wider than a word.
; RUN: %{each_chip} --after select --prefix SWIZZLED --chips gfx900,gfx90a,gfx1030
; SWIZZLED-NOT: {{buffer_(load|store)_b(64|96|128)}}
target triple = "amdgcn-amd-amdhsa"

; Runs a case on eight words that hold 0 to 7, and leaves them in the buffer.
define amdgpu_kernel void @run(ptr addrspace(1) noalias %out, i32 %case, i32 %index) {
entry:
; global: %p = getelementptr i8, ptr addrspace(1) %out, i64 0
; flat: %p = addrspacecast ptr addrspace(1) %out to ptr
; scratch: %p = alloca [8 x i32], align 16, addrspace(5)
  store <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>, ptr addrspace(SPACE) %p, align 16
  %entry.at = getelementptr ptr, ptr addrspace(4) @cases, i32 %case
  %function = load ptr, ptr addrspace(4) %entry.at
  %other = getelementptr i32, ptr addrspace(SPACE) %p, i32 %index
  call void %function(ptr addrspace(SPACE) %p, ptr addrspace(SPACE) %other)
  %words = load <8 x i32>, ptr addrspace(SPACE) %p, align 16
  store <8 x i32> %words, ptr addrspace(1) %out, align 16
  ret void
}

@cases = internal addrspace(4) constant [18 x ptr] [
  ptr @two_words, ptr @two_words_backwards, ptr @three_words, ptr @three_words_middle_last,
  ptr @four_words, ptr @five_words, ptr @holes, ptr @store_between_loads,
  ptr @load_between_stores, ptr @store_between_stores, ptr @same_word_twice, ptr @harmless_store_between,
  ptr @barrier_between, ptr @fence_between, ptr @volatile, ptr @different_policy,
  ptr @same_policy, ptr @misaligned
]

; CHECK-LABEL: @two_words(
; CHECK: KIND_load_b64 {{.*}}argument:0
; CHECK: KIND_store_b64 {{.*}}argument:0
; LAUNCH: run 1 i32:0 i32:0 => [0, 1, 2, 3, 1, 0, 6, 7]
define internal void @two_words(ptr addrspace(SPACE) %p, ptr addrspace(SPACE) %other) {
  %a = load i32, ptr addrspace(SPACE) %p
  %b.at = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 4
  %b = load i32, ptr addrspace(SPACE) %b.at
  %at1 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 16
  store i32 %b, ptr addrspace(SPACE) %at1
  %at2 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 20
  store i32 %a, ptr addrspace(SPACE) %at2
  ret void
}

; CHECK-LABEL: @two_words_backwards(
; CHECK: KIND_load_b64 {{.*}}argument:0
; CHECK: KIND_store_b64 {{.*}}argument:0
; LAUNCH: run 1 i32:1 i32:0 => [0, 1, 2, 3, 1, 0, 6, 7]
define internal void @two_words_backwards(ptr addrspace(SPACE) %p, ptr addrspace(SPACE) %other) {
  %b.at = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 4
  %b = load i32, ptr addrspace(SPACE) %b.at
  %a = load i32, ptr addrspace(SPACE) %p
  %at1 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 20
  store i32 %a, ptr addrspace(SPACE) %at1
  %at2 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 16
  store i32 %b, ptr addrspace(SPACE) %at2
  ret void
}

; CHECK-LABEL: @three_words(
; CHECK: KIND_load_b96 {{.*}}argument:0
; CHECK: KIND_store_b96 {{.*}}argument:0
; LAUNCH: run 1 i32:2 i32:0 => [0, 1, 2, 3, 4, 3, 2, 1]
define internal void @three_words(ptr addrspace(SPACE) %p, ptr addrspace(SPACE) %other) {
  %a.at = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 4
  %a = load i32, ptr addrspace(SPACE) %a.at
  %b.at = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 8
  %b = load i32, ptr addrspace(SPACE) %b.at
  %c.at = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 12
  %c = load i32, ptr addrspace(SPACE) %c.at
  %at1 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 20
  store i32 %c, ptr addrspace(SPACE) %at1
  %at2 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 24
  store i32 %b, ptr addrspace(SPACE) %at2
  %at3 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 28
  store i32 %a, ptr addrspace(SPACE) %at3
  ret void
}

; CHECK-LABEL: @three_words_middle_last(
; CHECK: KIND_load_b96 {{.*}}argument:0
; CHECK: KIND_store_b96 {{.*}}argument:0
; LAUNCH: run 1 i32:3 i32:0 => [0, 1, 2, 3, 4, 3, 2, 1]
define internal void @three_words_middle_last(ptr addrspace(SPACE) %p, ptr addrspace(SPACE) %other) {
  %c.at = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 12
  %c = load i32, ptr addrspace(SPACE) %c.at
  %a.at = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 4
  %a = load i32, ptr addrspace(SPACE) %a.at
  %b.at = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 8
  %b = load i32, ptr addrspace(SPACE) %b.at
  %at1 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 28
  store i32 %a, ptr addrspace(SPACE) %at1
  %at2 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 20
  store i32 %c, ptr addrspace(SPACE) %at2
  %at3 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 24
  store i32 %b, ptr addrspace(SPACE) %at3
  ret void
}

; CHECK-LABEL: @four_words(
; CHECK: KIND_load_b128 {{.*}}argument:0
; CHECK: KIND_store_b128 {{.*}}argument:0
; LAUNCH: run 1 i32:4 i32:0 => [0, 1, 2, 3, 3, 2, 1, 0]
define internal void @four_words(ptr addrspace(SPACE) %p, ptr addrspace(SPACE) %other) {
  %d.at = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 12
  %d = load i32, ptr addrspace(SPACE) %d.at
  %b.at = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 4
  %b = load i32, ptr addrspace(SPACE) %b.at
  %a = load i32, ptr addrspace(SPACE) %p
  %c.at = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 8
  %c = load i32, ptr addrspace(SPACE) %c.at
  %at1 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 16
  store i32 %d, ptr addrspace(SPACE) %at1
  %at2 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 28
  store i32 %a, ptr addrspace(SPACE) %at2
  %at3 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 20
  store i32 %c, ptr addrspace(SPACE) %at3
  %at4 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 24
  store i32 %b, ptr addrspace(SPACE) %at4
  ret void
}

; Four words are the most.
; CHECK-LABEL: @five_words(
; CHECK: KIND_store_b128 {{.*}}argument:0
; CHECK: KIND_store_b32 {{.*}}argument:0
; LAUNCH: run 1 i32:5 i32:0 => [10, 11, 12, 13, 14, 5, 6, 7]
define internal void @five_words(ptr addrspace(SPACE) %p, ptr addrspace(SPACE) %other) {
  store i32 10, ptr addrspace(SPACE) %p
  %at2 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 4
  store i32 11, ptr addrspace(SPACE) %at2
  %at3 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 8
  store i32 12, ptr addrspace(SPACE) %at3
  %at4 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 12
  store i32 13, ptr addrspace(SPACE) %at4
  %at5 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 16
  store i32 14, ptr addrspace(SPACE) %at5
  ret void
}

; CHECK-LABEL: @holes(
; CHECK: KIND_load_b32 {{.*}}argument:0
; CHECK: KIND_load_b32 {{.*}}argument:0
; CHECK: KIND_store_b32 {{.*}}argument:0
; CHECK: KIND_store_b32 {{.*}}argument:0
; LAUNCH: run 1 i32:6 i32:0 => [0, 1, 2, 3, 2, 5, 0, 7]
define internal void @holes(ptr addrspace(SPACE) %p, ptr addrspace(SPACE) %other) {
  %a = load i32, ptr addrspace(SPACE) %p
  %b.at = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 8
  %b = load i32, ptr addrspace(SPACE) %b.at
  %at1 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 16
  store i32 %b, ptr addrspace(SPACE) %at1
  %at2 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 24
  store i32 %a, ptr addrspace(SPACE) %at2
  ret void
}

; %other may be the second word, and here it is.
; CHECK-LABEL: @store_between_loads(
; CHECK: KIND_load_b32 {{.*}}argument:0
; CHECK: KIND_load_b32 {{.*}}argument:0
; CHECK: KIND_store_b64 {{.*}}argument:0
; LAUNCH: run 1 i32:7 i32:1 => [0, 99, 2, 3, 0, 99, 6, 7]
define internal void @store_between_loads(ptr addrspace(SPACE) %p, ptr addrspace(SPACE) %other) {
  %a = load i32, ptr addrspace(SPACE) %p
  store i32 99, ptr addrspace(SPACE) %other
  %b.at = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 4
  %b = load i32, ptr addrspace(SPACE) %b.at
  %at2 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 16
  store i32 %a, ptr addrspace(SPACE) %at2
  %at3 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 20
  store i32 %b, ptr addrspace(SPACE) %at3
  ret void
}

; CHECK-LABEL: @load_between_stores(
; CHECK: KIND_store_b32 {{.*}}argument:0
; CHECK: KIND_store_b32 {{.*}}argument:0
; LAUNCH: run 1 i32:8 i32:0 => [99, 99, 2, 3, 4, 5, 6, 7]
define internal void @load_between_stores(ptr addrspace(SPACE) %p, ptr addrspace(SPACE) %other) {
  store i32 99, ptr addrspace(SPACE) %p
  %seen = load i32, ptr addrspace(SPACE) %other
  %at2 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 4
  store i32 %seen, ptr addrspace(SPACE) %at2
  ret void
}

; CHECK-LABEL: @store_between_stores(
; CHECK: KIND_store_b32 {{.*}}argument:0
; CHECK: KIND_store_b32 {{.*}}argument:0
; LAUNCH: run 1 i32:9 i32:0 => [99, 11, 2, 3, 4, 5, 6, 7]
define internal void @store_between_stores(ptr addrspace(SPACE) %p, ptr addrspace(SPACE) %other) {
  store i32 10, ptr addrspace(SPACE) %p
  store i32 99, ptr addrspace(SPACE) %other
  %at3 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 4
  store i32 11, ptr addrspace(SPACE) %at3
  ret void
}

; The later value must win.
; CHECK-LABEL: @same_word_twice(
; CHECK: KIND_store_b32 {{.*}}argument:0
; CHECK: KIND_store_b64 {{.*}}argument:0
; LAUNCH: run 1 i32:10 i32:0 => [12, 11, 2, 3, 4, 5, 6, 7]
define internal void @same_word_twice(ptr addrspace(SPACE) %p, ptr addrspace(SPACE) %other) {
  store i32 10, ptr addrspace(SPACE) %p
  store i32 12, ptr addrspace(SPACE) %p
  %at3 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 4
  store i32 11, ptr addrspace(SPACE) %at3
  ret void
}

; CHECK-LABEL: @harmless_store_between(
; CHECK: KIND_load_b64 {{.*}}argument:0
; CHECK: KIND_store_b32 {{.*}}argument:0
; CHECK: KIND_store_b64 {{.*}}argument:0
; LAUNCH: run 1 i32:11 i32:0 => [0, 1, 99, 3, 0, 1, 6, 7]
define internal void @harmless_store_between(ptr addrspace(SPACE) %p, ptr addrspace(SPACE) %other) {
  %a = load i32, ptr addrspace(SPACE) %p
  %at1 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 8
  store i32 99, ptr addrspace(SPACE) %at1
  %b.at = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 4
  %b = load i32, ptr addrspace(SPACE) %b.at
  %at2 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 16
  store i32 %a, ptr addrspace(SPACE) %at2
  %at3 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 20
  store i32 %b, ptr addrspace(SPACE) %at3
  ret void
}

; CHECK-LABEL: @barrier_between(
; CHECK: KIND_load_b32 {{.*}}argument:0
; CHECK: s_barrier
; CHECK: KIND_load_b32 {{.*}}argument:0
; CHECK: KIND_store_b32 {{.*}}argument:0
; CHECK: s_barrier
; CHECK: KIND_store_b32 {{.*}}argument:0
; LAUNCH: run 1 i32:12 i32:0 => [0, 1, 2, 3, 0, 1, 6, 7]
define internal void @barrier_between(ptr addrspace(SPACE) %p, ptr addrspace(SPACE) %other) {
  %a = load i32, ptr addrspace(SPACE) %p
  call void @llvm.amdgcn.s.barrier()
  %b.at = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 4
  %b = load i32, ptr addrspace(SPACE) %b.at
  %at1 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 16
  store i32 %a, ptr addrspace(SPACE) %at1
  call void @llvm.amdgcn.s.barrier()
  %at2 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 20
  store i32 %b, ptr addrspace(SPACE) %at2
  ret void
}

; CHECK-LABEL: @fence_between(
; CHECK: KIND_load_b32 {{.*}}argument:0
; CHECK: KIND_load_b32 {{.*}}argument:0
; CHECK: KIND_store_b32 {{.*}}argument:0
; CHECK: KIND_store_b32 {{.*}}argument:0
; LAUNCH: run 1 i32:13 i32:0 => [0, 1, 2, 3, 0, 1, 6, 7]
define internal void @fence_between(ptr addrspace(SPACE) %p, ptr addrspace(SPACE) %other) {
  %a = load i32, ptr addrspace(SPACE) %p
  fence acquire
  %b.at = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 4
  %b = load i32, ptr addrspace(SPACE) %b.at
  %at1 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 16
  store i32 %a, ptr addrspace(SPACE) %at1
  fence release
  %at2 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 20
  store i32 %b, ptr addrspace(SPACE) %at2
  ret void
}

; CHECK-LABEL: @volatile(
; CHECK: KIND_load_b32 {{.*}}argument:0
; CHECK: KIND_load_b32 {{.*}}argument:0
; CHECK: KIND_store_b32 {{.*}}argument:0
; CHECK: KIND_store_b32 {{.*}}argument:0
; LAUNCH: run 1 i32:14 i32:0 => [0, 1, 2, 3, 0, 1, 6, 7]
define internal void @volatile(ptr addrspace(SPACE) %p, ptr addrspace(SPACE) %other) {
  %a = load i32, ptr addrspace(SPACE) %p
  %b.at = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 4
  %b = load volatile i32, ptr addrspace(SPACE) %b.at
  %at1 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 16
  store volatile i32 %a, ptr addrspace(SPACE) %at1
  %at2 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 20
  store i32 %b, ptr addrspace(SPACE) %at2
  ret void
}

; CHECK-LABEL: @different_policy(
; CHECK: KIND_load_b32 {{.*}}argument:0
; CHECK: KIND_load_b32 {{.*}}argument:0
; CHECK: KIND_store_b32 {{.*}}argument:0
; CHECK: KIND_store_b32 {{.*}}argument:0
; LAUNCH: run 1 i32:15 i32:0 => [0, 1, 2, 3, 0, 1, 6, 7]
define internal void @different_policy(ptr addrspace(SPACE) %p, ptr addrspace(SPACE) %other) {
  %a = load i32, ptr addrspace(SPACE) %p, align 4, !nontemporal !{i32 1}
  %b.at = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 4
  %b = load i32, ptr addrspace(SPACE) %b.at
  %at1 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 16
  store i32 %a, ptr addrspace(SPACE) %at1
  %at2 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 20
  store i32 %b, ptr addrspace(SPACE) %at2, align 4, !nontemporal !{i32 1}
  ret void
}

; CHECK-LABEL: @same_policy(
; CHECK: KIND_load_b64 {{.*}}non_temporal{{.*}}argument:0
; CHECK: KIND_store_b64 {{.*}}non_temporal{{.*}}argument:0
; LAUNCH: run 1 i32:16 i32:0 => [0, 1, 2, 3, 0, 1, 6, 7]
define internal void @same_policy(ptr addrspace(SPACE) %p, ptr addrspace(SPACE) %other) {
  %a = load i32, ptr addrspace(SPACE) %p, align 4, !nontemporal !{i32 1}
  %b.at = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 4
  %b = load i32, ptr addrspace(SPACE) %b.at, align 4, !nontemporal !{i32 1}
  %at1 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 16
  store i32 %a, ptr addrspace(SPACE) %at1, align 4, !nontemporal !{i32 1}
  %at2 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 20
  store i32 %b, ptr addrspace(SPACE) %at2, align 4, !nontemporal !{i32 1}
  ret void
}

; Only global accesses merge at any alignment.
; CHECK-LABEL: @misaligned(
; ANYWHERE: KIND_load_b64 {{.*}}argument:0
; ANYWHERE: KIND_store_b64 {{.*}}argument:0
; ALIGNED-COUNT-2: KIND_load_b32 {{.*}}argument:0
; ALIGNED-COUNT-2: KIND_store_b32 {{.*}}argument:0
; LAUNCH: run 1 i32:17 i32:0 => [0, 1, 2, 3, 4, 1, 2, 7]
define internal void @misaligned(ptr addrspace(SPACE) %p, ptr addrspace(SPACE) %other) {
  %a.at = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 2
  %a = load i32, ptr addrspace(SPACE) %a.at, align 2
  %b.at = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 6
  %b = load i32, ptr addrspace(SPACE) %b.at, align 2
  %at1 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 18
  store i32 %a, ptr addrspace(SPACE) %at1, align 2
  %at2 = getelementptr inbounds i8, ptr addrspace(SPACE) %p, i32 22
  store i32 %b, ptr addrspace(SPACE) %at2, align 2
  ret void
}
