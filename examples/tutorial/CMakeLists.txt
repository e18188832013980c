cmake_minimum_required(VERSION 3.26)
project(receipts LANGUAGES C CXX)

if(NOT TARGET hunch::hunch)
  find_package(hunch REQUIRED)
endif()

add_executable(receipts main.cpp)
target_link_libraries(receipts PRIVATE hunch::hunch)

# Only for the sample data.
find_package(PNG REQUIRED)
add_executable(receipts_sample sample.cpp)
target_compile_features(receipts_sample PRIVATE cxx_std_20)
target_link_libraries(receipts_sample PRIVATE fmt::fmt PNG::PNG)
