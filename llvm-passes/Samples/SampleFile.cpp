//===- SampleFile.cpp - Read a sample profile, and rename its functions ---===//
//
// LLVM's readers keep a profile's traits in static variables, which all the
// ThinLTO back ends of a process share. So a renamed profile keeps the format
// and the flags of its source: every thread then stores the same values.
//
//===----------------------------------------------------------------------===//

#include "Samples/SampleFile.h"
#include "LLVMVersion.h"
#include "Profile/TextFile.h"
#include "llvm/ProfileData/SampleProfWriter.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace llvm::sampleprof;

namespace xpgo {

Expected<std::unique_ptr<MemoryBuffer>> readTidied(StringRef Path) {
  auto Bytes = MemoryBuffer::getFile(Path);
  if (!Bytes)
    return createStringError("cannot read the sample profile '" + Path +
                             "': " + Bytes.getError().message());
  if (std::optional<std::string> Text = tidyText((*Bytes)->getBuffer()))
    return MemoryBuffer::getMemBufferCopy(*Text, Path);
  return std::move(*Bytes);
}

/// LLVM knows text by its first line, and gives no number if that one is bad.
static Error explain(MemoryBufferRef Bytes, std::error_code Problem) {
  StringRef Path = Bytes.getBufferIdentifier();
  if (Problem != sampleprof_error::unrecognized_format ||
      Bytes.getBuffer().contains('\0'))
    return createStringError("'" + Path + "' is not a valid sample profile (" +
                             Problem.message() +
                             "); make it again with llvm-profgen");
  line_iterator First(Bytes, /*SkipBlanks=*/true, '#');
  if (First.is_at_eof())
    return createStringError("the sample profile '" + Path +
                             "' is empty; make it again with llvm-profgen");
  return createStringError(Path + ":" + Twine(First.line_number()) +
                           ": a sample profile starts with 'NAME:TOTAL:HEAD'");
}

Expected<SampleFile> SampleFile::read(MemoryBufferRef Bytes,
                                      LLVMContext &Context, const Module *For) {
  std::unique_ptr<MemoryBuffer> View = MemoryBuffer::getMemBuffer(Bytes);
  auto Reader = SampleProfileReader::create(
      View, Context, *vfs::getRealFileSystem(), FSDiscriminatorPass::PassLast);
  if (!Reader)
    return explain(Bytes, Reader.getError());
  (*Reader)->setModule(For);
  // read() would only add a store to one of those static variables.
  if (std::error_code Problem = (*Reader)->readImpl())
    return explain(Bytes, Problem);
  SampleFile File;
  File.Reader = std::move(*Reader);
  File.Context = &Context;
  if (For && File.Reader->getFormat() == SPF_Ext_Binary)
    File.Source = Bytes;
  return File;
}

Error SampleFile::readAllRecords() {
  return Source ? read(*Source, *Context, nullptr).moveInto(*this)
                : Error::success();
}

static void listNames(const FunctionSamples &Samples,
                      std::vector<FunctionId> &Names) {
  Names.push_back(Samples.getFunction());
  for (const SampleContextFrame &Frame :
       Samples.getContext().getContextFrames())
    Names.push_back(Frame.Func);
  for (const SampleRecord &Line : make_second_range(Samples.getBodySamples()))
    append_range(Names, make_first_range(Line.getCallTargets()));
  for (const auto &Site : make_second_range(Samples.getCallsiteSamples()))
    for (const FunctionSamples &Inlined : make_second_range(Site))
      listNames(Inlined, Names);
}

std::vector<FunctionId> SampleFile::names() const {
  std::vector<FunctionId> Names = nameTableOf<FunctionId>(*Reader);
  if (Names.empty())
    for (const auto &Record : Reader->getProfiles())
      listNames(Record.second, Names);
  return Names;
}

namespace {

class Renamer {
public:
  explicit Renamer(const SampleNames &Names) : Names(Names) {}

  void add(const FunctionSamples &Record) {
    SampleContext Context(rename(Record.getFunction()));
    if (Record.getContext().hasContext()) {
      SampleContextFrameVector &Frames =
          Contexts.emplace_back(Record.getContext().getContextFrames());
      for (SampleContextFrame &Frame : Frames)
        Frame.Func = rename(Frame.Func);
      Context.setContext(Frames);
    }
    addTo(Records.create(Context), Record);
  }

  SampleProfileMap Records;

private:
  FunctionId rename(FunctionId Name) const {
    auto Found = Names.Renamed.find(Name.getHashCode());
    if (Found == Names.Renamed.end())
      return Name;
    FunctionId New{StringRef(Found->second)};
    return Name.isStringRef() ? New : FunctionId(New.getHashCode());
  }

  void addTo(FunctionSamples &Sum, const FunctionSamples &Samples) const {
    Sum.getContext().setAllAttributes(Samples.getContext().getAllAttributes());
    Sum.setFunctionHash(Samples.getFunctionHash());
    Sum.addTotalSamples(Samples.getTotalSamples());
    Sum.addHeadSamples(Samples.getHeadSamples());
    for (const auto &[Place, Line] : Samples.getBodySamples()) {
      Sum.addBodySamples(Place.LineOffset, Place.Discriminator,
                         Line.getSamples());
      for (const auto &[Target, Count] : Line.getCallTargets())
        Sum.addCalledTargetSamples(Place.LineOffset, Place.Discriminator,
                                   rename(Target), Count);
    }
    for (const auto &[Place, Site] : Samples.getCallsiteSamples()) {
      for (const auto &[Callee, Inlined] : Site) {
        FunctionSamples &Copy = Sum.functionSamplesAt(Place)[rename(Callee)];
        Copy.setFunction(rename(Callee));
        addTo(Copy, Inlined);
      }
    }
  }

  const SampleNames &Names;
  std::list<SampleContextFrameVector> Contexts;
};

} // namespace

Error SampleFile::writeRenamed(const SampleNames &Names, StringRef Path) const {
  Renamer Renaming(Names);
  for (const auto &Record : Reader->getProfiles())
    Renaming.add(Record.second);

  // The writer sets this flag only if it sees such a name.
  SampleContextFrame Unique(FunctionId(StringRef("xpgo.__uniq.0")), {0, 0});
  if (Reader->getFormat() == SPF_Ext_Binary && FunctionSamples::HasUniqSuffix)
    Renaming.Records.create(Reader->profileIsCS()
                                ? SampleContext(SampleContextFrames(Unique))
                                : SampleContext(Unique.Func));

  // LLVM reads GCC's format, but cannot write it.
  auto Writer = SampleProfileWriter::create(
      Path, Reader->getFormat() == SPF_GCC ? SPF_Binary : Reader->getFormat());
  if (!Writer)
    return createFileError(Path, Writer.getError());
  std::unique_ptr<ProfileSymbolList> Symbols = Reader->getProfileSymbolList();
  (*Writer)->setProfileSymbolList(Symbols.get());
  if (Reader->useMD5())
    (*Writer)->setUseMD5();
  if (Reader->getSummary().isPartialProfile())
    (*Writer)->setPartialProfile();
  return errorCodeToError((*Writer)->write(Renaming.Records));
}

} // namespace xpgo
