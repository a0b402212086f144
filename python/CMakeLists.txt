# The package as it is in the tree, over this build: PYTHONPATH=build/python.
set(package "${PROJECT_BINARY_DIR}/python/hsaco")
file(MAKE_DIRECTORY "${package}/_native")
file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/hsaco" hsaco/*.py)
foreach(file IN LISTS files ITEMS py.typed)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/hsaco/${file}" "${package}/${file}" SYMBOLIC)
endforeach()
foreach(folder bin lib)
  file(CREATE_LINK "${PROJECT_BINARY_DIR}/${folder}" "${package}/_native/${folder}" SYMBOLIC)
endforeach()

# What setup.py puts into the wheel.
add_custom_target(wheel-contents)
add_dependencies(wheel-contents hsaco-compile hsaco-emulate hsaco-inspect hsaco-opt
                 mlir-rocm-runner hsaco_compiler hsaco_runtime)
