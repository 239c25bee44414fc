pkg_check_modules(TESTING REQUIRED IMPORTED_TARGET gstreamer-check-1.0 gstreamer-app-1.0 json-glib-1.0)

add_subdirectory(emulator)

file(GLOB oracle_sources CONFIGURE_DEPENDS oracles/*.c)
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(scint-testing STATIC ${oracle_sources} ${support_sources})
target_link_libraries(scint-testing PUBLIC scint PkgConfig::TESTING ${CMAKE_DL_LIBS})
target_compile_definitions(scint-testing PUBLIC _GNU_SOURCE SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_subdirectory(benchmark)

# Adds the test NAME.BACKEND, where the back end is cpu, emulator or cuda.
function(scint_add_test name backend)
  add_test(NAME ${name}.${backend} COMMAND ${ARGN})
  string(REPLACE emulator cuda setting ${backend})
  set(environment SCINT_BACKEND=set:${setting} GST_PLUGIN_PATH=set:${PROJECT_BINARY_DIR}/plugins
      GST_REGISTRY=set:${CMAKE_CURRENT_BINARY_DIR}/registry.bin OMP_WAIT_POLICY=set:passive)
  if(backend STREQUAL emulator)
    list(APPEND environment LD_LIBRARY_PATH=path_list_prepend:${CMAKE_CURRENT_BINARY_DIR}/emulator)
  endif()
  set_tests_properties(${name}.${backend} PROPERTIES ENVIRONMENT_MODIFICATION "${environment}"
                       SKIP_RETURN_CODE 77 LABELS ${backend} TIMEOUT 600)
endfunction()

function(scint_add_suite name)
  add_executable(test-${name} suites/${name}.c)
  target_link_libraries(test-${name} PRIVATE scint-testing)
  foreach(backend IN LISTS ARGN)
    scint_add_test(${name} ${backend} test-${name})
  endforeach()
endfunction()

foreach(name convert encoder extrema locale memory morph project refusals results)
  scint_add_suite(${name} cpu emulator cuda)
endforeach()
scint_add_suite(faults emulator)
scint_add_suite(reference cpu)

file(GLOB descriptions CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/pipelines/*.gst)
foreach(description IN LISTS descriptions)
  get_filename_component(name ${description} NAME_WE)
  foreach(backend cpu cuda)
    scint_add_test(pipeline-${name} ${backend}
                   ${CMAKE_CURRENT_SOURCE_DIR}/pipelines ${PROJECT_BINARY_DIR} ${description})
  endforeach()
endforeach()
