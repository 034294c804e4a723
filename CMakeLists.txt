cmake_minimum_required(VERSION 3.25)

set(SPRUE_LLVM_ROOT /usr/lib/llvm-22 CACHE PATH "Where LLVM and Clang 22 are installed")
# The vector helpers and the Objective-C layer use Clang's extensions.
set(CMAKE_C_COMPILER ${SPRUE_LLVM_ROOT}/bin/clang)
set(CMAKE_CXX_COMPILER ${SPRUE_LLVM_ROOT}/bin/clang++)
set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "")

project(sprue VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/common.cmake)
include(cmake/library.cmake)
include(cmake/packages.cmake)

enable_testing()
add_subdirectory(src/core)
add_subdirectory(src/ir)
add_subdirectory(src/msl)
add_subdirectory(src/cpu)
add_subdirectory(src/runtime)
add_subdirectory(src/cli)
add_subdirectory(bindings)
add_subdirectory(bench)
add_subdirectory(tests)

if(SKBUILD)
    add_subdirectory(bindings/python)
endif()
