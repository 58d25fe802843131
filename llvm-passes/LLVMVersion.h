//===- LLVMVersion.h - What differs between LLVM 19 and 23 ----------------===//
//
// The passes' only conditions on the version, apart from those for the profile
// library in Profile/ProfileVersion.h. Where LLVM gained a function, older
// versions get one of the same name here.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_LLVMVERSION_H
#define XPGO_LLVMVERSION_H

#include "Profile/ProfileVersion.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassManager.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Passes/OptimizationLevel.h"
#include "llvm/Support/PGOOptions.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Target/TargetMachine.h"

#if XPGO_LLVM_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif
#if XPGO_LLVM_MAJOR >= 21
#include "llvm/Target/RegisterTargetPassConfigCallback.h"
#endif
#if XPGO_LLVM_MAJOR >= 20
#include "llvm/IR/CmpPredicate.h"
#include "llvm/Transforms/Utils/Instrumentation.h"
#else
#include "llvm/Transforms/Instrumentation.h"
#endif

namespace xpgo {

//===----------------------------------------------------------------------===//
// IR
//===----------------------------------------------------------------------===//

inline llvm::Triple tripleOf(const llvm::Module &M) {
  return llvm::Triple(M.getTargetTriple());
}

/// For an intrinsic that has no overloads, and that LLVM does not fold.
inline llvm::CallInst *callIntrinsic(llvm::IRBuilderBase &Builder,
                                     llvm::Intrinsic::ID Callee,
                                     llvm::ArrayRef<llvm::Value *> Arguments) {
  return llvm::cast<llvm::CallInst>(Builder.CreateIntrinsic(
      Callee, llvm::ArrayRef<llvm::Type *>(), Arguments));
}

inline std::optional<uint64_t> entryCountOf(const llvm::Function &F) {
#if XPGO_LLVM_MAJOR >= 23
  return F.getEntryCount();
#else
  auto Entries = F.getEntryCount();
  return Entries ? std::optional(Entries->getCount()) : std::nullopt;
#endif
}

#if XPGO_LLVM_MAJOR < 22
inline llvm::SmallVector<uint32_t>
downscaleWeights(llvm::ArrayRef<uint64_t> Counts) {
  uint64_t Scale = *llvm::max_element(Counts) / UINT32_MAX + 1;
  llvm::SmallVector<uint32_t> Weights;
  for (uint64_t Count : Counts)
    Weights.push_back(Count / Scale);
  return Weights;
}
#endif

#if XPGO_LLVM_MAJOR < 20
using CmpPredicate = llvm::CmpInst::Predicate;
#endif

constexpr llvm::Attribute::AttrKind SanitizerAttributes[] = {
#if XPGO_LLVM_MAJOR >= 20
    llvm::Attribute::SanitizeType,
#endif
    llvm::Attribute::SanitizeAddress, llvm::Attribute::SanitizeHWAddress,
    llvm::Attribute::SanitizeMemory,  llvm::Attribute::SanitizeMemTag,
    llvm::Attribute::SanitizeThread};

/// The value may be of another type than the variable has had.
inline void replaceInitializer(llvm::GlobalVariable &Variable,
                               llvm::Constant *Value) {
#if XPGO_LLVM_MAJOR >= 20
  Variable.replaceInitializer(Value);
#else
  auto *New = new llvm::GlobalVariable(
      *Variable.getParent(), Value->getType(), Variable.isConstant(),
      Variable.getLinkage(), Value, "", /*InsertBefore=*/&Variable);
  New->copyAttributesFrom(&Variable);
  New->setComdat(Variable.getComdat());
  New->takeName(&Variable);
  Variable.replaceAllUsesWith(New);
  Variable.eraseFromParent();
#endif
}

inline bool isC(const llvm::DICompileUnit &Unit) {
#if XPGO_LLVM_MAJOR >= 22
  llvm::DISourceLanguageName Name = Unit.getSourceLanguage();
  if (Name.hasVersionedName())
    return Name.getName() == llvm::dwarf::DW_LNAME_C;
  unsigned Language = Name.getName();
#else
  unsigned Language = Unit.getSourceLanguage();
#endif
  return llvm::dwarf::isC(llvm::dwarf::SourceLanguage(Language));
}

//===----------------------------------------------------------------------===//
// Libraries. These are templates, so that only their users need the headers.
//===----------------------------------------------------------------------===//

template <typename Tree, typename... Analyses>
Tree growSpanningTree(llvm::Function &F, bool CountEntry,
                      [[maybe_unused]] bool CountLoopEntries,
                      [[maybe_unused]] llvm::LoopInfo &Loops,
                      Analyses &...Estimates) {
#if XPGO_LLVM_MAJOR >= 20
  return Tree(F, CountEntry, CountLoopEntries, &Estimates..., &Loops);
#else
  return Tree(F, CountEntry, &Estimates...);
#endif
}

template <typename Expander, typename Analysis>
Expander makeExpander(Analysis &Evolution, const char *Name) {
#if XPGO_LLVM_MAJOR >= 22
  return Expander(Evolution, Name);
#else
  return Expander(Evolution, Evolution.getDataLayout(), Name);
#endif
}

template <typename Loop> void boundTripCount(Loop *L, unsigned Most) {
  if (getLoopEstimatedTripCount(L) <= Most)
    return;
#if XPGO_LLVM_MAJOR >= 22
  setLoopEstimatedTripCount(L, Most);
#else
  setLoopEstimatedTripCount(L, Most, /*EstimatedLoopInvocationWeight=*/1);
#endif
}

template <typename Cost> double valueOfCost(const Cost &Valid) {
#if XPGO_LLVM_MAJOR >= 21
  return static_cast<double>(Valid.getValue());
#else
  return static_cast<double>(*Valid.getValue());
#endif
}

template <typename Loader>
Loader
makeSampleLoader(const std::string &Path, llvm::ThinOrFullLTOPhase Phase,
                 const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files,
                 [[maybe_unused]] bool Optimizes) {
#if XPGO_LLVM_MAJOR >= 20
  return Loader(Path, "", Phase, Files,
                /*DisableSampleProfileInlining=*/!Optimizes,
                /*UseFlattenedProfile=*/!Optimizes);
#else
  return Loader(Path, "", Phase, Files);
#endif
}

/// Empty if the sample profile has no table of names.
template <typename Name, typename Reader>
std::vector<Name> nameTableOf(Reader &Samples) {
  auto Table = Samples.getNameTable();
#if XPGO_LLVM_MAJOR >= 23
  return {Table.begin(), Table.end()};
#else
  return Table ? *Table : std::vector<Name>();
#endif
}

//===----------------------------------------------------------------------===//
// The pipeline
//===----------------------------------------------------------------------===//

/// What a tool that was given no profile flag would have.
inline llvm::PGOOptions noProfileOptions() {
  using llvm::PGOOptions;
  return PGOOptions("", "", "", "",
#if XPGO_LLVM_MAJOR < 22
                    /*FS=*/nullptr,
#endif
                    PGOOptions::NoAction, PGOOptions::NoCSAction, {},
                    /*DebugInfoForProfiling=*/true);
}

inline unsigned speedupOf(llvm::OptimizationLevel Level) {
#if XPGO_LLVM_MAJOR >= 23
  return static_cast<unsigned>(Level);
#else
  return Level.getSpeedupLevel();
#endif
}

/// Where a part of the pipeline stands in LTO. LLVM 19 does not say that while
/// it builds the pipeline, so the answer has to wait for the module.
using PhaseFinder =
    std::function<llvm::ThinOrFullLTOPhase(const llvm::Module &)>;

/// Makes a callback for one of \p Builder's extension points out of \p Extend,
/// which takes the pass manager, the level and a PhaseFinder.
template <typename PassBuilder, typename Callback>
auto withPhase([[maybe_unused]] PassBuilder &Builder, const Callback &Extend) {
  using llvm::ModulePassManager, llvm::OptimizationLevel;
  using Phase = llvm::ThinOrFullLTOPhase;
#if XPGO_LLVM_MAJOR >= 20
  return [=](ModulePassManager &Passes, OptimizationLevel Level, Phase Given) {
    Extend(Passes, Level, [=](const llvm::Module &) { return Given; });
  };
#else
  // Neither a ThinLTO back end nor the second half of a fat object's pipeline
  // has a start. Clang gives these flags to the modules that it leaves for LTO.
  auto HasStarted = std::make_shared<bool>();
  Builder.registerPipelineStartEPCallback(
      [=](ModulePassManager &, OptimizationLevel) { *HasStarted = true; });
  return [=](ModulePassManager &Passes, OptimizationLevel Level) {
    bool IsFromStart = std::exchange(*HasStarted, false);
    Extend(Passes, Level, [=](const llvm::Module &M) {
      if (!IsFromStart)
        return Phase::ThinLTOPostLink;
      if (!M.getModuleFlag("EnableSplitLTOUnit"))
        return Phase::None;
      return M.getModuleFlag("ThinLTO") ? Phase::FullLTOPreLink
                                        : Phase::ThinLTOPreLink;
    });
  };
#endif
}

//===----------------------------------------------------------------------===//
// The code generator
//===----------------------------------------------------------------------===//

/// For as long as it exists, its callback sees each code generator that is set
/// up. LLVM 19 and 20 offer no way to do that.
#if XPGO_LLVM_MAJOR >= 21
constexpr bool HasCodeGeneratorHook = true;
using CodeGeneratorHook = llvm::RegisterTargetPassConfigCallback;
#else
constexpr bool HasCodeGeneratorHook = false;
struct CodeGeneratorHook {
  template <typename Callback> explicit CodeGeneratorHook(Callback &&) {}
};
#endif

/// Whether a register may be set once, before a loop, although a landing pad in
/// the loop overwrites it.
constexpr bool HoistsPastLandingPads = XPGO_LLVM_MAJOR < 21;

inline llvm::AnalysisID earlyTailDuplicationID() {
#if XPGO_LLVM_MAJOR >= 20
  return &llvm::EarlyTailDuplicateLegacyID;
#else
  return &llvm::EarlyTailDuplicateID;
#endif
}

} // namespace xpgo

#endif
