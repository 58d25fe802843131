//===- DroppedRights.cpp - Warn the runtime before a server drops rights --===//

#include "Instrument/DroppedRights.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xpgo {

/// Those of libc, libcap and libcap-ng.
static constexpr StringLiteral DroppingFunctions[] = {
    "setuid", "seteuid", "setreuid",     "setresuid",  "setfsuid",
    "chroot", "capset",  "cap_set_proc", "cap_setuid", "capng_change_id"};

void announceDroppedRights(Module &M, const RuntimeInterface &Runtime) {
  for (StringRef Name : DroppingFunctions) {
    Function *Dropping = M.getFunction(Name);
    if (!Dropping)
      continue;
    for (User *Each : Dropping->users()) {
      auto *Call = dyn_cast<CallBase>(Each);
      if (!Call || Call->getCalledOperand() != Dropping)
        continue;
      IRBuilder<> Builder(Call);
      Runtime.call(Builder, KeepProfilesOpen, {});
    }
  }
}

} // namespace xpgo
