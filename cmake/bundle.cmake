# A wheel carries its libraries under private names, so that it needs none from the system and
# clashes with none that another package has loaded.
find_program(PATCHELF patchelf REQUIRED)

# Replaces the path in the named variable with that of a renamed copy, which the wheel installs.
function(bundle_library variable name)
  file(REAL_PATH "${${variable}}" original)
  set(private_name "libcltensor_${name}.so")
  set(copy "${PROJECT_BINARY_DIR}/bundled/${private_name}")
  configure_file("${original}" "${copy}" COPYONLY)
  execute_process(COMMAND "${PATCHELF}" --set-soname "${private_name}" "${copy}"
                  COMMAND_ERROR_IS_FATAL ANY)
  install(PROGRAMS "${copy}" DESTINATION cltensor/lib)
  set(${variable} "${copy}" PARENT_SCOPE)

  # Its licence must travel with it. Debian keeps that under the package's name.
  execute_process(COMMAND dpkg-query --search "${original}" OUTPUT_VARIABLE owner ERROR_QUIET)
  if(owner MATCHES "^([^:]+):")
    install(FILES "/usr/share/doc/${CMAKE_MATCH_1}/copyright" DESTINATION cltensor/lib
            RENAME "${name}.copyright" OPTIONAL)
  endif()
endfunction()
