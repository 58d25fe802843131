//===- SampledFunctions.cpp - What a module knows of its functions' names -===//

#include "Samples/SampledFunctions.h"
#include "LLVMVersion.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/SampleProf.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::sampleprof;

namespace xpgo {

// An attribute follows its function into the LTO back ends that import it.
static constexpr StringLiteral StemAttribute = "xpgo-unique-stem";
static constexpr StringLiteral HashAttribute = "xpgo-sample-hash";

void recordUniqueStems(Module &M, const StringMap<std::string> &Stems) {
  for (const auto &Stem : Stems)
    if (Function *F = M.getFunction(Stem.first()))
      F->addFnAttr(StemAttribute, Stem.second);
}

void recordSampleHash(Function &F, uint64_t Hash) {
  F.addFnAttr(HashAttribute, utostr(Hash));
}

static bool isC(const DISubprogram *Source) {
  return Source && Source->getUnit() && isC(*Source->getUnit());
}

/// A link mixes files, and makes external functions local and the reverse.
/// After one, only debug information tells what a function was.
static SampledFunction describe(StringRef Symbol, const DISubprogram *Source,
                                const Module &M, bool AfterLink) {
  SampledFunction Described;
  Described.Symbol = Symbol;
  Described.LoaderName = FunctionSamples::getCanonicalFnName(Symbol);
  Described.IsC = isC(Source);
  Described.IsLocal = Symbol.contains(FunctionSamples::UniqSuffix) ||
                      Symbol.contains(FunctionSamples::LLVMSuffix) ||
                      (Source && Source->isLocalToUnit());
  StringRef Unique = Symbol.substr(Symbol.find(FunctionSamples::UniqSuffix));
  Described.FileSuffix =
      !Unique.empty() ? Unique.split(FunctionSamples::LLVMSuffix).first.str()
                      : getUniqueInternalLinkagePostfix(
                            AfterLink && Source && Source->getUnit()
                                ? Source->getUnit()->getFilename()
                                : StringRef(M.getSourceFileName()));
  if (Source && Source->getUnit()) {
    SmallString<128> Path(Source->getUnit()->getFilename());
    if (sys::path::is_relative(Path)) {
      Path = Source->getUnit()->getDirectory();
      sys::path::append(Path, Source->getUnit()->getFilename());
    }
    Described.Path = Path.str();
  }
  return Described;
}

std::vector<SampledFunction> functionsOf(const Module &M, bool AfterLink) {
  std::vector<SampledFunction> Functions;
  SetVector<const DISubprogram *> Inlined;
  DenseSet<const DISubprogram *> Whole;
  for (const Function &F : M) {
    if (!F.hasName() || F.isIntrinsic())
      continue;
    SampledFunction &Added = Functions.emplace_back(
        describe(F.getName(), F.getSubprogram(), M, AfterLink));
    Added.IsLocal |= F.hasLocalLinkage() && !AfterLink;
    Added.UniqueStem = F.getFnAttribute(StemAttribute).getValueAsString();
    to_integer(F.getFnAttribute(HashAttribute).getValueAsString(), Added.Hash);
    Whole.insert(F.getSubprogram());
    for (const Instruction &I : instructions(F))
      for (const DILocation *Place = I.getDebugLoc(); Place;
           Place = Place->getInlinedAt())
        Inlined.insert(Place->getScope()->getSubprogram());
  }
  for (const DISubprogram *Source : Inlined) {
    StringRef Symbol = Source->getLinkageName().empty()
                           ? Source->getName()
                           : Source->getLinkageName();
    if (!Whole.contains(Source) && !Symbol.empty())
      Functions.push_back(describe(Symbol, Source, M, AfterLink));
  }
  return Functions;
}

} // namespace xpgo
