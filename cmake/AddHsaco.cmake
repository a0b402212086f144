# add_hsaco(TARGET SOURCES file... CHIPS chip...
#           [LINK bitcode...] [OPTIONS flag...] [OUTPUT_DIRECTORY folder])
#
# Compiles each SOURCE.mlir to SOURCE.hsaco, which is a bundle if there are
# several chips. OPTIONS are flags of hsaco-compile. The target's property
# HSACO_OUTPUTS lists the files.
function(add_hsaco target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" OUTPUT_DIRECTORY "SOURCES;CHIPS;LINK;OPTIONS")
  if(NOT arg_SOURCES OR NOT arg_CHIPS OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: add_hsaco(${target} SOURCES file... CHIPS chip... "
                        "[LINK bitcode...] [OPTIONS flag...] [OUTPUT_DIRECTORY folder])")
  endif()
  cmake_path(APPEND CMAKE_CURRENT_BINARY_DIR ${arg_OUTPUT_DIRECTORY} OUTPUT_VARIABLE folder)
  list(JOIN arg_CHIPS "," chips)
  list(TRANSFORM arg_LINK PREPEND "--link=" OUTPUT_VARIABLE link_flags)

  set(outputs "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source STEM LAST_ONLY stem)
    cmake_path(GET source FILENAME name)
    # A failed assertion prints this path. A relative one keeps the output the
    # same in every checkout.
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE relative)
    set(output "${folder}/${stem}.hsaco")
    if(output IN_LIST outputs)
      message(FATAL_ERROR "add_hsaco(${target}): two sources are named ${name}")
    endif()
    add_custom_command(OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
      COMMAND Hsaco::hsaco-compile "${relative}" "--chip=${chips}" ${link_flags} ${arg_OPTIONS}
              -o "${output}" "--depfile=${output}.d"
      DEPENDS "${source}" ${arg_LINK} Hsaco::hsaco-compile
      DEPFILE "${output}.d"
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
      COMMENT "Compiling ${relative} for ${chips}"
      VERBATIM)
    list(APPEND outputs "${output}")
  endforeach()
  add_custom_target(${target} ALL DEPENDS ${outputs})
  set_target_properties(${target} PROPERTIES HSACO_OUTPUTS "${outputs}")
endfunction()
