# lanec_library(NAME USES target...): the current folder and its subfolders as the library lanec_NAME.
function(lanec_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "USES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(lanec_${name} STATIC ${sources})
  target_include_directories(lanec_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(lanec_${name} PUBLIC ${ARG_USES})
  lanec_precompile_headers(lanec_${name})
endfunction()

# lanec_tool(NAME USES target...): the program NAME from NAME.cpp.
# Start-up time counts on small modules: no dynamic relocations, and no shared library that isn't needed.
function(lanec_tool name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "USES")
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE ${ARG_USES})
  if(NOT LANEC_SANITIZE)
    target_link_options(${name} PRIVATE -no-pie -static-libstdc++ -static-libgcc LINKER:--gc-sections,--as-needed)
  endif()
  install(TARGETS ${name})
endfunction()
