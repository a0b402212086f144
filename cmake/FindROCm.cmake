# Finds the ROCm device libs and the HSA headers. ROCr itself is opened at run
# time, so it is not needed to build.
#
# ROCM_PATH (a CMake or environment variable) names the installation, and it is
# an error if that holds no ROCm. Without it, ROCm_DEFAULT_ROOTS are searched.
#
# Sets ROCm_FOUND and these, which are empty when it is false:
#   ROCm_DEVICE_LIBS_DIR      the folder of ocml.bc and ockl.bc
#   ROCm_DEVICE_LIBS_LICENSE  their licence notice, if the installation has one
#   ROCm_HSA_INCLUDE_DIR      the folder of hsa/hsa.h

if(NOT DEFINED ROCm_DEFAULT_ROOTS)
  set(ROCm_DEFAULT_ROOTS ${CMAKE_PREFIX_PATH} $ENV{CONDA_PREFIX} /opt/rocm /usr)
endif()

function(_rocm_find_device_libs root result)
  # A bracket or star in the root must not act as a pattern.
  string(REGEX REPLACE "([][*?])" "[\\1]" pattern_root "${root}")
  set(${result} "" PARENT_SCOPE)
  foreach(layout
      amdgcn/bitcode                              # AMD up to ROCm 6
      lib/llvm/lib/clang/*/lib/amdgcn/bitcode     # AMD, ROCm 6 and 7
      llvm/lib/clang/*/lib/amdgcn/bitcode
      lib/llvm/amdgcn/bitcode
      lib/amdgcn/bitcode                          # conda
      lib/*-linux-gnu/amdgcn/bitcode              # Debian 12
      lib/llvm-*/lib/clang/*/amdgcn/bitcode       # Debian 13
      lib*/clang/*/amdgcn/bitcode
      lib*/clang/*/lib/amdgcn/bitcode)
    file(GLOB folders LIST_DIRECTORIES true "${pattern_root}/${layout}")
    list(SORT folders COMPARE NATURAL ORDER DESCENDING)
    foreach(folder IN LISTS folders)
      if(EXISTS "${folder}/ocml.bc" AND EXISTS "${folder}/ockl.bc")
        set(${result} "${folder}" PARENT_SCOPE)
        return()
      endif()
    endforeach()
  endforeach()
endfunction()

function(_rocm_find_license root result)
  set(${result} "" PARENT_SCOPE)
  foreach(notice rocm-device-libs/copyright rocm-device-libs/LICENSE.TXT
                 ROCm-Device-Libs/LICENSE.TXT)
    if(EXISTS "${root}/share/doc/${notice}")
      set(${result} "${root}/share/doc/${notice}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

set(_rocm_given "${ROCM_PATH}")
if(_rocm_given STREQUAL "")
  set(_rocm_given "$ENV{ROCM_PATH}")
endif()
if(_rocm_given STREQUAL "")
  set(_rocm_roots ${ROCm_DEFAULT_ROOTS})
else()
  set(_rocm_roots "${_rocm_given}")
endif()

set(ROCm_FOUND FALSE)
set(ROCm_DEVICE_LIBS_DIR "")
set(ROCm_DEVICE_LIBS_LICENSE "")
set(ROCm_HSA_INCLUDE_DIR "")
foreach(_rocm_root IN LISTS _rocm_roots)
  get_filename_component(_rocm_root "${_rocm_root}" ABSOLUTE)
  _rocm_find_device_libs("${_rocm_root}" _rocm_libs)
  set(_rocm_missing "")
  if(NOT _rocm_libs)
    list(APPEND _rocm_missing "the device libs (ocml.bc and ockl.bc)")
  endif()
  if(NOT EXISTS "${_rocm_root}/include/hsa/hsa.h")
    list(APPEND _rocm_missing "the HSA headers (include/hsa/hsa.h)")
  endif()
  if(NOT _rocm_missing)
    set(ROCm_FOUND TRUE)
    set(ROCm_DEVICE_LIBS_DIR "${_rocm_libs}")
    set(ROCm_HSA_INCLUDE_DIR "${_rocm_root}/include")
    _rocm_find_license("${_rocm_root}" ROCm_DEVICE_LIBS_LICENSE)
    break()
  endif()
endforeach()

if(ROCm_FOUND)
  message(STATUS "Found ROCm: device libs in ${ROCm_DEVICE_LIBS_DIR}, "
                 "HSA headers in ${ROCm_HSA_INCLUDE_DIR}")
elseif(NOT _rocm_given STREQUAL "")
  list(JOIN _rocm_missing " and " _rocm_missing)
  message(FATAL_ERROR "ROCM_PATH is '${_rocm_given}', which lacks ${_rocm_missing}. "
                      "Correct it, unset it, or pass -DHSACO_ENABLE_ROCM=OFF.")
elseif(ROCm_FIND_REQUIRED)
  message(FATAL_ERROR "ROCm not found; set ROCM_PATH.")
else()
  message(STATUS "ROCm not found: building without device libs and the runner "
                 "(set ROCM_PATH to use one)")
endif()
