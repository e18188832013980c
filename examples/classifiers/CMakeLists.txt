cmake_minimum_required(VERSION 3.26)
project(classifiers_host LANGUAGES CXX)

if(NOT TARGET hunch::hunch)
  find_package(hunch REQUIRED)
endif()

add_executable(classifiers_host main.cpp)
target_link_libraries(classifiers_host PRIVATE hunch::hunch)
