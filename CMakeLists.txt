cmake_minimum_required(VERSION 4.4)
project(gst-scint VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "GStreamer elements for morphology, extrema and tomographic projection")

# A cross compiler comes with its board's SDK, and need only know C23.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_LESS 16 AND NOT CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "Scint needs GCC 16, and ${CMAKE_C_COMPILER} is ${CMAKE_C_COMPILER_VERSION}. "
                      "Set CC and CXX to GCC 16's, and delete ${PROJECT_BINARY_DIR}.")
endif()

option(SCINT_CUDA "Build the CUDA back end if nvcc is found" ON)
option(SCINT_TESTS "Build the tests, the kernel emulator and the benchmark" OFF)
option(SCINT_WERROR "Treat warnings as errors" OFF)
set(SCINT_SANITIZE "" CACHE STRING "The argument of -fsanitize, for host code")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${SCINT_WERROR})
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_link_options(LINKER:--enable-new-dtags) # so that LD_LIBRARY_PATH can choose the library
include(GNUInstallDirs)

find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.72)
pkg_check_modules(GST REQUIRED IMPORTED_TARGET
                  gstreamer-1.0>=1.20 gstreamer-app-1.0 gstreamer-base-1.0 gstreamer-fft-1.0 gstreamer-video-1.0)
pkg_check_modules(TIFF REQUIRED IMPORTED_TARGET libtiff-4>=4.1)
pkg_check_modules(HDF5 IMPORTED_TARGET hdf5)

add_library(scint-options INTERFACE)
target_include_directories(scint-options INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(scint-options INTERFACE PkgConfig::GLIB m)
target_compile_definitions(scint-options INTERFACE # JetPack 6's
  GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72 GLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_72)
# Fused multiply-adds are written out where wanted, so that all back ends round alike.
target_compile_options(scint-options INTERFACE
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-ffp-contract=off;-fno-math-errno;-fno-trapping-math>")
target_compile_options(scint-options INTERFACE "$<$<COMPILE_LANGUAGE:C>:-iquote${PROJECT_SOURCE_DIR}/core>")
if(SCINT_SANITIZE)
  target_compile_options(scint-options INTERFACE
    "$<$<COMPILE_LANGUAGE:C,CXX>:-O1;-g1;-fno-omit-frame-pointer>"
    "$<$<COMPILE_LANGUAGE:C>:-fsanitize=${SCINT_SANITIZE};-fno-sanitize-recover=all>")
  target_link_options(scint-options INTERFACE -fsanitize=${SCINT_SANITIZE})
endif()

file(GLOB SCINT_HOST_SOURCES CONFIGURE_DEPENDS core/*.c core/stacks/*.c cpu/*.c elements/*.c)
list(FILTER SCINT_HOST_SOURCES EXCLUDE REGEX "/(plugin|no_cuda|(no_)?hdf5)\\.c$")
file(GLOB_RECURSE SCINT_CUDA_SOURCES CONFIGURE_DEPENDS cuda/*.cu)
list(FILTER SCINT_CUDA_SOURCES EXCLUDE REGEX "/(driver|egl|fft)\\.cu$")

add_library(scint-host OBJECT ${SCINT_HOST_SOURCES})
target_link_libraries(scint-host PUBLIC scint-options PkgConfig::GST PkgConfig::TIFF OpenMP::OpenMP_C)
if(HDF5_FOUND)
  target_sources(scint-host PRIVATE core/stacks/hdf5.c)
  target_link_libraries(scint-host PUBLIC PkgConfig::HDF5)
else()
  message(NOTICE "Scint: HDF5 is left out (it needs libhdf5-dev)")
  target_sources(scint-host PRIVATE core/stacks/no_hdf5.c)
endif()

# libgstscint-1.0, around one implementation of the CUDA back end.
function(scint_add_library target directory)
  add_library(${target} SHARED ${PROJECT_SOURCE_DIR}/elements/foreign/kind.c ${ARGN})
  target_link_libraries(${target} PRIVATE scint-host PUBLIC scint-options PkgConfig::GST)
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,defs)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME gstscint-1.0 SOVERSION 0
                        LIBRARY_OUTPUT_DIRECTORY ${directory})
endfunction()

include(cmake/Cuda.cmake)
include(cmake/Memories.cmake)
if(SCINT_HAVE_CUDA)
  add_library(scint-cuda OBJECT ${SCINT_CUDA_SOURCES} cuda/driver.cu cuda/fft.cu)
  target_link_libraries(scint-cuda PUBLIC scint-options ${CMAKE_DL_LIBS})
  scint_add_library(scint ${PROJECT_BINARY_DIR}/lib)
  target_link_libraries(scint PRIVATE scint-cuda)
  scint_add_cuda_memory(scint)
  scint_add_board_nvmm(scint)
else()
  scint_add_library(scint ${PROJECT_BINARY_DIR}/lib cpu/no_cuda.c)
endif()

add_library(gstscint MODULE elements/plugin.c)
target_link_libraries(gstscint PRIVATE scint)
target_compile_definitions(gstscint PRIVATE SCINT_VERSION="${PROJECT_VERSION}")
set_target_properties(gstscint PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/plugins)

add_subdirectory(pipelines)
include(cmake/Install.cmake)
if(SCINT_TESTS)
  enable_language(CXX)
  enable_testing()
  add_subdirectory(tests)
endif()
