# Adds the OpenCL backend, with the kernels' text, to the library's sources and dependencies.
find_dependency_files(OpenCL CL/cl.h OpenCL)
find_dependency_files(xxhash xxhash.h)
list(APPEND dependencies deps::OpenCL deps::xxhash)
list(APPEND installed_dependencies OpenCL)

file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS kernels/*)
add_custom_command(OUTPUT kernel_texts.c
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -DOUTPUT=kernel_texts.c
          -P "${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake"
  DEPENDS ${kernel_files} tools/reproduce.c cmake/embed_kernels.cmake VERBATIM)

file(GLOB_RECURSE opencl_sources CONFIGURE_DEPENDS host/backends/opencl/*.c)
list(APPEND library_sources ${opencl_sources} kernel_texts.c)
