# Finds nvcc and sets SCINT_HAVE_CUDA.
set(SCINT_HAVE_CUDA OFF)
if(SCINT_CUDA)
  find_program(CMAKE_CUDA_COMPILER NAMES $ENV{CUDACXX} nvcc PATHS /usr/local/cuda/bin)
endif()
if(NOT SCINT_CUDA OR NOT CMAKE_CUDA_COMPILER)
  message(STATUS "Scint: CPU back end only (no nvcc, or SCINT_CUDA is off)")
  return()
endif()

execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_banner)
string(REGEX REPLACE ".*release ([0-9]+\\.[0-9]+).*" "\\1" nvcc_version "${nvcc_banner}")
if(nvcc_version VERSION_LESS 12.2)
  message(WARNING "Scint: CPU back end only (nvcc ${nvcc_version} is older than 12.2)")
  return()
endif()

if(NOT CMAKE_CUDA_ARCHITECTURES)
  # Orin, Hopper and Thor, and PTX for every other GPU since Ampere.
  set(CMAKE_CUDA_ARCHITECTURES 80-virtual 87-real 90-real)
  if(nvcc_version VERSION_GREATER_EQUAL 13.0)
    list(APPEND CMAKE_CUDA_ARCHITECTURES 110-real)
  endif()
endif()

# nvcc refuses a GCC that is newer than itself, so .cu files get the newest one that it takes.
function(scint_suits_nvcc result compiler)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} -ccbin ${compiler} -E -x cu /dev/null
                  RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(CMAKE_CUDA_HOST_COMPILER NAMES $ENV{CUDAHOSTCXX} g++ g++-15 g++-14 g++-13 g++-12 g++-11
             VALIDATOR scint_suits_nvcc REQUIRED)

enable_language(CXX CUDA)
set(CMAKE_CUDA_STANDARD 20) # the newest that JetPack's nvcc knows
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
target_compile_options(scint-options INTERFACE
  "$<$<COMPILE_LANGUAGE:CUDA>:-fmad=false;-Xcompiler=-Wall,-Wextra>")
# Thor's cone kernel spills a few registers, which keeps twice the threads resident.
if(NOT CMAKE_CUDA_ARCHITECTURES MATCHES 110)
  target_compile_options(scint-options INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:-Xptxas=-warn-spills>")
endif()
set(SCINT_HAVE_CUDA ON)
message(STATUS "Scint: CUDA ${nvcc_version} for ${CMAKE_CUDA_ARCHITECTURES}")
