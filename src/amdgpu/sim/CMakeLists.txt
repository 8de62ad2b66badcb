lanec_library(amdgpu_sim USES lanec_amdgpu_isa lanec_amdgpu_object)
# Square roots become single instructions, so that lane loops vectorize.
target_compile_options(lanec_amdgpu_sim PRIVATE -fno-math-errno)
