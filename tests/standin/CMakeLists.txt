# The emulated library always has NVMM through the stand-in. This one has it on a real GPU.
if(SCINT_HAVE_CUDA)
  scint_add_library(scint-standin ${CMAKE_CURRENT_BINARY_DIR} standin.cu ${PROJECT_SOURCE_DIR}/cuda/egl.cu)
  target_link_libraries(scint-standin PRIVATE scint-cuda)
  # The driver has EGL calls of the same names.
  target_link_options(scint-standin PRIVATE LINKER:-Bsymbolic-functions)
  scint_add_nvmm(scint-standin ${CMAKE_CURRENT_SOURCE_DIR})
  scint_add_cuda_memory(scint-standin)
endif()

add_library(scint-surfaces STATIC surfaces.c)
target_include_directories(scint-surfaces PUBLIC .)
target_link_libraries(scint-surfaces PUBLIC scint-emulated scint-testing)
