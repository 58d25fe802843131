add_library(xpgo-abi-probe MODULE plugin/Inputs/ABIProbe.cpp)
target_link_libraries(xpgo-abi-probe PRIVATE xpgo-pass-objects)

file(GLOB PropertySources CONFIGURE_DEPENDS profile/Inputs/*.cpp)
add_executable(xpgo-properties ${PropertySources})
target_link_libraries(xpgo-properties PRIVATE xpgo-profile LLVM)

add_custom_target(xpgo-test-tools DEPENDS xpgo-abi-probe xpgo-properties)
