find_dependency_files(cmocka cmocka.h cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . ..)
target_compile_definitions(test_support PUBLIC TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_compile_options(test_support PUBLIC -ffp-contract=off -Wno-missing-field-initializers)
target_link_libraries(test_support PUBLIC
  cltensor deps::cmocka deps::jansson deps::OpenCL Threads::Threads m)

file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS test_sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
# Check mode must change no result and no refusal.
foreach(name test_floor_divide test_max_pool test_sub test_tensors test_views)
  add_test(NAME ${name}_checked COMMAND ${name})
  set_tests_properties(${name}_checked PROPERTIES ENVIRONMENT CLT_CHECK=1)
endforeach()
# These compile the most kernels, so they start first.
set_tests_properties(test_random_elementwise test_random_pools test_reported PROPERTIES COST 100)

add_library(plant_fault MODULE plant_fault.c)
target_include_directories(plant_fault PRIVATE "${OpenCL_INCLUDE_DIR}")
target_link_libraries(plant_fault PRIVATE ${CMAKE_DL_LIBS})

add_executable(unchanged_program unchanged_program.c)
target_link_libraries(unchanged_program PRIVATE cltensor)

add_subdirectory(../examples examples)
