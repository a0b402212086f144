hsaco_add_tool(hsaco-compile hsaco-compile.cpp Outputs.cpp Serve.cpp
  $<TARGET_OBJECTS:HsacoCompilerCApi> LINK HsacoToolMlirInput)

if(HSACO_STATIC_COMPILER)
  include(CheckPIESupported)
  check_pie_supported()
  set_target_properties(hsaco-compile PROPERTIES
    HSACO_STATIC_LLVM ON POSITION_INDEPENDENT_CODE OFF)
  hsaco_tune_static_compiler(hsaco-compile)
  target_link_options(hsaco-compile PRIVATE ${HSACO_STATIC_CXX_FLAGS})
  if(NOT HSACO_SANITIZE)
    find_library(HSACO_JEMALLOC libjemalloc.a)
    find_file(HSACO_JEMALLOC_LICENSE NAMES copyright COPYING NO_DEFAULT_PATH
              PATHS /usr/share/doc/libjemalloc-dev /usr/share/licenses/jemalloc)
  endif()
  if(HSACO_JEMALLOC AND HSACO_JEMALLOC_LICENSE)
    file(READ "${HSACO_JEMALLOC_LICENSE}" jemalloc_license)
    configure_file(Jemalloc.cpp.in Jemalloc.cpp @ONLY)
    target_sources(hsaco-compile PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/Jemalloc.cpp")
    target_compile_definitions(hsaco-compile PRIVATE HSACO_HAVE_JEMALLOC)
    target_link_libraries(hsaco-compile PRIVATE "${HSACO_JEMALLOC}")
  endif()
  include(Layout/Layout.cmake)
endif()
