set(pack ${PROJECT_BINARY_DIR}/${HUNCH_PACK})
execute_process(COMMAND ${SWIPL_EXECUTABLE} --arch
  OUTPUT_VARIABLE arch OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(pack_lib ${HUNCH_PACK}/lib/${arch})
# An installation can be moved, and needs no environment variable to find the libraries that it was built with.
set(dependency_folders $<TARGET_FILE_DIR:swipl::libswipl> $<TARGET_FILE_DIR:torch> $<TARGET_FILE_DIR:fmt::fmt>)
set(CMAKE_INSTALL_RPATH $ORIGIN $ORIGIN/../${pack_lib} ${dependency_folders})

file(GLOB core_sources CONFIGURE_DEPENDS foreign/*.cpp foreign/core/*.cpp)
add_library(hunch_core SHARED ${core_sources})
target_link_libraries(hunch_core PUBLIC $<BUILD_LOCAL_INTERFACE:hunch_engine> swipl::libswipl)

file(GLOB neural_sources CONFIGURE_DEPENDS foreign/neural/*.cpp)
add_library(hunch_neural SHARED ${neural_sources})
target_link_libraries(hunch_neural PUBLIC hunch_core torch PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,hunch_networks> PNG::PNG)

set_target_properties(hunch_core hunch_neural PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${pack_lib})
# Prolog unloads foreign libraries when it halts, which MKL and OpenMP do not survive.
target_link_options(hunch_core PRIVATE LINKER:-z,nodelete)
target_link_options(hunch_neural PRIVATE LINKER:-z,nodelete)

if(HUNCH_MPI AND MPI_FOUND)
  add_library(hunch_mpi MODULE foreign/mpi/team.cpp)
  target_link_libraries(hunch_mpi PRIVATE hunch_core MPI::MPI_CXX)
  target_link_options(hunch_mpi PRIVATE LINKER:-z,nodelete)
  set_target_properties(hunch_mpi PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${pack_lib} INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS hunch_mpi DESTINATION ${pack_lib})
endif()

file(GLOB_RECURSE library RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.pl)
list(REMOVE_ITEM library compile_library.pl)
foreach(file IN LISTS library)
  configure_file(${file} ${pack}/prolog/${file} COPYONLY)
endforeach()
configure_file(../pack.pl ${pack}/pack.pl COPYONLY)

# Compiling the library at every start would take longer than most queries.
list(TRANSFORM library PREPEND ${pack}/prolog/ OUTPUT_VARIABLE copies)
add_custom_command(OUTPUT ${pack}/prolog/hunch.qlf
  COMMAND ${swipl} -f none --no-packs --on-error=status --on-warning=status -g compile_library -t halt
    -l ${CMAKE_CURRENT_SOURCE_DIR}/compile_library.pl -- ${pack}/prolog
  DEPENDS ${copies} compile_library.pl hunch_core hunch_neural)
add_custom_target(hunch_library ALL DEPENDS ${pack}/prolog/hunch.qlf)

# The clone that pack_install/1 has made is the pack. Its install prefix is Prolog's own, where nothing belongs.
if(HUNCH_PACK_INSTALL)
  install(TARGETS hunch_core hunch_neural DESTINATION ${PROJECT_SOURCE_DIR}/lib/${arch})
  install(DIRECTORY ${pack}/prolog DESTINATION ${PROJECT_SOURCE_DIR} FILES_MATCHING PATTERN *.qlf)
  return()
endif()

add_library(hunch_embedding OBJECT host/embedding.cpp)
target_link_libraries(hunch_embedding PUBLIC hunch_core PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(hunch_embedding PRIVATE BOOST_DLL_USE_STD_FS HUNCH_SWIPL_EXECUTABLE="${SWIPL_EXECUTABLE}")

find_package(CLI11 REQUIRED)
add_executable(hunch_command host/command.cpp)
target_link_libraries(hunch_command PRIVATE hunch_embedding CLI11::CLI11)
target_compile_definitions(hunch_command PRIVATE HUNCH_VERSION="${PROJECT_VERSION}")
set_target_properties(hunch_command PROPERTIES OUTPUT_NAME hunch)

add_library(hunch SHARED host/callbacks.cpp host/engine.cpp host/instance.cpp host/probability.cpp host/query.cpp
  host/runtime.cpp host/tensors.cpp host/term.cpp host/term_bridge.cpp host/watch.cpp)
add_library(hunch::hunch ALIAS hunch)
target_link_libraries(hunch PUBLIC torch fmt::fmt PRIVATE hunch_embedding hunch_neural)
target_include_directories(hunch PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/host/include;${PROJECT_SOURCE_DIR}/engine/include>"
  $<INSTALL_INTERFACE:include>)
target_compile_features(hunch PUBLIC cxx_std_20)
# One unit, as each file would spend most of its time in LibTorch's headers.
set_target_properties(hunch PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_custom_target(hunch_product DEPENDS hunch hunch_command hunch_library $<TARGET_NAME_IF_EXISTS:hunch_mpi>)

install(TARGETS hunch_core hunch_neural EXPORT hunch_targets DESTINATION ${pack_lib})
install(TARGETS hunch_command DESTINATION bin)
install(TARGETS hunch EXPORT hunch_targets DESTINATION lib)
install(DIRECTORY ${pack}/prolog DESTINATION ${HUNCH_PACK})
install(FILES ../pack.pl DESTINATION ${HUNCH_PACK})
install(DIRECTORY host/include/ ../engine/include/ DESTINATION include)
install(EXPORT hunch_targets NAMESPACE hunch:: FILE hunch-targets.cmake DESTINATION lib/cmake/hunch)
configure_file(host/hunch-config.cmake.in hunch-config.cmake @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/hunch-config.cmake DESTINATION lib/cmake/hunch)
