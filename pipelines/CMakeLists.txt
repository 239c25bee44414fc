add_executable(scint-launch launch.c)
target_link_libraries(scint-launch PRIVATE scint-options PkgConfig::GST)
set_target_properties(scint-launch PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
