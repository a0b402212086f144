# What other projects see: the Hsaco:: names, the installed tree and the .deb.

# Offers TARGET as Hsaco::NAME, both to FetchContent and once installed.
function(hsaco_export export_set target name)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL EXECUTABLE)
    add_executable(Hsaco::${name} ALIAS ${target})
  else()
    add_library(Hsaco::${name} ALIAS ${target})
  endif()
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT ${export_set} RUNTIME DESTINATION bin
          LIBRARY DESTINATION lib ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
endfunction()

foreach(tool hsaco-compile hsaco-inspect hsaco-opt)
  hsaco_export(HsacoTools ${tool} ${tool})
endforeach()
hsaco_export(HsacoTools HsacoPlugin Plugin)
hsaco_export(HsacoTools hsaco_compiler CompilerCApi)
install(FILES include/hsaco/hsaco_compiler.h include/hsaco/hsaco_runtime.h
        DESTINATION include/hsaco)
foreach(name Target CodeObject Backend Analysis Transforms Lowering Compiler Conversion
             LLVM MLIR LLD)
  hsaco_export(HsacoCompiler Hsaco${name} ${name})
endforeach()
install(DIRECTORY include/hsaco/Target include/hsaco/CodeObject include/hsaco/Backend
                  include/hsaco/Analysis include/hsaco/Transforms include/hsaco/Conversion
                  include/hsaco/Compiler
        DESTINATION include/hsaco FILES_MATCHING PATTERN "*.h" PATTERN "*.def"
        PATTERN ChipTraits.h EXCLUDE PATTERN WaveLimit.h EXCLUDE)
install(FILES "${PROJECT_BINARY_DIR}/include/hsaco/Transforms/Passes.h.inc"
        DESTINATION include/hsaco/Transforms)

set(doc_folder share/doc/mlir-hsaco)
if(HSACO_HAVE_ROCM)
  hsaco_export(HsacoTools hsaco-emulate hsaco-emulate)
  hsaco_export(HsacoTools mlir-rocm-runner mlir-rocm-runner)
  hsaco_export(HsacoTools hsaco_runtime Runtime)
  # It has ROCr's file name, so it must stay off the library search path.
  install(TARGETS HsacoEmulator LIBRARY DESTINATION lib/hsaco-emulator)
  if(ROCm_DEVICE_LIBS_LICENSE)
    install(FILES "${ROCm_DEVICE_LIBS_LICENSE}" DESTINATION ${doc_folder}
            RENAME LICENSE.rocm-device-libs)
  endif()
endif()
install(FILES README.md LICENSE DESTINATION ${doc_folder})
install(DIRECTORY docs examples DESTINATION ${doc_folder})

include(CMakePackageConfigHelpers)
set(package_folder lib/cmake/Hsaco)
configure_package_config_file(cmake/HsacoConfig.cmake.in package/HsacoConfig.cmake
                              INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(package/HsacoConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/package/HsacoConfig.cmake"
              "${PROJECT_BINARY_DIR}/package/HsacoConfigVersion.cmake" cmake/AddHsaco.cmake
        DESTINATION ${package_folder})
install(EXPORT HsacoTools NAMESPACE Hsaco:: DESTINATION ${package_folder})
install(EXPORT HsacoCompiler NAMESPACE Hsaco:: DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The mlir-hsaco maintainers")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Compiles MLIR GPU programs for AMD GPUs and runs them")
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
      "An MLIR pass and tools that make AMD code objects (HSACO), a runtime that\nlaunches them through HSA, and an emulator for machines without an AMD GPU.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libhsa-runtime64-1)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libmlir-22-dev, liblld-22-dev, mlir-22-tools")
  if(NOT HSACO_HAVE_LLD)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS lld-22)
  endif()
  set(CPACK_STRIP_FILES ON)
  include(CPack)
endif()
