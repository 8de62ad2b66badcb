lanec_library(analysis USES lanec_mir)
