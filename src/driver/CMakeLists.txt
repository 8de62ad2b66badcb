lanec_library(driver USES lanec_import lanec_amdgpu_codegen lanec_assembler lanec_cpu)
target_compile_definitions(lanec_driver PRIVATE LANEC_VERSION="${PROJECT_VERSION}")
