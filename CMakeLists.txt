cmake_minimum_required(VERSION 3.21)
project(cltensor VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Tensor ops on OpenCL devices and on the host, with PyTorch's results")

option(CLT_BUILD_TESTS "Build the tests and the examples; needs CMocka" OFF)
option(CLT_BUILD_PYTHON "Lay the Python package out under the build folder, for its tests" OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow)
include(CheckIPOSupported)
include(GNUInstallDirs)

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
if(SKBUILD)
  include(cmake/bundle.cmake)
endif()

# Defines the target deps::NAME from a header and, optionally, a library.
function(find_dependency_files name header)
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  add_library(deps::${name} INTERFACE IMPORTED)
  target_include_directories(deps::${name} INTERFACE "${${name}_INCLUDE_DIR}")
  if(ARGN)
    find_library(${name}_LIBRARY ${ARGN} REQUIRED)
    set(library "${${name}_LIBRARY}")
    if(SKBUILD)
      bundle_library(library ${name})
    endif()
    target_link_libraries(deps::${name} INTERFACE "${library}")
  endif()
endfunction()
find_dependency_files(OpenCL CL/cl.h OpenCL)
find_dependency_files(pthreadpool pthreadpool.h pthreadpool)
find_dependency_files(xxhash xxhash.h)
find_dependency_files(minizip minizip/unzip.h minizip)
find_dependency_files(jansson jansson.h jansson)

# What all of the library's own sources are compiled with. Contraction and fast-math would change
# results; the other two flags change none and let the loops vectorise.
add_library(cltensor_internal INTERFACE)
target_include_directories(cltensor_internal INTERFACE include host .)
target_compile_definitions(cltensor_internal INTERFACE CLT_VERSION="${PROJECT_VERSION}")
target_compile_options(cltensor_internal INTERFACE
  -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math -fno-strict-aliasing -fopenmp-simd)

file(GLOB kernel_files CONFIGURE_DEPENDS kernels/*)
add_custom_command(OUTPUT kernel_texts.c
  COMMAND "${CMAKE_COMMAND}" "-DKERNEL_DIR=${PROJECT_SOURCE_DIR}/kernels" -DOUTPUT=kernel_texts.c
          -P "${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake"
  DEPENDS ${kernel_files} cmake/embed_kernels.cmake VERBATIM)

file(GLOB library_sources CONFIGURE_DEPENDS
  host/core/*.c host/plan/*.c host/cpu/*.c host/opencl/*.c host/ops/*.c host/io/*.c host/compare/*.c
  host/check/*.c)
file(GLOB tuned_sources CONFIGURE_DEPENDS host/cpu/tuned_*.c)
list(REMOVE_ITEM library_sources ${tuned_sources})

add_library(cltensor SHARED ${library_sources} kernel_texts.c)
add_library(cltensor::cltensor ALIAS cltensor)
target_include_directories(cltensor PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(cltensor PRIVATE
  "$<BUILD_INTERFACE:cltensor_internal>" deps::OpenCL deps::pthreadpool deps::xxhash
  deps::jansson deps::minizip ZLIB::ZLIB Threads::Threads m)
target_link_options(cltensor PRIVATE -Wl,-Bsymbolic-functions)
# A small op is mostly calls between files.
check_ipo_supported(RESULT has_lto)
set_target_properties(cltensor PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE ${has_lto})

function(add_instruction_set isa)
  add_library(cltensor_${isa} OBJECT ${tuned_sources})
  target_link_libraries(cltensor_${isa} PRIVATE cltensor_internal)
  target_compile_definitions(cltensor_${isa} PRIVATE CLT_ISA=${isa})
  target_compile_options(cltensor_${isa} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3> -falign-loops=32 ${ARGN})
  target_sources(cltensor PRIVATE $<TARGET_OBJECTS:cltensor_${isa}>)
endfunction()
add_instruction_set(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(avx2_flags -mavx2 -mfma -mf16c)
  add_instruction_set(avx2 ${avx2_flags})
  add_instruction_set(avx512 ${avx2_flags} -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512)
  # Tools that read compile_commands.json need each file once.
  set_target_properties(cltensor_baseline cltensor_avx512 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS host/cli/*.c)
add_executable(cltensor_cli ${cli_sources})
set_target_properties(cltensor_cli PROPERTIES OUTPUT_NAME cltensor)
target_link_libraries(cltensor_cli PRIVATE cltensor deps::jansson m)

if(SKBUILD OR CLT_BUILD_PYTHON)
  include(cmake/python.cmake)
endif()
if(NOT SKBUILD)
  include(cmake/install.cmake)
endif()

if(CLT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
