# One libFuzzer target for each fuzz_*.c. ci/fuzz builds and runs them.
list(FILTER cli_sources INCLUDE REGEX "/(op_call|random|random_makers|report|text|values)\\.c$")
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz_*.c)
add_library(fuzz_support STATIC support.c ../support/scratch.c ${cli_sources})
target_include_directories(fuzz_support PRIVATE ..)
target_link_libraries(fuzz_support PUBLIC cltensor cltensor_internal deps::jansson)
set_target_properties(cltensor PROPERTIES C_VISIBILITY_PRESET default) # they call its insides
target_compile_options(cltensor PRIVATE -fsanitize=fuzzer-no-link)
target_compile_options(fuzz_support PUBLIC -fsanitize=fuzzer-no-link)
target_link_options(fuzz_support INTERFACE -fsanitize=fuzzer)

add_custom_target(fuzzers)
foreach(source IN LISTS fuzz_sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE fuzz_support)
  add_dependencies(fuzzers ${name})
endforeach()
