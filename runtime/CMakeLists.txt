# The driver builds the runtime for each target, from a copy of these sources.
file(GLOB_RECURSE Sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp *.h)
file(REMOVE_RECURSE "${PROJECT_BINARY_DIR}/share/xpgo/runtime")
foreach(Source IN LISTS Sources)
  configure_file("${Source}" "${PROJECT_BINARY_DIR}/share/xpgo/runtime/${Source}" COPYONLY)
endforeach()

# Built here only for the compiler's and the linter's checks.
add_library(xpgo-runtime-check OBJECT ${Sources})
set_target_properties(xpgo-runtime-check PROPERTIES CXX_STANDARD 20)
target_compile_options(xpgo-runtime-check PRIVATE -fno-rtti -nostdinc++ -fno-builtin)
target_compile_definitions(xpgo-runtime-check PRIVATE _FILE_OFFSET_BITS=64)
