find_dependency_files(cmocka cmocka.h cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . ..)
target_compile_definitions(test_support PUBLIC
  TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data" BUILT_WITH_OPENCL=$<BOOL:${CLT_OPENCL}>)
target_compile_options(test_support PUBLIC -ffp-contract=off)
target_link_libraries(test_support PUBLIC
  cltensor deps::cmocka deps::jansson $<TARGET_NAME_IF_EXISTS:deps::OpenCL> Threads::Threads m)

file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)
if(NOT CLT_OPENCL)
  list(FILTER test_sources EXCLUDE REGEX "/test_opencl[^/]*$")
endif()
foreach(source IN LISTS test_sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
set_target_properties(test_buffer_pool PROPERTIES ENABLE_EXPORTS ON)
target_compile_definitions(test_queries PRIVATE PROJECT_VERSION="${PROJECT_VERSION}")
target_sources(test_pacing PRIVATE ../host/os/pacing.c)
target_include_directories(test_pacing PRIVATE ../host)
# These compile the most kernels, so they start first.
set_tests_properties(test_random_elementwise test_random_pools test_reported PROPERTIES COST 100)

foreach(name unchanged_program exit_in_flight)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE cltensor)
endforeach()
add_executable(huge_tensors huge_tensors.c)
target_link_libraries(huge_tensors PRIVATE test_support)

# Only other builds link these. Compiling them here keeps them whole, and lets clang-tidy see them.
file(GLOB unlinked_sources CONFIGURE_DEPENDS consumer/*.c fuzz/*.c ../host/backends/no_opencl/*.c)
add_library(unlinked OBJECT ${unlinked_sources})
target_include_directories(unlinked PRIVATE .)
target_link_libraries(unlinked PRIVATE cltensor_internal deps::jansson)

if(NOT CLT_OPENCL)
  return()
endif()

# The library holds only its text. Compiling it here keeps it whole, and lets clang-tidy see it.
add_executable(reproduce ../tools/reproduce.c)
target_link_libraries(reproduce PRIVATE deps::OpenCL)

set_target_properties(test_opencl_cases PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(test_opencl_cases PRIVATE ${CMAKE_DL_LIBS})

# Check mode must change no result and no refusal.
foreach(name test_floor_divide test_max_pool test_scopes test_sub test_tensors test_views)
  add_test(NAME ${name}_checked COMMAND ${name})
  set_tests_properties(${name}_checked PROPERTIES ENVIRONMENT CLT_CHECK=1)
endforeach()
add_test(NAME test_opencl_embedding_checked COMMAND test_opencl_embedding --buffers)
set_tests_properties(test_opencl_embedding_checked PROPERTIES ENVIRONMENT CLT_CHECK=1)

file(GLOB fault_sources CONFIGURE_DEPENDS faults/*.c)
add_executable(test_faults ${fault_sources})
target_link_libraries(test_faults PRIVATE test_support ZLIB::ZLIB ${CMAKE_DL_LIBS})
set_target_properties(test_faults PROPERTIES ENABLE_EXPORTS ON)
add_test(NAME test_faults COMMAND test_faults)
set_tests_properties(test_faults PROPERTIES COST 90)

foreach(name imitate_driver plant_fault spy)
  add_library(${name} MODULE ${name}.c)
  # Python would load OpenCL where RTLD_NEXT does not look.
  target_link_libraries(${name} PRIVATE -Wl,--no-as-needed deps::OpenCL ${CMAKE_DL_LIBS})
endforeach()

add_executable(overhead ../bench/overhead.c)
target_link_libraries(overhead PRIVATE cltensor deps::OpenCL ${CMAKE_DL_LIBS})
set_target_properties(overhead PROPERTIES ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_executable(start ../bench/start.c)
target_link_libraries(start PRIVATE cltensor)
set_target_properties(start PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_subdirectory(../examples examples)
add_subdirectory(../examples/embedding embedding)
add_test(NAME own_kernel_example COMMAND own_kernel)
set_tests_properties(own_kernel_example PROPERTIES
  PASS_REGULAR_EXPRESSION "^bytes copied: 0\n1 3 35 63 9 11\n$")
