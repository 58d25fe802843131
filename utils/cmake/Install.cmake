# Each version of Clang has its own build of xpgo, so a prefix holds each in PREFIX/lib/xpgo-N. That
# has the build folder's layout, and the programs find the rest from their own place.
#
# The component "versioned" is that folder and names such as bin/xpgo-N. The component "default"
# adds the names that all builds share, such as bin/xpgo.

set(Package xpgo-${XPGO_LLVM_MAJOR})
set(OwnFolder lib/${Package})
set(SharedNames bin/xpgo bin/xpgo-clang bin/xpgo-clang++ bin/xpgo-llvm-profdata bin/llvm-profdata
  lib/xpgo.so lib/xpgo-passes.so lib/xpgo-linker.so lib/cmake/xpgo)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME versioned)

include(CMakePackageConfigHelpers)
set(PackageFolder "${PROJECT_BINARY_DIR}/lib/cmake/xpgo")
configure_file("${CMAKE_CURRENT_LIST_DIR}/xpgo-config.cmake" "${PackageFolder}/xpgo-config.cmake" COPYONLY)
write_basic_package_version_file("${PackageFolder}/xpgo-config-version.cmake"
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

set(Programs xpgo xpgo-clang xpgo-llvm-profdata)
set(Plugins xpgo-plugin xpgo-passes xpgo-linker)
string(REGEX MATCH "^/usr/lib/llvm-" IsDebians "${XPGO_CLANG}")
if(NOT IsDebians)
  # The loader would not find LLVM's libraries.
  set_target_properties(${Programs} ${Plugins} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()
install(TARGETS ${Programs} RUNTIME DESTINATION ${OwnFolder}/bin)
install(FILES "${PROJECT_BINARY_DIR}/bin/xpgo-clang++" "${PROJECT_BINARY_DIR}/bin/llvm-profdata"
  DESTINATION ${OwnFolder}/bin)
install(TARGETS ${Plugins} LIBRARY DESTINATION ${OwnFolder}/lib)
install(DIRECTORY "${PackageFolder}" DESTINATION ${OwnFolder}/lib/cmake)
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/xpgo" DESTINATION ${OwnFolder}/share)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs/" DESTINATION share/doc/${Package})
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION share/doc/${Package} RENAME copyright)

install(SCRIPT "${CMAKE_CURRENT_LIST_DIR}/InstallLinks.cmake" ALL_COMPONENTS)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
foreach(Program IN ITEMS xpgo xpgo-clang xpgo-clang++)
  set(Name bin/${Program}-${XPGO_LLVM_MAJOR})
  file(CREATE_LINK ${Program} "${PROJECT_BINARY_DIR}/${Name}" SYMBOLIC)
  install(FILES "${PROJECT_BINARY_DIR}/${Name}" DESTINATION ${OwnFolder}/bin)
  install(CODE "install_link(${Name} ${OwnFolder}/${Name})")
endforeach()
foreach(Name IN LISTS SharedNames)
  install(CODE "install_shared_name(${Name} ${OwnFolder})" COMPONENT default)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};xpgo;versioned;/")
set(CPACK_PACKAGE_CONTACT "The xpgo project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
  "profile-guided optimisation and coverage for Clang ${XPGO_LLVM_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "A compiler driver, plugin and runtime that train programs for any Linux target.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_PACKAGE_NAME ${Package})
set(CPACK_DEBIAN_FILE_NAME xpgo_${PROJECT_VERSION}_clang${XPGO_LLVM_MAJOR}.deb)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_PROVIDES xpgo)
set(CPACK_DEBIAN_PACKAGE_CONFLICTS "xpgo (<= 0.3.0)")
set(CPACK_DEBIAN_PACKAGE_REPLACES "xpgo (<= 0.3.0)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS qemu-user)
# No package provides a Clang in another prefix.
if(IsDebians)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  string(CONFIGURE "clang-@XPGO_LLVM_MAJOR@, llvm-@XPGO_LLVM_MAJOR@, \
llvm-@XPGO_LLVM_MAJOR@-linker-tools" CPACK_DEBIAN_PACKAGE_DEPENDS)
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", lld-${XPGO_LLVM_MAJOR}")
endif()
list(JOIN SharedNames " " SharedNames)
foreach(Script IN ITEMS postinst prerm)
  configure_file("${CMAKE_CURRENT_LIST_DIR}/debian/${Script}" debian/${Script} @ONLY)
  list(APPEND CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${PROJECT_BINARY_DIR}/debian/${Script}")
endforeach()
include(CPack)
