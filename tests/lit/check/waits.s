; RUN: %python %S/Inputs/cases.py %s

; A count proves complete only what has that many operations behind it, on the path with fewest.
; CASE: gfx900 gfx942 gfx1030 gfx1100
  global_load_dword v0, v[2:3], off
  global_load_dword v1, v[2:3], off
  s_cbranch_scc1 .Ljoin
  global_load_dword v4, v[2:3], off
.Ljoin:
  s_waitcnt vmcnt(2)
  s_waitcnt vmcnt(1) ; needed: reads v0 before
  v_mov_b32 v5, v0
  s_waitcnt vmcnt(0) ; needed: overwrites v1 before
  v_mov_b32 v1, 0

; Around a loop.
; CASE: gfx900 gfx1100
.Lloop:
  s_waitcnt lgkmcnt(0) ; needed: that needs lgkmcnt(0)
  v_add_f32 v1, v0, v1
  ds_read_b32 v0, v2
  s_cbranch_scc1 .Lloop

; Stores count with the loads on gfx9 alone.
; CASE: gfx900
  global_load_dword v0, v[2:3], off
  s_nop 0
  global_store_dword v[2:3], v1, off ; needed: reads v0
  s_waitcnt vmcnt(1)
  v_mov_b32 v1, v0
; CASE: gfx1030
  global_load_dword v0, v[2:3], off
  global_store_dword v[2:3], v1, off
  s_waitcnt vmcnt(1)
  v_mov_b32 v1, v0 ; finding: that needs vmcnt(0)

; Scalar loads complete in any order, but don't spoil the count of LDS.
; CASE: gfx900 gfx1100
  s_load_dword s0, s[2:3], 0
  ds_read_b32 v0, v2
  ds_read_b32 v1, v2
  s_waitcnt lgkmcnt(1)
  v_mov_b32 v3, v0
  s_waitcnt lgkmcnt(0) ; needed: reads s0
  v_mov_b32 v3, s0

; A flat load needs both counters.
; CASE: gfx900 gfx1030
  flat_load_dword v0, v[2:3]
  s_waitcnt vmcnt(0) ; needed: that needs vmcnt(0)
  s_waitcnt lgkmcnt(0) ; needed: that needs lgkmcnt(0)
  v_mov_b32 v1, v0

; A load may overwrite the destination of an earlier one down the same path, but not on gfx12.
; CASE: gfx900 gfx1100
  global_load_dword v0, v[2:3], off
  global_load_dword v0, v[4:5], off
  s_waitcnt vmcnt(0) ; needed: overwrites v0
  ds_read_b32 v0, v1
  ds_read_b32 v0, v2
; CASE: gfx1201
  global_load_b32 v0, v[2:3], off
  s_wait_loadcnt 0 ; needed: overwrites v0
  global_load_b32 v0, v[4:5], off

; CASE: gfx1201
  s_load_b32 s0, s[2:3], 0
  image_sample v0, v1, s[8:15], s[4:7] dmask:1 dim:1D
  global_load_b32 v2, v[4:5], off
  ds_load_b32 v3, v4
  s_wait_loadcnt_dscnt 0 ; needed: that needs loadcnt(0)
  v_add_f32 v2, v2, v3
  s_wait_samplecnt 0 ; needed: that needs samplecnt(0)
  s_wait_kmcnt 0 ; needed: that needs kmcnt(0)
  v_add_f32 v2, s0, v0

; A counter can't pass its largest value.
; CASE: gfx900
  ds_read_b32 v0, v1
.rept 14
  ds_write_b32 v1, v1
.endr
  ds_write_b32 v1, v1 ; needed: that needs lgkmcnt(14)
  v_mov_b32 v2, v0

; The callee waits for its caller's loads, and for its own.
; CASE: gfx900 gfx1100
  global_load_dword v0, v[2:3], off
  s_swappc_b64 s[30:31], s[4:5] ; needed: reads v0
  v_mov_b32 v1, v0
; FUNCTION: gfx900 gfx1100
  s_waitcnt 0 ; needed: the caller's loads may be in flight
  global_load_dword v0, v[2:3], off
  s_waitcnt vmcnt(0) ; needed: the caller gets v0
  s_setpc_b64 s[30:31]
