//===- SampleUsePass.cpp - Apply a sample profile to a module -------------===//

#include "Samples/SampleUsePass.h"
#include "Diagnostics.h"
#include "LLVMVersion.h"
#include "Samples/HashedNames.h"
#include "Samples/Imports.h"
#include "Samples/SampleFile.h"
#include "Samples/SampledFunctions.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Transforms/IPO/SampleProfile.h"

using namespace llvm;
using namespace llvm::sampleprof;

namespace xpgo {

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
rename(MemoryBufferRef Bytes, SampleFile &Profile, const SampleNames &Names) {
  if (Names.Renamed.empty())
    return MemoryBuffer::getMemBuffer(Bytes);
  if (Error Problem = Profile.readAllRecords())
    return Problem;
  SmallString<128> Path;
  if (std::error_code Problem =
          sys::fs::createTemporaryFile("xpgo", "prof", Path))
    return createStringError("cannot make a temporary file (" +
                             Problem.message() + "); set TMPDIR");
  FileRemover Remover(Path);
  if (Error Problem = Profile.writeRenamed(Names, Path))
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

  std::unique_ptr<RemappingFile> Remapping;
  if (!Config.Remapping.empty())
    if (Error Problem =
            RemappingFile::open(Config.Remapping).moveInto(Remapping))
      return Problem;

  Expected<SampleNames> Names =
      Profile->hasOnlyHashes()
          ? matchHashedNames(M, *Profile, Remapping.get(), Config)
          : matchSampleNames(Profile->names(), functionsOf(M, Config.AfterLink),
                             Remapping.get());
  if (!Names)
    return Names.takeError();
  reportAmbiguities(M, *Names);
  auto Renamed = rename(*Bytes, *Profile, *Names);
  if (!Renamed)
    return Renamed.takeError();

  if (Phase == ThinOrFullLTOPhase::ThinLTOPreLink)
    noteProfileNames(M, *Names, /*CallersSeeNames=*/!Profile->hasOnlyHashes());

  auto Files = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  cantFail(errorCodeToError(Files->setCurrentWorkingDirectory("/")));
  Files->addFile(Config.Profile, 0, std::move(*Renamed));
  makeSampleLoader<SampleProfileLoaderPass>(Config.Profile, Phase, Files,
                                            Optimizes)
      .run(M, MAM);
  if (Phase == ThinOrFullLTOPhase::ThinLTOPreLink)
    importOtherSpellings(M, Profile->names(),
                         MAM.getResult<ProfileSummaryAnalysis>(M));
  return Error::success();
}

PreservedAnalyses SampleUsePass::run(Module &M, ModuleAnalysisManager &MAM) {
  if (Error Problem = apply(M, MAM))
    reportError(M, toString(std::move(Problem)));
  return PreservedAnalyses::none();
}

} // namespace xpgo
