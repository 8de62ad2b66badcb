lanec_library(amdgpu_codegen USES lanec_analysis lanec_transform lanec_regalloc lanec_amdgpu_isa lanec_amdgpu_object
                                  lanec_assembler LLVMAMDGPUAsmParser LLVMTargetParser)
