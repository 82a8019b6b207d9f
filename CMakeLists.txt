cmake_minimum_required(VERSION 3.25)
project(Graphstep VERSION 0.1.0 LANGUAGES CXX)

option(GRAPHSTEP_WERROR "Treat compiler warnings as errors" OFF)
option(GRAPHSTEP_FUZZ "Build the libFuzzer targets alone, under the sanitizers" OFF)

include(cmake/Toolchain.cmake)
include(cmake/Libraries.cmake)

add_subdirectory(core)
add_subdirectory(passes)
if(GRAPHSTEP_FUZZ)
    add_subdirectory(tests/fuzz)
else()
    add_subdirectory(views)
    add_subdirectory(app)
    enable_testing()
    add_subdirectory(tests)
endif()
