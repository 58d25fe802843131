# find_package(xpgo) defines these. They need Clang or xpgo-clang as the compiler.
#
#   xpgo_instrument(TARGET...)
#   xpgo_optimize(TARGET... PROFILE FILE)
#   xpgo_add_training(NAME PROFILE FILE COMMAND PROGRAM ARGUMENT... [COMMAND ...])

# This folder may be a link into the build for one Clang.
get_filename_component(_xpgo_prefix "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_xpgo_prefix "${_xpgo_prefix}/../../.." ABSOLUTE)
set_property(GLOBAL PROPERTY XPGO_PREFIX "${_xpgo_prefix}")
unset(_xpgo_prefix)

# Sets raw, language, is_driver, which says that the compiler loads the plugin itself, and prefix,
# which holds the build of xpgo for that compiler.
macro(_xpgo_find_compiler)
  get_property(prefix GLOBAL PROPERTY XPGO_PREFIX)
  set(raw "${CMAKE_BINARY_DIR}/xpgo/raw")
  set(is_driver TRUE)
  foreach(candidate IN ITEMS CXX C)
    if(CMAKE_${candidate}_COMPILER_LOADED)
      set(language ${candidate})
      set(compiler "${CMAKE_${language}_COMPILER}")
      if(NOT CMAKE_${language}_COMPILER_ID STREQUAL "Clang")
        message(FATAL_ERROR "xpgo needs Clang, not ${compiler}; configure a new build folder with "
          "CC=xpgo-clang CXX=xpgo-clang++")
      endif()
      get_filename_component(real_compiler "${compiler}" REALPATH)
      if(NOT real_compiler MATCHES "xpgo-[^/]*$")
        set(is_driver FALSE)
        set(clang "${compiler}")
        set(compiler "${prefix}/bin/xpgo-clang" "--xpgo-clang=${clang}")
      endif()
      execute_process(COMMAND ${compiler} --xpgo-print-prefix OUTPUT_VARIABLE prefix
        OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    endif()
  endforeach()
endmacro()

# Sets result to whether any configuration that is being generated builds a target with LTO.
function(_xpgo_uses_lto target result)
  set(${result} FALSE PARENT_SCOPE)
  get_target_property(options ${target} COMPILE_OPTIONS)
  get_target_property(flags ${target} COMPILE_FLAGS)
  string(TOUPPER "${CMAKE_CONFIGURATION_TYPES};${CMAKE_BUILD_TYPE}" configurations)
  list(REMOVE_ITEM configurations "")
  if(NOT configurations)
    set(configurations NOCONFIG)
  endif()
  foreach(configuration IN LISTS configurations)
    get_property(ipo TARGET ${target} PROPERTY INTERPROCEDURAL_OPTIMIZATION_${configuration})
    if("${ipo}" STREQUAL "")
      get_property(ipo TARGET ${target} PROPERTY INTERPROCEDURAL_OPTIMIZATION)
    endif()
    foreach(each IN ITEMS C CXX)
      string(APPEND flags " ${CMAKE_${each}_COMPILER_ARG1} ${CMAKE_${each}_FLAGS}"
        " ${CMAKE_${each}_FLAGS_${configuration}}")
    endforeach()
    if(ipo OR "${flags} ${options}" MATCHES "-flto")
      set(${result} TRUE PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# Gives the flags in ARGN to a target's C and C++ files.
function(_xpgo_compile_with target)
  set(flags ${ARGN})
  if(NOT is_driver)
    list(APPEND flags "-fplugin=${prefix}/lib/xpgo.so"
      "SHELL:-Xclang \"-fdepfile-entry=${prefix}/lib/xpgo.so\"")
    # Stock's passes would run in the linker.
    _xpgo_uses_lto(${target} uses_lto)
    if(uses_lto)
      message(FATAL_ERROR "xpgo: '${target}' uses LTO, which needs xpgo's driver; configure a "
        "new build folder with CC=xpgo-clang CXX=xpgo-clang++")
    endif()
  endif()
  foreach(flag IN LISTS flags)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${flag}>")
  endforeach()
endfunction()

# A library that is not linked itself passes the flags on to whatever links it.
function(_xpgo_link_with target)
  get_target_property(type ${target} TYPE)
  if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    foreach(flag IN LISTS ARGN)
      target_link_options(${target} INTERFACE "$<BUILD_INTERFACE:${flag}>")
    endforeach()
  else()
    target_link_options(${target} PRIVATE ${ARGN})
  endif()
endfunction()

# Copies the target's runtime into the build folder, which may outlive xpgo's cache.
function(_xpgo_copy_runtime destination)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" configuration)
  separate_arguments(flags UNIX_COMMAND "${CMAKE_${language}_COMPILER_ARG1} \
    ${CMAKE_${language}_FLAGS} ${CMAKE_${language}_FLAGS_${configuration}}")
  if(CMAKE_${language}_COMPILER_TARGET)
    list(APPEND flags "--target=${CMAKE_${language}_COMPILER_TARGET}")
  endif()
  if(CMAKE_SYSROOT)
    list(APPEND flags "--sysroot=${CMAKE_SYSROOT}")
  endif()
  execute_process(COMMAND "${prefix}/bin/xpgo" runtime "--clang=${clang}" ${flags}
    OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  configure_file("${runtime}" "${destination}" COPYONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${prefix}/lib/xpgo.so")
endfunction()

function(xpgo_instrument)
  _xpgo_find_compiler()
  string(REPLACE "%" "%%" pattern "${raw}")
  set(link_flags "-fprofile-generate=${pattern}")
  if(NOT is_driver)
    set(runtime "${CMAKE_BINARY_DIR}/xpgo/libxpgo.a")
    _xpgo_copy_runtime("${runtime}")
    set(link_flags -u__llvm_profile_runtime)
  endif()
  foreach(target IN LISTS ARGN)
    _xpgo_compile_with(${target} "-fprofile-generate=${pattern}")
    _xpgo_link_with(${target} ${link_flags})
    if(NOT is_driver)
      # As properties, so that either signature of target_link_libraries stays open.
      set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES "${runtime}" pthread)
      set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
        "$<BUILD_INTERFACE:${runtime}>" "$<BUILD_INTERFACE:pthread>")
    endif()
  endforeach()
endfunction()

function(xpgo_optimize)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" PROFILE "")
  if(NOT arg_PROFILE OR NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "xpgo: write xpgo_optimize(TARGET... PROFILE FILE)")
  endif()
  _xpgo_find_compiler()
  get_filename_component(profile "${arg_PROFILE}" ABSOLUTE)
  if(NOT EXISTS "${profile}")
    message(FATAL_ERROR "xpgo: the profile '${profile}' does not exist; to make it, build with "
      "xpgo_instrument and run a target from xpgo_add_training")
  endif()
  foreach(target IN LISTS arg_UNPARSED_ARGUMENTS)
    _xpgo_compile_with(${target} "-fprofile-use=${profile}"
      "SHELL:-Xclang \"-fdepfile-entry=${profile}\"")
    if(is_driver)
      _xpgo_link_with(${target} "-fprofile-use=${profile}")
    endif()
  endforeach()
endfunction()

function(xpgo_add_training name keyword profile)
  if(NOT keyword STREQUAL "PROFILE" OR NOT ARGV3 STREQUAL "COMMAND")
    message(FATAL_ERROR "xpgo: write xpgo_add_training(NAME PROFILE FILE COMMAND PROGRAM ...)")
  endif()
  _xpgo_find_compiler()
  get_filename_component(profile "${profile}" ABSOLUTE)
  # CMake runs a COMMAND that names a target through its CROSSCOMPILING_EMULATOR.
  add_custom_target(${name}
    COMMAND "${CMAKE_COMMAND}" -E rm -rf "${raw}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${raw}"
    ${ARGN}
    COMMAND "${prefix}/bin/xpgo" merge "${raw}" -o "${profile}"
    COMMENT "Training for ${profile}"
    VERBATIM USES_TERMINAL)
endfunction()
