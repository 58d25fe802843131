cmake_minimum_required(VERSION 3.25)

include(utils/cmake/ChooseClang.cmake)
# That Clang is at hand, and has the C++ library that its own libraries were built with.
if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  set(CMAKE_C_COMPILER "${XPGO_CLANG}")
  set(CMAKE_CXX_COMPILER "${XPGO_CLANGXX}")
endif()
project(xpgo VERSION 0.3.2 LANGUAGES C CXX)

# The libraries that LLVM links, such as zlib, may be in its own prefix.
ask_llvm_config("${XPGO_LLVM_CONFIG}" --prefix LLVMPrefix)
list(APPEND CMAKE_PREFIX_PATH "${LLVMPrefix}")
find_package(LLVM REQUIRED CONFIG)
find_library(XPGO_CLANG_LIBRARY clang-cpp REQUIRED
  PATHS "${LLVM_LIBRARY_DIR}" NO_DEFAULT_PATH)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_QUICK "-O0 -DNDEBUG") # The build type that costs least to make.
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_SHARED_MODULE_PREFIX "")

# Clang blames us for a deprecated call inside libstdc++ 12's stable_sort.
add_compile_options(-Wall -Wextra -Werror -Wno-deprecated-declarations -fno-exceptions)

add_library(xpgo-llvm-headers INTERFACE)
target_include_directories(xpgo-llvm-headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_include_directories(xpgo-llvm-headers INTERFACE
  "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/llvm-passes")
target_compile_definitions(xpgo-llvm-headers INTERFACE
  XPGO_VERSION="${PROJECT_VERSION}" XPGO_LLVM_MAJOR=${XPGO_LLVM_MAJOR})

add_subdirectory(llvm-passes)
add_subdirectory(clang-plugin)
add_subdirectory(runtime)
add_subdirectory(utils)
include(utils/cmake/Install.cmake)
add_subdirectory(test EXCLUDE_FROM_ALL)
