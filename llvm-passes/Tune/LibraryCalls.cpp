//===- LibraryCalls.cpp - Call the standard libraries without a stub ------===//
//
// A call into a shared library goes to a stub, which jumps through a table. On
// x86-64 the call can go through the table itself. The symbol is then bound as
// the program starts, so this is only for the standard libraries: any other
// function might not be there until a later dlopen.
//
//===----------------------------------------------------------------------===//

#include "Tune/LibraryCalls.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xpgo {

static bool isStandard(const Function &F, const TargetLibraryInfo &Library) {
  // Often hot, and unknown to TargetLibraryInfo.
  constexpr StringLiteral Prefixes[] = {"_ZSt",           "_ZNSt",
                                        "_ZNKSt",         "__ctype_",
                                        "pthread_mutex_", "pthread_rwlock_"};
  constexpr StringLiteral Names[] = {
      "__dynamic_cast", "__errno_location", "isalnum", "isalpha",
      "islower",        "isprint",          "ispunct", "isspace",
      "isupper",        "isxdigit",         "tolower", "toupper"};
  LibFunc Known{};
  return Library.getLibFunc(F, Known) || is_contained(Names, F.getName()) ||
         any_of(Prefixes, [&](StringRef Prefix) {
           return F.getName().starts_with(Prefix);
         });
}

void bypassStub(CallBase &Call, const TargetLibraryInfo &Library) {
  Module &M = *Call.getModule();
  Function *Callee = Call.getCalledFunction();
  // Freestanding code may have no such table.
  if (!Callee || !M.getTargetTriple().isX86_64() ||
      M.getPICLevel() == PICLevel::NotPIC || !Library.has(LibFunc_memcpy))
    return;
  if (auto *Operation = dyn_cast<MemIntrinsic>(&Call)) {
    if (!isa<Constant>(Operation->getLength()) && !M.getRtLibUseGOT())
      M.setRtLibUseGOT();
  } else if (Callee->isDeclaration() && !Callee->isDSOLocal() &&
             isStandard(*Callee, Library)) {
    Callee->addFnAttr(Attribute::NonLazyBind);
  }
}

} // namespace xpgo
