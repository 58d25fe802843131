file(GLOB ProfileSources CONFIGURE_DEPENDS Profile/*.cpp)
add_library(xpgo-profile STATIC ${ProfileSources})
target_link_libraries(xpgo-profile PUBLIC xpgo-llvm-headers)
target_precompile_headers(xpgo-profile PRIVATE <llvm/ProfileData/InstrProfReader.h>)

file(GLOB PassSources CONFIGURE_DEPENDS
  *.cpp Bursts/*.cpp Coverage/*.cpp Instrument/*.cpp Samples/*.cpp Tune/*.cpp Use/*.cpp)
list(FILTER PassSources EXCLUDE REGEX "/PassPlugin.cpp$")
add_library(xpgo-pass-objects OBJECT ${PassSources})
target_link_libraries(xpgo-pass-objects PUBLIC xpgo-profile LLVM)
target_precompile_headers(xpgo-pass-objects PRIVATE
  <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>
  <llvm/IR/PassManager.h> <llvm/ProfileData/InstrProfReader.h> <llvm/Analysis/LoopInfo.h>
  <llvm/Analysis/TargetLibraryInfo.h> <llvm/CodeGen/Passes.h> <llvm/IR/DebugInfoMetadata.h>
  <llvm/Target/TargetMachine.h> <llvm/Passes/PassBuilder.h>)

# Code that tuning links into users' modules. Its IR suits any 64-bit target.
foreach(Name AllocationCache Processor)
  set(Source "${CMAKE_CURRENT_SOURCE_DIR}/Tune/Embedded/${Name}.cpp")
  add_custom_command(OUTPUT ${Name}.bc DEPENDS "${Source}" Tune/Embedded/Import.h
    COMMAND "${XPGO_CLANGXX}" --target=x86_64-linux-gnu -std=c++20 -Wall -Wextra -Werror -O2 -fPIC
      -fvisibility=hidden -fno-builtin -fno-strict-aliasing -fno-vectorize -fno-slp-vectorize
      -fno-unroll-loops -emit-llvm -c ${Name}.cpp -o "${CMAKE_CURRENT_BINARY_DIR}/${Name}.bc"
    # Bitcode holds its source's path as given, which must not be the checkout's.
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/Tune/Embedded" VERBATIM)
  set_property(SOURCE Tune/EmbeddedCode.cpp APPEND PROPERTY
    OBJECT_DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/${Name}.bc")
  # For the linter.
  add_library(xpgo-${Name}-check OBJECT EXCLUDE_FROM_ALL "${Source}")
  set_target_properties(xpgo-${Name}-check PROPERTIES CXX_STANDARD 20)
endforeach()
file(GLOB TuneSources CONFIGURE_DEPENDS Tune/*.cpp)
set_property(SOURCE ${TuneSources} PROPERTY
  COMPILE_DEFINITIONS XPGO_BITCODE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")

add_library(xpgo-passes MODULE PassPlugin.cpp)
target_link_libraries(xpgo-passes PRIVATE xpgo-pass-objects)
