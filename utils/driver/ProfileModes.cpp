//===- ProfileModes.cpp - What each of Clang's profile modes needs --------===//

#include "ProfileModes.h"

using namespace llvm;

namespace xpgo {

Error addModeOptions(const Installation &Install, const Invocation &Asked,
                     Command &Added) {
  if (Asked.Links && Asked.UsesLTO && Asked.UsesLLD)
    append_range(Added,
                 Command{"-Xlinker", "--load-pass-plugin=" + Install.passes()});
  return Error::success();
}

} // namespace xpgo
