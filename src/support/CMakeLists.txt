lanec_library(support USES LLVMSupport)
