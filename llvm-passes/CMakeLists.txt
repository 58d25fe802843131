file(GLOB ProfileSources CONFIGURE_DEPENDS Profile/*.cpp)
add_library(xpgo-profile STATIC ${ProfileSources})
target_link_libraries(xpgo-profile PUBLIC xpgo-llvm-headers)

file(GLOB PassSources CONFIGURE_DEPENDS
  *.cpp Coverage/*.cpp Instrument/*.cpp Samples/*.cpp Tune/*.cpp Use/*.cpp)
list(FILTER PassSources EXCLUDE REGEX "/PassPlugin.cpp$")
add_library(xpgo-pass-objects OBJECT ${PassSources})
target_link_libraries(xpgo-pass-objects PUBLIC xpgo-profile LLVM)
target_precompile_headers(xpgo-pass-objects PRIVATE
  <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>
  <llvm/IR/PassManager.h> <llvm/ProfileData/InstrProf.h>)

add_library(xpgo-passes MODULE PassPlugin.cpp)
target_link_libraries(xpgo-passes PRIVATE xpgo-pass-objects)
