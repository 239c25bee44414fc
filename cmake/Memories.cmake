# Finds the libraries that define other kinds of device memory, and adds them to a libgstscint.
if(SCINT_HAVE_CUDA)
  pkg_check_modules(GST_CUDA QUIET IMPORTED_TARGET gstreamer-cuda-1.0>=1.22)

  # The structures differ between JetPack versions, so only the board's own header will do.
  find_path(NVBUFSURFACE_INCLUDE_DIR nvbufsurface.h
            PATHS /usr/src/jetson_multimedia_api/include
                  /opt/nvidia/deepstream/deepstream/sources/includes)
  find_library(NVBUFSURFACE_LIBRARY NAMES nvbufsurface libnvbufsurface.so.1.0.0
               PATHS /usr/lib/aarch64-linux-gnu/nvidia /usr/lib/aarch64-linux-gnu/tegra
                     /opt/nvidia/deepstream/deepstream/lib)
endif()

if(GST_CUDA_FOUND)
  message(NOTICE "Scint: memory:CUDAMemory is built in")
elseif(SCINT_HAVE_CUDA)
  message(NOTICE "Scint: memory:CUDAMemory is left out (it needs gstreamer-cuda-1.0, from 1.22)")
endif()
if(SCINT_HAVE_CUDA AND NVBUFSURFACE_INCLUDE_DIR AND NVBUFSURFACE_LIBRARY)
  message(NOTICE "Scint: memory:NVMM is built in, from ${NVBUFSURFACE_INCLUDE_DIR}")
else()
  message(NOTICE "Scint: memory:NVMM is left out (it needs nvcc, nvbufsurface.h and its library)")
endif()

function(scint_add_cuda_memory target)
  if(GST_CUDA_FOUND)
    target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/elements/foreign/cudamemory.c)
    target_compile_definitions(${target} PRIVATE SCINT_HAVE_CUDA_MEMORY)
    target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
    target_link_libraries(${target} PRIVATE PkgConfig::GST_CUDA)
  endif()
endfunction()

# The caller adds cuda/egl.cu, and whatever implements nvbufsurface.h.
function(scint_add_nvmm target include_directory)
  foreach(name nvmm nvmmpool surface)
    target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/elements/foreign/${name}.c)
  endforeach()
  target_compile_definitions(${target} PRIVATE SCINT_HAVE_NVMM)
  target_include_directories(${target} SYSTEM PRIVATE ${include_directory})
endfunction()

function(scint_add_board_nvmm target)
  if(NVBUFSURFACE_INCLUDE_DIR AND NVBUFSURFACE_LIBRARY)
    find_package(CUDAToolkit REQUIRED)
    scint_add_nvmm(${target} ${NVBUFSURFACE_INCLUDE_DIR})
    target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cuda/egl.cu)
    target_link_libraries(${target} PRIVATE ${NVBUFSURFACE_LIBRARY} CUDA::cuda_driver)
  endif()
endfunction()
