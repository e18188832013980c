# A project of its own, as it needs Clang. Only the parsers are compiled here, and the rest comes from an ordinary build.
cmake_minimum_required(VERSION 3.26)
project(hunch_fuzz LANGUAGES C CXX)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
set(HUNCH_BUILD ${root}/build CACHE PATH "An ordinary build of hunch")
file(GLOB neural ${HUNCH_BUILD}/share/swi-prolog/pack/hunch/lib/*/libhunch_neural.so)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
find_package(fmt REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(SWIPL REQUIRED)
find_package(Torch REQUIRED)

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr,function -fno-sanitize-recover=all)
# LibTorch was built by GCC, whose names for some templates differ from those of recent Clang.
add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fclang-abi-compat=17 ${sanitizers})
add_link_options(${sanitizers} LINKER:--as-needed LINKER:--allow-shlib-undefined)
include_directories(${root} ${root}/engine/include)
link_libraries(fmt::fmt)

function(add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "PARSERS;LIBRARIES")
  list(TRANSFORM given_PARSERS PREPEND ${root}/)
  add_executable(fuzz_${name} ${name}.cpp ${root}/engine/interrupt.cpp ${given_PARSERS})
  target_link_libraries(fuzz_${name} PRIVATE ${given_LIBRARIES})
endfunction()

file(GLOB table RELATIVE ${root} ${root}/engine/table/*.cpp)
add_fuzzer(csv PARSERS ${table})
add_fuzzer(database PARSERS engine/markov/database.cpp)
add_fuzzer(exported PARSERS neural/network/exported_graph.cpp LIBRARIES torch)
add_fuzzer(idx PARSERS neural/data/idx.cpp LIBRARIES torch ZLIB::ZLIB)
add_fuzzer(mln LIBRARIES swipl::libswipl)
add_fuzzer(npy PARSERS neural/data/npy.cpp LIBRARIES ${neural} torch)
add_fuzzer(picture PARSERS neural/data/picture_file.cpp LIBRARIES torch JPEG::JPEG PNG::PNG)
add_fuzzer(safetensors PARSERS neural/storage/safetensors.cpp neural/storage/model_file.cpp LIBRARIES ${neural} torch)
target_compile_definitions(fuzz_mln PRIVATE HUNCH_SWIPL="${SWIPL_EXECUTABLE}" HUNCH_FUZZ="${PROJECT_SOURCE_DIR}"
  HUNCH_LIBRARY="${HUNCH_BUILD}/share/swi-prolog/pack/hunch/prolog")
