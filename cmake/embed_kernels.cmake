# Writes OUTPUT, a C file with the path and the text of every file under ROOT/kernels, and with
# the text of the program that goes into the case of a failed probe.
# A driver has no files to include, so the library puts each one in place of its #include. This
# script makes sure that it will find them all.
cmake_minimum_required(VERSION 3.20)

function(read_as_bytes result path)
  file(READ "${ROOT}/${path}" digits HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
  set(${result} "${bytes}" PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE paths RELATIVE "${ROOT}" "${ROOT}/kernels/*.h" "${ROOT}/kernels/*.cl")
set(texts "")
set(table "")
foreach(path IN LISTS paths)
  file(STRINGS "${ROOT}/${path}" directives REGEX "^ *# *include *[^< ]")
  foreach(directive IN LISTS directives)
    if(NOT directive MATCHES "^#include \"([^\"]+)\"$" OR NOT CMAKE_MATCH_1 IN_LIST paths)
      message(FATAL_ERROR "${path}: cannot resolve ${directive}. Write #include \"kernels/PATH\".")
    endif()
  endforeach()

  read_as_bytes(bytes "${path}")
  string(MAKE_C_IDENTIFIER "${path}" name)
  string(APPEND texts "static const char ${name}[] = {${bytes}0};\n")
  string(APPEND table "    {\"${path}\", ${name}},\n")
endforeach()

read_as_bytes(reproducer tools/reproduce.c)
file(WRITE "${OUTPUT}" "/* Generated from the kernels folder by embed_kernels.cmake. */
#include \"backends/opencl/compile/source.h\"
${texts}const clt_kernel_file clt_kernel_files[] = {
${table}};
const size_t clt_kernel_file_count = sizeof clt_kernel_files / sizeof *clt_kernel_files;
const char clt_reproducer_text[] = {${reproducer}0};
")
