lanec_library(transform USES lanec_analysis)
