# The C examples, built and run with the tests.
add_executable(first_example first.c)
target_link_libraries(first_example PRIVATE cltensor::cltensor)
add_test(NAME first_example COMMAND first_example)
set_tests_properties(first_example PROPERTIES PASS_REGULAR_EXPRESSION "^15 6\n$")

foreach(name demo files)
  add_executable(centernet_${name} centernet/${name}.c centernet/decode.c)
  target_link_libraries(centernet_${name} PRIVATE cltensor::cltensor m)
  set_target_properties(centernet_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endforeach()
