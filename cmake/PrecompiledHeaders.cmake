# lanec_precompile_headers(TARGET): reading headers is most of the time that a file takes to compile, so each large
# target reads its usual ones once. This can hide a missing #include, which LANEC_PRECOMPILE_HEADERS=OFF finds.

set(lanec_common_headers <algorithm> <array> <bit> <memory> <numeric> <optional> <span> <string> <vector>
  <llvm/ADT/APFloat.h> <llvm/ADT/BitVector.h> <llvm/ADT/DenseSet.h> <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h>
  <llvm/ADT/Twine.h> <llvm/Support/FormatVariadic.h> <llvm/Support/raw_ostream.h>)

# A pattern for targets' names, and the headers that those add.
set(lanec_more_headers
  "^lanec_(analysis|transform|regalloc|import|driver|amdgpu_codegen|cpu.*)$ <mir/builder.h> <mir/module.h>"
  "^lanec_import$ <llvm/IR/Constants.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <llvm/IR/Operator.h>"
  "^lanec_amdgpu_codegen$ <amdgpu/codegen/passes.h> <amdgpu/codegen/subtarget.h>"
  "^lanec_amdgpu_sim$ <amdgpu/sim/step.h>"
  "_test$ <gmock/gmock.h> <gtest/gtest.h>")

if(LANEC_PRECOMPILE_HEADERS AND CMAKE_CXX_COMPILER_LAUNCHER MATCHES "ccache$")
  # Without these, ccache takes no file that uses a precompiled header.
  list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros)
  add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

function(lanec_precompile_headers target)
  get_target_property(sources ${target} SOURCES)
  list(LENGTH sources count)
  if(NOT LANEC_PRECOMPILE_HEADERS OR count LESS 4) # Fewer files don't repay the cost.
    return()
  endif()
  target_precompile_headers(${target} PRIVATE ${lanec_common_headers})
  foreach(row IN LISTS lanec_more_headers)
    string(REPLACE " " ";" headers "${row}")
    list(POP_FRONT headers pattern)
    if(target MATCHES "${pattern}")
      target_precompile_headers(${target} PRIVATE ${headers})
    endif()
  endforeach()
endfunction()
