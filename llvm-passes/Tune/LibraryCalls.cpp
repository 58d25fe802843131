//===- LibraryCalls.cpp - Call the standard libraries without a stub ------===//
//
// A call into a shared library goes to a stub, which jumps through a table. On
// x86-64 the call can go through the table itself. The symbol is then bound as
// the program starts, so this is only for the standard libraries: any other
// function might not be there until a later dlopen.
//
//===----------------------------------------------------------------------===//

#include "Tune/LibraryCalls.h"
#include "LLVMVersion.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"

using namespace llvm;

namespace xpgo {

/// Often hot, and in every C or C++ library for Linux. LLVM's own table also
/// has functions that only other systems have.
static bool isStandard(const Function &F) {
  // Not all of `std`, since programs specialise its templates.
  constexpr StringLiteral Prefixes[] = {
      "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE",
      "_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE",
      "_ZSt11_Hash_bytes",
      "_ZSt18_Rb_tree_",
      "_ZSt28_Rb_tree_",
      "_ZSt29_Rb_tree_",
      "__ctype_",
      "pthread_mutex_",
      "pthread_rwlock_"};
  constexpr StringLiteral Names =
      "bcmp memchr memcmp memcpy memmove memrchr memset stpcpy strcasecmp "
      "strcat strchr strcmp strcoll strcpy strcspn strdup strlen strncasecmp "
      "strncmp strncpy strndup strnlen strpbrk strrchr strspn strstr strtod "
      "strtol strtoll strtoul strtoull atoi snprintf sprintf vsnprintf "
      "isalnum isalpha islower isprint ispunct isspace isupper isxdigit "
      "tolower toupper __errno_location "
      "fgetc fgets fputc fputs fread fwrite getc getc_unlocked putc "
      "putc_unlocked "
      "malloc calloc realloc free _Znwm _Znam _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm "
      "__dynamic_cast "
      "atan2 cos cosf exp expf log log10 log2 logf pow powf sin sinf tan";
  return is_contained(split(Names, ' '), F.getName()) ||
         any_of(Prefixes, [&](StringRef Prefix) {
           return F.getName().starts_with(Prefix);
         });
}

/// The code generator would call these through the stub, or else bypass the
/// stubs of all the functions that it calls, hot or not.
static CallBase &spellOut(MemIntrinsic &Operation, LibFunc Name,
                          const TargetLibraryInfo &Library) {
  IRBuilder<> Builder(&Operation);
  Value *Second = Operation.getArgOperand(1);
  if (Name == LibFunc_memset)
    Second =
        Builder.CreateZExt(Second, Builder.getIntNTy(Library.getIntSize()));
  Module &M = *Operation.getModule();
  Value *Size = Builder.CreateZExtOrTrunc(
      Operation.getLength(), Builder.getIntNTy(Library.getSizeTSize(M)));
  CallInst *Call = Builder.CreateCall(
      getOrInsertLibFunc(&M, Library, Name, Builder.getPtrTy(),
                         Builder.getPtrTy(), Second->getType(),
                         Size->getType()),
      {Operation.getRawDest(), Second, Size});
  Call->setDoesNotThrow();
  Call->copyMetadata(Operation, LLVMContext::MD_prof);
  Call->setTailCallKind(Operation.getTailCallKind());
  Operation.eraseFromParent();
  return *Call;
}

static std::optional<LibFunc> libraryFunctionFor(const CallBase &Call) {
  const auto *Operation = dyn_cast<MemIntrinsic>(&Call);
  if (!Operation || isa<Constant>(Operation->getLength()) ||
      Operation->isVolatile() || any_of(Call.args(), [](const Value *Argument) {
        return Argument->getType()->isPointerTy() &&
               Argument->getType()->getPointerAddressSpace();
      }))
    return std::nullopt;
  switch (Call.getIntrinsicID()) {
  case Intrinsic::memcpy:
    return LibFunc_memcpy;
  case Intrinsic::memmove:
    return LibFunc_memmove;
  case Intrinsic::memset:
    return LibFunc_memset;
  default:
    return std::nullopt;
  }
}

static bool gainsFromBypass(const Function &Caller,
                            const TargetLibraryInfo &Library) {
  const Module &M = *Caller.getParent();
  // Freestanding code may have no such table, and a retpoline is another stub.
  return tripleOf(M).getArch() == Triple::x86_64 && tripleOf(M).isOSLinux() &&
         M.getPICLevel() != PICLevel::NotPIC && Library.has(LibFunc_memcpy) &&
         !Caller.getFnAttribute("target-features")
              .getValueAsString()
              .contains("+retpoline");
}

void bypassStub(CallBase &Call, const TargetLibraryInfo &Library) {
  if (!gainsFromBypass(*Call.getFunction(), Library))
    return;
  Function *Callee = Call.getCalledFunction();
  if (auto Name = libraryFunctionFor(Call);
      Name && isLibFuncEmittable(Call.getModule(), &Library, *Name))
    Callee =
        spellOut(cast<MemIntrinsic>(Call), *Name, Library).getCalledFunction();
  if (Callee && Callee->isDeclaration() && !Callee->isDSOLocal() &&
      isStandard(*Callee))
    Callee->addFnAttr(Attribute::NonLazyBind);
}

} // namespace xpgo
