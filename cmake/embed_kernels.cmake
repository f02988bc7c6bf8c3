# Writes OUTPUT, a C file with the path and the text of every file under ROOT/kernels.
# A driver has no files to include, so the library puts each one in place of its #include. This
# script makes sure that it will find them all.
cmake_minimum_required(VERSION 3.20)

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

  file(READ "${ROOT}/${path}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(MAKE_C_IDENTIFIER "${path}" name)
  string(APPEND texts "static const char ${name}[] = {${bytes}0};\n")
  string(APPEND table "    {\"${path}\", ${name}},\n")
endforeach()

file(WRITE "${OUTPUT}" "/* Generated from the kernels folder by embed_kernels.cmake. */
#include \"backends/opencl/compile/source.h\"
${texts}const clt_kernel_file clt_kernel_files[] = {
${table}};
const size_t clt_kernel_file_count = sizeof clt_kernel_files / sizeof *clt_kernel_files;
")
