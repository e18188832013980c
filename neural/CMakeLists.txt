file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "conv_pool_kernels")
add_library(hunch_networks STATIC ${sources})
target_link_libraries(hunch_networks
  PUBLIC hunch_engine torch
  PRIVATE JPEG::JPEG nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX PNG::PNG ZLIB::ZLIB)
target_precompile_headers(hunch_networks PRIVATE <ATen/core/Tensor.h> <ATen/TensorOperators.h> <fmt/ranges.h>)

function(hunch_add_kernels name lanes)
  add_library(hunch_kernels_${name} OBJECT network/conv_pool_kernels.cpp)
  target_include_directories(hunch_kernels_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(hunch_kernels_${name} PRIVATE HUNCH_KERNELS=${name} HUNCH_LANES=${lanes})
  target_compile_options(hunch_kernels_${name} PRIVATE -O2 -ffp-contract=fast ${ARGN})
  target_link_libraries(hunch_networks PRIVATE hunch_kernels_${name})
endfunction()

hunch_add_kernels(portable 4)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  hunch_add_kernels(avx2 8 -march=x86-64-v3)
  hunch_add_kernels(avx512 16 -march=x86-64-v4)
endif()
