find_package(doctest REQUIRED)

add_library(hunch_test_main OBJECT support/main.cpp)
target_link_libraries(hunch_test_main PUBLIC doctest::doctest)
target_include_directories(hunch_test_main PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(hunch_test_main PUBLIC HUNCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

function(hunch_add_suite folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(test_${folder} ${sources})
  target_link_libraries(test_${folder} PRIVATE hunch_test_main ${ARGN})
  add_test(NAME ${folder} COMMAND test_${folder})
endfunction()

hunch_add_suite(engine hunch_engine)
hunch_add_suite(neural hunch_neural)
hunch_add_suite(host hunch::hunch)
# One unit each, because LibTorch's headers take far longer to compile than the tests.
set_target_properties(test_neural test_host PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(test_neural PRIVATE -O0)
target_compile_options(test_host PRIVATE -O0)
# Under clang, doctest would name its cases by line numbers, which repeat within a unit.
target_compile_definitions(test_host PRIVATE DOCTEST_COUNTER=__COUNTER__)

# The manual's C++ blocks. They are written when configuring, so that a linter finds them without a build.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages} manual/cpp_cases.pl manual/markdown.pl)
execute_process(COMMAND ${SWIPL_EXECUTABLE} -f none --no-packs ${CMAKE_CURRENT_SOURCE_DIR}/manual/cpp_cases.pl
  OUTPUT_VARIABLE cases COMMAND_ERROR_IS_FATAL ANY)
file(CONFIGURE OUTPUT manual/manual_cases.inc CONTENT "@cases@" @ONLY)
target_include_directories(test_host PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/manual)

# Only in a new process do these meet the loading of Prolog's libraries.
add_test(NAME host_cold_stops COMMAND test_host "--test-case=from a cold start*stop*")
add_test(NAME host_cold_threads COMMAND test_host "--test-case=from a cold start*threads*")
set_tests_properties(host host_cold_stops host_cold_threads PROPERTIES TIMEOUT ${test_seconds})

foreach(name host host_calls)
  add_executable(bench_${name} EXCLUDE_FROM_ALL bench/${name}.cpp)
  target_link_libraries(bench_${name} PRIVATE hunch::hunch)
  target_compile_definitions(bench_${name} PRIVATE HUNCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endforeach()

foreach(capability default avx2)
  add_test(NAME kernels_${capability} COMMAND test_neural --test-case=*convolution*)
  set_tests_properties(kernels_${capability} PROPERTIES ENVIRONMENT ATEN_CPU_CAPABILITY=${capability})
endforeach()

# These run in stock swipl.
file(GLOB suites CONFIGURE_DEPENDS prolog/*.plt)
if(TARGET hunch_mpi)
  list(APPEND suites ${CMAKE_CURRENT_SOURCE_DIR}/scale/ranks.plt)
endif()
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  add_test(NAME ${name} COMMAND ${swipl} -f none --no-packs --on-error=status --on-warning=status
    -p library=${PROJECT_BINARY_DIR}/${HUNCH_PACK}/prolog -p hunch_bin=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
    -g run_tests -t halt -l ${suite})
  set_tests_properties(${name} PROPERTIES TIMEOUT ${test_seconds} ENVIRONMENT LANG=C.UTF-8)
endforeach()

add_test(NAME kills COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/kills.sh 3)
set(launching kills)
if(TARGET hunch_mpi)
  add_test(NAME kills_of_a_rank COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/kills.sh 1 2)
  list(APPEND launching kills_of_a_rank ranks)
  cmake_path(GET MPIEXEC_EXECUTABLE PARENT_PATH mpi_programs)
endif()
set_tests_properties(${launching} PROPERTIES TIMEOUT ${test_seconds} ENVIRONMENT_MODIFICATION
  "PATH=path_list_prepend:${mpi_programs};PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

add_test(NAME host_example COMMAND addition_host ${PROJECT_SOURCE_DIR}/examples/addition/addition.pl)
set_tests_properties(host_example PROPERTIES PASS_REGULAR_EXPRESSION "held-out sums: 0\\.[89].*has probability")

add_test(NAME classifiers_example COMMAND classifiers_host ${PROJECT_SOURCE_DIR}/examples/classifiers/hamming.pl)
set_tests_properties(classifiers_example PROPERTIES ENVIRONMENT OMP_NUM_THREADS=1 PASS_REGULAR_EXPRESSION
  "neighbours with confidence: 0\\.[78][0-9]* -> 0\\.9[0-9]*\ntree with confidence: 0\\.[78][0-9]* -> 0\\.9")

add_test(NAME tutorial COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tutorial.sh
  ${PROJECT_SOURCE_DIR} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

add_test(NAME installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh
  ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${CMAKE_COMMAND} ${CMAKE_CXX_COMPILER} ${SWIPL_EXECUTABLE})
