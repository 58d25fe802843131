file(GLOB PluginSources CONFIGURE_DEPENDS *.cpp)
add_library(xpgo-plugin MODULE ${PluginSources})
set_target_properties(xpgo-plugin PROPERTIES OUTPUT_NAME xpgo)
target_link_libraries(xpgo-plugin PRIVATE xpgo-pass-objects "${XPGO_CLANG_LIBRARY}")
target_precompile_headers(xpgo-plugin PRIVATE <clang/AST/ASTContext.h> <clang/AST/Attr.h>
  <clang/AST/ExprCXX.h> <clang/AST/StmtOpenMP.h> <clang/Frontend/CompilerInstance.h>)
