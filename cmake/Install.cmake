# cmake --install, and the Debian package that cpack makes.
set(headers ${CMAKE_INSTALL_INCLUDEDIR}/gstreamer-1.0/gst/scint)
set(plugins ${CMAKE_INSTALL_LIBDIR}/gstreamer-1.0)
set(programs ${CMAKE_INSTALL_LIBEXECDIR}/gst-scint)
set(data ${CMAKE_INSTALL_DATADIR}/gst-scint)

# Everything finds the rest by relative paths, so that any prefix works.
file(RELATIVE_PATH programs_to_library /${programs}/bin /${CMAKE_INSTALL_LIBDIR})
file(RELATIVE_PATH pkgconfig_to_prefix /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
set_target_properties(gstscint PROPERTIES INSTALL_RPATH $ORIGIN/..)
set_target_properties(scint-selfcheck PROPERTIES INSTALL_RPATH $ORIGIN/${programs_to_library})
set_target_properties(scint PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
configure_file(cmake/gstreamer-scint-1.0.pc.in gstreamer-scint-1.0.pc @ONLY)
configure_file(cmake/scint-run.in scint-run @ONLY)

install(TARGETS scint)
install(TARGETS gstscint DESTINATION ${plugins})
install(TARGETS scint-launch scint-selfcheck DESTINATION ${programs}/bin)
install(FILES elements/scint.h core/records.h DESTINATION ${headers})
install(FILES ${PROJECT_BINARY_DIR}/gstreamer-scint-1.0.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(PROGRAMS ${PROJECT_BINARY_DIR}/scint-run TYPE BIN)
install(DIRECTORY pipelines DESTINATION ${data} USE_SOURCE_PERMISSIONS
        PATTERN runner EXCLUDE PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Scint authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION video)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gstreamer1.0-plugins-base, gstreamer1.0-plugins-good")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gstreamer1.0-tools, gstreamer1.0-plugins-bad, gstreamer1.0-libav")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
    GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)
