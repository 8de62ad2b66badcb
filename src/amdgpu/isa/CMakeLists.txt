lanec_library(amdgpu_isa USES lanec_support)
