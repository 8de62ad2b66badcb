cmake_minimum_required(VERSION 3.25)
project(lanec VERSION 0.1.0 DESCRIPTION "A fast code generator for AMD GPUs" LANGUAGES C CXX)

option(LANEC_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(LANEC_WERROR "Treat compiler warnings as errors" OFF)
option(LANEC_PRECOMPILE_HEADERS "Precompile the headers that most files read" ON)

include(CTest)
include(GNUInstallDirs)
include(cmake/Toolchain.cmake)
include(cmake/PrecompiledHeaders.cmake)
include(cmake/Library.cmake)

add_subdirectory(src)
add_subdirectory(tools)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
