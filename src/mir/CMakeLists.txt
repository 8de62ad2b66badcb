lanec_library(mir USES lanec_support)
