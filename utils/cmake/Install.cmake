# The build folder and the prefix have one layout, and the programs find the rest from their own.

include(CMakePackageConfigHelpers)
set(PackageFolder "${PROJECT_BINARY_DIR}/lib/cmake/xpgo")
configure_file("${CMAKE_CURRENT_LIST_DIR}/xpgo-config.cmake" "${PackageFolder}/xpgo-config.cmake" COPYONLY)
write_basic_package_version_file("${PackageFolder}/xpgo-config-version.cmake"
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

install(TARGETS xpgo xpgo-clang xpgo-llvm-profdata RUNTIME DESTINATION bin)
install(FILES "${PROJECT_BINARY_DIR}/bin/xpgo-clang++" DESTINATION bin)
# LLVM itself may be in this prefix.
install(CODE "if(NOT EXISTS \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/bin/llvm-profdata\")
  file(INSTALL \"${PROJECT_BINARY_DIR}/bin/llvm-profdata\" DESTINATION \"\${CMAKE_INSTALL_PREFIX}/bin\")
endif()")
install(TARGETS xpgo-plugin xpgo-passes xpgo-linker LIBRARY DESTINATION lib)
install(DIRECTORY "${PackageFolder}" DESTINATION lib/cmake)
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/xpgo" DESTINATION share)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs/" DESTINATION share/doc/xpgo)
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION share/doc/xpgo RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The xpgo project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "profile-guided optimisation and coverage for Clang 22")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "A compiler driver, plugin and runtime that train programs for any Linux target.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, llvm-22, llvm-22-linker-tools")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "lld-22, qemu-user")
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${PROJECT_SOURCE_DIR}/utils/profdata/debian/*")
include(CPack)
