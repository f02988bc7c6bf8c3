# A wheel carries its libraries under private names, so that it needs none from the system and
# clashes with none that another package has loaded.
find_program(PATCHELF patchelf REQUIRED)

# The C library and zlib, which Python needs too.
set(libraries_left_to_the_system "^(ld-linux.*|lib(c|m|dl|rt|pthread|z))\\.so")

function(patch_library library)
  execute_process(COMMAND "${PATCHELF}" ${ARGN} "${library}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# A library's licence must travel with it. Debian keeps that under the package's name.
function(bundle_licence library name)
  get_filename_component(file_name "${library}" NAME)
  execute_process(COMMAND dpkg-query --search "*lib/${CMAKE_LIBRARY_ARCHITECTURE}/${file_name}"
                  OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  set(copyright "/usr/share/doc/${package}/copyright")
  if(NOT EXISTS "${copyright}")
    return()
  endif()
  install(FILES "${copyright}" DESTINATION cltensor/lib RENAME "${name}.copyright")
  # Debian only points to the text of this licence, which asks for a copy.
  file(STRINGS "${copyright}" mentions REGEX "common-licenses/Apache-2.0")
  if(mentions)
    install(FILES /usr/share/common-licenses/Apache-2.0 DESTINATION cltensor/lib)
  endif()
endfunction()

# Bundles the libraries that a bundled one needs, such as libzip's bzip2 and OpenSSL.
function(bundle_needs_of copy)
  execute_process(COMMAND "${PATCHELF}" --print-needed "${copy}" OUTPUT_VARIABLE lines
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[^\n]+" sonames "${lines}")
  list(FILTER sonames EXCLUDE REGEX "${libraries_left_to_the_system}")
  foreach(soname IN LISTS sonames)
    string(REGEX REPLACE "^lib|\\.so.*$" "" name "${soname}")
    find_library(${name}_LIBRARY "${soname}" REQUIRED)
    set(needed "${${name}_LIBRARY}")
    bundle_library(needed ${name})
    get_filename_component(private_name "${needed}" NAME)
    patch_library("${copy}" --replace-needed "${soname}" "${private_name}")
  endforeach()
  if(sonames)
    patch_library("${copy}" --set-rpath "$ORIGIN")
  endif()
endfunction()

# Replaces the path in the named variable with that of a renamed copy, which the wheel installs.
function(bundle_library variable name)
  file(REAL_PATH "${${variable}}" original)
  set(private_name "libcltensor_${name}.so")
  set(copy "${PROJECT_BINARY_DIR}/bundled/${private_name}")
  configure_file("${original}" "${copy}" COPYONLY)
  patch_library("${copy}" --set-soname "${private_name}")
  bundle_needs_of("${copy}")
  install(PROGRAMS "${copy}" DESTINATION cltensor/lib)
  bundle_licence("${original}" ${name})
  set(${variable} "${copy}" PARENT_SCOPE)
endfunction()
