//===- ForkingFunctions.cpp - Functions in which a child process starts ---===//

#include "Instrument/ForkingFunctions.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace xpgo {

constexpr StringLiteral MayForkAttribute = "xpgo-may-fork";

void recordMayFork(Module &M, ArrayRef<std::string> Symbols) {
  for (const std::string &Symbol : Symbols)
    if (Function *F = M.getFunction(Symbol))
      F->addFnAttr(MayForkAttribute);
}

/// Without a C++ function's scope and parameters.
static std::string baseNameOf(StringRef Symbol) {
  std::string Name = Symbol.str();
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Name.c_str()))
    return Name;
  std::unique_ptr<char, decltype(&free)> Base(
      Demangler.getFunctionBaseName(nullptr, nullptr), free);
  return Base ? Base.get() : Name;
}

/// True of `vfork`, `fork_worker` and `doFork`, but not of `forklift`. A wrong
/// guess only adds counters.
static bool isNamedLikeFork(StringRef Symbol) {
  if (!Symbol.contains_insensitive("fork") || Symbol.starts_with("__kmpc_"))
    return false;
  std::string Base = baseNameOf(Symbol);
  StringRef Name = Base;
  size_t Start = Name.rfind_insensitive("fork");
  if (Start == StringRef::npos || Name.ends_with("_atfork"))
    return false;
  StringRef Rest = Name.drop_front(Start + strlen("fork"));
  return Rest.empty() || !isLower(Rest.front()) || Rest == "pty";
}

/// What a parent or a child calls next, however the fork was made.
static bool followsFork(StringRef Symbol) {
  return is_contained({"wait", "wait3", "wait4", "waitid", "waitpid", "execl",
                       "execle", "execlp", "execv", "execve", "execvp",
                       "execvpe", "fexecve"},
                      Symbol);
}

/// Constructors and destructors are called through aliases.
static void addCallers(GlobalValue &Callee, SetVector<Function *> &Callers) {
  for (Use &Reference : Callee.uses()) {
    if (auto *Alias = dyn_cast<GlobalAlias>(Reference.getUser()))
      addCallers(*Alias, Callers);
    else if (auto *Call = dyn_cast<CallBase>(Reference.getUser());
             Call && Call->isCallee(&Reference))
      Callers.insert(Call->getFunction());
  }
}

/// The hint marks the external definition of a C inline function.
static bool mayHaveCopies(const Function &F) {
  return !F.hasLocalLinkage() && (F.hasComdat() || F.isDiscardableIfUnused() ||
                                  F.hasFnAttribute(Attribute::InlineHint));
}

SmallVector<Function *> findForkingFunctions(Module &M) {
  SetVector<Function *> ByName;
  SetVector<Function *> ByBody;
  for (Function &F : M) {
    bool IsNamed = isNamedLikeFork(F.getName()) || followsFork(F.getName());
    if (IsNamed)
      addCallers(F, ByName);
    if ((IsNamed || F.hasFnAttribute(MayForkAttribute)) &&
        (F.isDeclaration() || F.isInterposable()))
      addCallers(F, ByBody);
  }
  for (size_t Next = 0; Next < ByBody.size(); ++Next)
    addCallers(*ByBody[Next], ByBody);

  // Copies share their counters, but see the bodies of different callees.
  SmallVector<Function *> Forking;
  for (Function &F : M)
    if ((mayHaveCopies(F) ? ByName : ByBody).contains(&F))
      Forking.push_back(&F);
  return Forking;
}

} // namespace xpgo
