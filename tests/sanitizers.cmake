# Sets `swipl` to the command that runs stock Prolog with this build's libraries. docs/testing.md has the commands.
set(HUNCH_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
set(swipl ${SWIPL_EXECUTABLE})
set(test_seconds 120)
if(NOT HUNCH_SANITIZE)
  return()
endif()

set(test_seconds 1500)
add_compile_options(-fsanitize=${HUNCH_SANITIZE} -fno-sanitize-recover=all -g1 -D_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=${HUNCH_SANITIZE})

# A sanitizer's runtime must be the first library of a process, and finds C++'s own only if that is there from the start.
string(SUBSTRING ${HUNCH_SANITIZE} 0 1 initial)
foreach(library lib${initial}san.so libstdc++.so)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${library}
    OUTPUT_VARIABLE file OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(APPEND preloaded "${file}:")
endforeach()
# Prolog frees nothing when it halts, and gives its threads signal stacks of its own.
set(swipl ${CMAKE_COMMAND} -E env LD_PRELOAD=${preloaded} ASAN_OPTIONS=detect_leaks=0:use_sigaltstack=0
  ${SWIPL_EXECUTABLE})
