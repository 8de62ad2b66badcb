lanec_library(regalloc USES lanec_mir)
