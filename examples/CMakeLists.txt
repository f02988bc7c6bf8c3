# The C examples, built and run with the tests.
add_executable(first_example first.c)
target_link_libraries(first_example PRIVATE cltensor::cltensor)
add_test(NAME first_example COMMAND first_example)
set_tests_properties(first_example PROPERTIES PASS_REGULAR_EXPRESSION "^15 6\n$")
