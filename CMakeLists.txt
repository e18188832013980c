cmake_minimum_required(VERSION 3.26)
project(hunch VERSION 0.1.0 LANGUAGES C CXX)

# pack_install/1 builds only the Prolog library, against the swipl that runs it and the libraries beside that.
if(DEFINED ENV{SWIPL_PACK_VERSION})
  set(HUNCH_PACK_INSTALL ON CACHE INTERNAL "")
  get_filename_component(swipl_prefix "$ENV{SWIPL_HOME_DIR}/../.." ABSOLUTE)
  list(PREPEND CMAKE_PREFIX_PATH ${swipl_prefix})
endif()

include(CMakeDependentOption)
cmake_dependent_option(HUNCH_TESTS "Build the tests and the examples" ${PROJECT_IS_TOP_LEVEL} "NOT HUNCH_PACK_INSTALL" OFF)
cmake_dependent_option(HUNCH_MPI "Let mpirun spread `hunch train` over processes, if MPI is found" ON
  "NOT HUNCH_PACK_INSTALL" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(Boost 1.88 CONFIG REQUIRED)
find_package(fmt REQUIRED)
find_package(JPEG REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED)
find_package(PNG REQUIRED)
find_package(SWIPL REQUIRED)
find_package(Torch REQUIRED)
find_package(ZLIB REQUIRED)
if(HUNCH_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
endif()

add_compile_options(-Wall -Wextra -Wshadow -fno-semantic-interposition)
# The command and programs without networks start several times faster if they never load LibTorch.
add_link_options(LINKER:--as-needed)

include(tests/sanitizers.cmake)

# The build tree is laid out like an installation. The Prolog library and its shared objects form an SWI-Prolog pack.
set(HUNCH_PACK share/swi-prolog/pack/hunch)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_subdirectory(engine)
add_subdirectory(neural)
add_subdirectory(prolog)

if(HUNCH_TESTS)
  enable_testing()
  add_subdirectory(examples/classifiers)
  add_subdirectory(examples/host)
  add_subdirectory(examples/tutorial)
  add_subdirectory(tests)
endif()
