//===- SampleUsePass.cpp - Apply a sample profile to a module -------------===//

#include "Samples/SampleUsePass.h"
#include "Diagnostics.h"
#include "Profile/NameMatcher.h"
#include "Samples/SampleFile.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/IndirectCallVisitor.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Transforms/IPO/SampleProfile.h"

using namespace llvm;
using namespace llvm::sampleprof;

namespace xpgo {

static bool isC(const DISubprogram *Source) {
  if (!Source || !Source->getUnit())
    return false;
  DISourceLanguageName Language = Source->getUnit()->getSourceLanguage();
  return Language.hasVersionedName()
             ? Language.getName() == dwarf::DW_LNAME_C
             : dwarf::isC(dwarf::SourceLanguage(Language.getName()));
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
  return Described;
}

static std::vector<SampledFunction> functionsOf(const Module &M,
                                                bool AfterLink) {
  std::vector<SampledFunction> Functions;
  SetVector<const DISubprogram *> Inlined;
  DenseSet<const DISubprogram *> Whole;
  for (const Function &F : M) {
    if (!F.hasName() || F.isIntrinsic())
      continue;
    SampledFunction &Added = Functions.emplace_back(
        describe(F.getName(), F.getSubprogram(), M, AfterLink));
    Added.IsLocal |= F.hasLocalLinkage() && !AfterLink;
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

/// The hashes by which \p F asks ThinLTO for functions that were inlined into
/// it, or that it often calls indirectly.
static SmallVector<uint64_t> wantedBy(Function &F,
                                      const ProfileSummaryInfo &Summary) {
  auto Wanted = to_vector_of<uint64_t>(F.getImportGUIDs());
  for (const CallBase *Call : findIndirectCalls(F)) {
    uint64_t Total = 0;
    for (InstrProfValueData Target : getValueProfDataFromInst(
             *Call, IPVK_IndirectCallTarget, UINT8_MAX, Total))
      if (Summary.isHotCount(Target.Count))
        Wanted.push_back(Target.Value);
  }
  return Wanted;
}

/// The loader asks only for the profile's spelling.
static void importOtherSpellings(Module &M, ArrayRef<FunctionId> Names,
                                 const ProfileSummaryInfo &Summary) {
  DenseMap<uint64_t, StringRef> ByHash;
  for (FunctionId Name : Names)
    if (Name.isStringRef())
      ByHash[Name.getHashCode()] = Name.stringRef();
  for (Function &F : M) {
    std::optional<Function::ProfileCount> Entries = F.getEntryCount();
    if (!Entries)
      continue;
    DenseSet<GlobalValue::GUID> Imports = F.getImportGUIDs();
    for (uint64_t Hash : wantedBy(F, Summary))
      for (StringRef Spelling : otherSpellings(ByHash.lookup(Hash)))
        Imports.insert(MD5Hash(Spelling));
    F.setEntryCount(*Entries, &Imports);
  }
}

static void reportAmbiguities(const Module &M, const SampleNames &Names) {
  for (const SampleNames::Ambiguity &Doubt : Names.Ambiguities)
    reportWarning(M, "xpgo: samples of '" + join(Doubt.InProfile, "' and '") +
                         "' are not applied to '" +
                         join(Doubt.InModule, "' or '") +
                         "': the name is ambiguous; sample a build of these "
                         "files with -funique-internal-linkage-names");
}

/// LLVM's writer seeks in its output, so that has to be a file.
static Expected<std::unique_ptr<MemoryBuffer>>
rename(MemoryBufferRef Bytes, const SampleNames &Names, LLVMContext &Context) {
  if (Names.Renamed.empty())
    return MemoryBuffer::getMemBuffer(Bytes);
  Expected<SampleFile> Whole = SampleFile::read(Bytes, Context, nullptr);
  if (!Whole)
    return Whole.takeError();
  SmallString<128> Path;
  if (std::error_code Problem =
          sys::fs::createTemporaryFile("xpgo", "prof", Path))
    return createStringError("cannot make a temporary file (" +
                             Problem.message() + "); set TMPDIR");
  FileRemover Remover(Path);
  if (Error Problem = Whole->writeRenamed(Names, Path))
    return Problem;
  return errorOrToExpected(MemoryBuffer::getFile(Path));
}

Error SampleUsePass::apply(Module &M, ModuleAnalysisManager &MAM) const {
  std::unique_ptr<MemoryBuffer> Bytes;
  if (Error Problem = readTidied(Config.Profile).moveInto(Bytes))
    return Problem;
  Expected<SampleFile> Profile = SampleFile::read(*Bytes, M.getContext(), &M);
  if (!Profile)
    return Profile.takeError();

  std::shared_ptr<SymbolRemappingReader> Remapping;
  if (!Config.Remapping.empty()) {
    if (Error Problem = readRemapping(Config.Remapping).moveInto(Remapping))
      return Problem;
    if (Profile->hasOnlyHashes())
      reportWarning(M, "xpgo: '" + Config.Remapping +
                           "' cannot apply to the MD5 names in '" +
                           Config.Profile + "'; make it without --use-md5");
  }

  std::vector<FunctionId> InProfile = Profile->names();
  SampleNames Names = matchSampleNames(
      InProfile, functionsOf(M, Config.AfterLink), Remapping.get());
  reportAmbiguities(M, Names);
  auto Renamed = rename(*Bytes, Names, M.getContext());
  if (!Renamed)
    return Renamed.takeError();

  auto Files = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  cantFail(errorCodeToError(Files->setCurrentWorkingDirectory("/")));
  Files->addFile(Config.Profile, 0, std::move(*Renamed));
  SampleProfileLoaderPass(Config.Profile, "", Phase, Files,
                          /*DisableSampleProfileInlining=*/!Optimizes,
                          /*UseFlattenedProfile=*/!Optimizes)
      .run(M, MAM);
  if (Phase == ThinOrFullLTOPhase::ThinLTOPreLink)
    importOtherSpellings(M, InProfile,
                         MAM.getResult<ProfileSummaryAnalysis>(M));
  return Error::success();
}

PreservedAnalyses SampleUsePass::run(Module &M, ModuleAnalysisManager &MAM) {
  if (Error Problem = apply(M, MAM))
    reportError(M, toString(std::move(Problem)));
  return PreservedAnalyses::none();
}

} // namespace xpgo
