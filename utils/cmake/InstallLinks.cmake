# Run by cmake --install.
cmake_policy(VERSION 3.25)

# Makes PREFIX/Name a relative link to PREFIX/Target, in place of whatever is there.
function(install_link Name Target)
  set(Link "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/${Name}")
  cmake_path(GET Name PARENT_PATH Folder)
  cmake_path(RELATIVE_PATH Target BASE_DIRECTORY "${Folder}")
  message(STATUS "Installing: ${Link}")
  file(MAKE_DIRECTORY "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/${Folder}")
  file(REMOVE_RECURSE "${Link}")
  file(CREATE_LINK "${Target}" "${Link}" SYMBOLIC)
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_PREFIX}/${Name}")
  return(PROPAGATE CMAKE_INSTALL_MANIFEST_FILES)
endfunction()

function(install_shared_name Name OwnFolder)
  # LLVM itself may be in this prefix.
  set(Link "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/${Name}")
  if(Name MATCHES "/llvm-" AND EXISTS "${Link}")
    file(REAL_PATH "${Link}" Present)
    if(NOT Present MATCHES "/xpgo-[^/]*$")
      return()
    endif()
  endif()
  install_link("${Name}" "${OwnFolder}/${Name}")
  return(PROPAGATE CMAKE_INSTALL_MANIFEST_FILES)
endfunction()
