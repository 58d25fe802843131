add_library(xpgo-plugin MODULE ClangABI.cpp FallbackGuard.cpp FrontendAction.cpp
  ProcessIdSources.cpp UniqueStems.cpp)
set_target_properties(xpgo-plugin PROPERTIES OUTPUT_NAME xpgo)
target_link_libraries(xpgo-plugin PRIVATE xpgo-pass-objects "${XPGO_CLANG_LIBRARY}")
