file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(hunch_engine OBJECT ${sources})
target_include_directories(hunch_engine PUBLIC ${PROJECT_SOURCE_DIR} include)
target_link_libraries(hunch_engine PUBLIC Boost::headers fmt::fmt)
