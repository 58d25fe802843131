set(ClangLibraries clangDriver clangOptions clangLex clangBasic)
if(XPGO_LLVM_MAJOR LESS 22)
  list(REMOVE_ITEM ClangLibraries clangOptions)
endif()
list(TRANSFORM ClangLibraries REPLACE "(.+)" "${LLVM_LIBRARY_DIR}/lib\\1.a")

file(GLOB ToolchainSources CONFIGURE_DEPENDS toolchain/*.cpp)
add_library(xpgo-toolchain STATIC ${ToolchainSources})
target_include_directories(xpgo-toolchain PUBLIC toolchain)
target_compile_definitions(xpgo-toolchain PRIVATE
  XPGO_CLANG="${XPGO_CLANG}" XPGO_CLANGXX="${XPGO_CLANGXX}"
  PUBLIC XPGO_LLD="${LLVM_TOOLS_BINARY_DIR}/ld.lld")
# Static, since loading the shared LLVM takes half as long as an empty compile.
target_link_libraries(xpgo-toolchain PUBLIC xpgo-profile ${ClangLibraries}
  LLVMObject LLVMOption LLVMProfileData LLVMTargetParser LLVMWindowsDriver)
target_link_options(xpgo-toolchain INTERFACE
  -no-pie -static-libstdc++ -static-libgcc -fuse-ld=lld LINKER:--gc-sections,--as-needed)
# Clang 23's driver reads a variable of each static analysis, only to have it linked in, along with
# most of Clang. Any readable address will do in its place.
execute_process(COMMAND "${LLVM_TOOLS_BINARY_DIR}/llvm-nm" --undefined-only
  "${LLVM_LIBRARY_DIR}/libclangDriver.a" OUTPUT_VARIABLE Needed ERROR_QUIET)
string(REGEX MATCHALL "_ZN5clang4ssaf[A-Za-z0-9]+AnchorSourceE" Anchors "${Needed}")
list(TRANSFORM Anchors REPLACE "(.+)" "LINKER:--defsym=\\1=main")
target_link_options(xpgo-toolchain INTERFACE ${Anchors})
target_precompile_headers(xpgo-toolchain PRIVATE <llvm/Option/ArgList.h> <llvm/Support/FileSystem.h>
  <llvm/ProfileData/InstrProfReader.h>)

file(GLOB DriverSources CONFIGURE_DEPENDS driver/*.cpp)
add_executable(xpgo-clang ${DriverSources} linker/HiddenBitcode.cpp)
target_link_libraries(xpgo-clang PRIVATE xpgo-toolchain LLVMBitReader)
add_custom_command(TARGET xpgo-clang POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E create_symlink xpgo-clang "$<TARGET_FILE:xpgo-clang>++")
configure_file(driver/no-functions.list "${PROJECT_BINARY_DIR}/share/xpgo/no-functions.list" COPYONLY)

add_executable(xpgo-llvm-profdata profdata/Profdata.cpp)
target_link_libraries(xpgo-llvm-profdata PRIVATE xpgo-toolchain)
target_compile_definitions(xpgo-llvm-profdata PRIVATE
  XPGO_PROFDATA="${LLVM_TOOLS_BINARY_DIR}/llvm-profdata")
add_custom_command(TARGET xpgo-llvm-profdata POST_BUILD COMMAND "${CMAKE_COMMAND}" -E
  create_symlink xpgo-llvm-profdata "$<TARGET_FILE_DIR:xpgo-llvm-profdata>/llvm-profdata")

find_path(XPGO_PLUGIN_API plugin-api.h REQUIRED DOC "The linkers' plugin interface, from binutils-dev")
file(GLOB LinkerSources CONFIGURE_DEPENDS linker/*.cpp)
add_library(xpgo-linker MODULE ${LinkerSources})
target_link_libraries(xpgo-linker PRIVATE xpgo-llvm-headers LLVM)
# A copy, since its folder may have another libc's headers than the compiler's sysroot.
configure_file("${XPGO_PLUGIN_API}/plugin-api.h" binutils/plugin-api.h COPYONLY)
target_include_directories(xpgo-linker SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/binutils")
target_compile_definitions(xpgo-linker PRIVATE XPGO_LLVM_GOLD="${LLVM_LIBRARY_DIR}/LLVMgold.so")
# GNU ld unloads plugins, while LLVMgold stays and still points into this one.
target_link_options(xpgo-linker PRIVATE LINKER:-z,nodelete)

file(GLOB CommandSources CONFIGURE_DEPENDS command/*.cpp)
add_executable(xpgo ${CommandSources})
target_link_libraries(xpgo PRIVATE xpgo-toolchain LLVMCoverage LLVMDemangle LLVMRemarks)
target_compile_definitions(xpgo PRIVATE XPGO_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
target_precompile_headers(xpgo PRIVATE <llvm/Support/CommandLine.h> <llvm/Support/FileSystem.h>
  <llvm/Support/JSON.h> <llvm/ProfileData/InstrProfReader.h>)

# The report's page, as a string literal.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS command/ReportPage.html)
file(READ command/ReportPage.html Page)
file(CONFIGURE OUTPUT generated/ReportPage.inc CONTENT "R\"page(@Page@)page\"\n" @ONLY)
target_include_directories(xpgo PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
