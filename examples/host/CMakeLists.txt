cmake_minimum_required(VERSION 3.26)
project(addition_host LANGUAGES CXX)

if(NOT TARGET hunch::hunch)
  find_package(hunch REQUIRED)
endif()

add_executable(addition_host main.cpp)
target_link_libraries(addition_host PRIVATE hunch::hunch)
