# A second libgstscint-1.0 whose CUDA back end runs on the host. Tests put it first on the loader's
# path.
set(sources fft.cpp fibres.cpp runtime.cpp)
foreach(kernel IN LISTS SCINT_CUDA_SOURCES
        ITEMS ${PROJECT_SOURCE_DIR}/cuda/egl.cu ${PROJECT_SOURCE_DIR}/tests/standin/standin.cu)
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${kernel})
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "#include \"${kernel}\"\n")
  list(APPEND sources ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
endforeach()

scint_add_library(scint-emulated ${CMAKE_CURRENT_BINARY_DIR} ${sources})
set_target_properties(scint-emulated PROPERTIES CXX_EXTENSIONS OFF CXX_VISIBILITY_PRESET hidden)
scint_add_nvmm(scint-emulated ${PROJECT_SOURCE_DIR}/tests/standin)
target_include_directories(scint-emulated BEFORE PRIVATE .)
# A GPU faults on a misaligned access, so the emulator must too.
target_compile_options(scint-emulated PRIVATE -O2 -fno-strict-aliasing -fsanitize=alignment,bounds
                       -fsanitize-trap=all)
