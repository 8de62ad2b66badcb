lanec_library(assembler USES lanec_support LLVMMCParser LLVMMC LLVMObject)
