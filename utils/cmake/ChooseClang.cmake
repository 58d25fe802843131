# Chooses the Clang to build for: the one whose llvm-config is XPGO_LLVM_CONFIG, or else the first
# that is installed with its headers. Sets XPGO_LLVM_MAJOR, XPGO_CLANG, XPGO_CLANGXX and LLVM_DIR.

set(XPGO_LLVM_MAJORS 22 23 21 20 19) # In order of preference.

function(ask_llvm_config Config Question Answer)
  execute_process(COMMAND "${Config}" ${Question}
    OUTPUT_VARIABLE Output OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  set(${Answer} "${Output}" PARENT_SCOPE)
endfunction()

# Sets Major, and sets Obstacle if xpgo cannot be built with this llvm-config.
function(examine_llvm_config Config)
  ask_llvm_config("${Config}" --version Version)
  ask_llvm_config("${Config}" --includedir Headers)
  string(REGEX MATCH "^[0-9]+" Major "${Version}")
  set(Obstacle "")
  if(NOT Major)
    set(Obstacle "it does not run; give the path of an llvm-config")
  elseif(NOT Major IN_LIST XPGO_LLVM_MAJORS)
    set(Obstacle "it is LLVM ${Major}'s, and xpgo needs a Clang from 19 to 23")
  elseif(NOT EXISTS "${Headers}/llvm/Pass.h" OR NOT EXISTS "${Headers}/clang/AST/AST.h")
    set(Obstacle "'${Headers}' lacks LLVM's or Clang's headers; install them, with "
      "'utils/setup --llvm ${Major}' on Debian, or as clangdev from conda-forge")
  endif()
  return(PROPAGATE Major Obstacle)
endfunction()

function(is_usable_llvm_config Verdict Config)
  examine_llvm_config("${Config}")
  if(Obstacle)
    set(${Verdict} FALSE PARENT_SCOPE)
  endif()
endfunction()

list(TRANSFORM XPGO_LLVM_MAJORS PREPEND llvm-config- OUTPUT_VARIABLE VersionedNames)
find_program(XPGO_LLVM_CONFIG NAMES ${VersionedNames} llvm-config NAMES_PER_DIR
  VALIDATOR is_usable_llvm_config DOC "The llvm-config of the Clang to build for")
if(NOT XPGO_LLVM_CONFIG)
  message(FATAL_ERROR "found no Clang from 19 to 23 with its headers; run utils/setup, or name "
    "its llvm-config with -DXPGO_LLVM_CONFIG=PATH")
endif()
examine_llvm_config("${XPGO_LLVM_CONFIG}")
if(Obstacle)
  message(FATAL_ERROR "cannot build with '${XPGO_LLVM_CONFIG}': " ${Obstacle})
endif()
set(XPGO_LLVM_MAJOR ${Major})

ask_llvm_config("${XPGO_LLVM_CONFIG}" --cmakedir LLVM_DIR)
ask_llvm_config("${XPGO_LLVM_CONFIG}" --bindir ToolsFolder)
set(XPGO_CLANG "${ToolsFolder}/clang")
set(XPGO_CLANGXX "${ToolsFolder}/clang++")
if(NOT EXISTS "${XPGO_CLANGXX}")
  message(FATAL_ERROR "cannot build with '${XPGO_LLVM_CONFIG}': there is no '${XPGO_CLANGXX}'; "
    "install Clang ${Major}")
endif()

# The tests and the benchmarks find the toolchain through this link.
set(ToolsLink "${CMAKE_BINARY_DIR}/llvm-tools")
if(IS_SYMLINK "${ToolsLink}")
  file(READ_SYMLINK "${ToolsLink}" FormerFolder)
  if(NOT FormerFolder STREQUAL ToolsFolder)
    message(FATAL_ERROR "'${CMAKE_BINARY_DIR}' holds a build for the Clang in '${FormerFolder}'; "
      "delete it, or build in another folder")
  endif()
endif()
file(CREATE_LINK "${ToolsFolder}" "${ToolsLink}" SYMBOLIC)
