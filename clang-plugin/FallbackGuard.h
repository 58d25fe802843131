//===- FallbackGuard.h - Notice when Clang's own passes have run ----------===//
//
// Clang runs no frontend action on IR input, which includes the optimising step
// of -save-temps. The guard is loaded all the same, and watches the back end
// where LLVM has a hook for that.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_CLANG_PLUGIN_FALLBACKGUARD_H
#define XPGO_CLANG_PLUGIN_FALLBACKGUARD_H

namespace xpgo {

/// For when the frontend action does run.
void disarmFallbackGuard();

/// For once Clang has made machine code. Its code generator may have been one
/// that calls no plugin.
bool wasCodeGeneratorHookPassedOver();

/// Stops Clang unless it has loaded xpgo-passes.so too.
void requirePasses();

} // namespace xpgo

#endif
