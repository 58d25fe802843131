//===- Progress.cpp - How far a cycle has come, for --resume --------------===//

#include "Progress.h"
#include "Cache.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace xpgo {

static constexpr StringLiteral FileName = "progress.json";

// The JSON library finds these by their arguments, which rules out an unnamed
// namespace.
static json::Value toJSON(const Builder::Product &One) {
  return json::Object{{"source", One.Entry.Source},
                      {"output", One.Entry.Output},
                      {"is_link", One.Entry.IsLink},
                      {"source_status", One.SourceStatus},
                      {"output_status", One.OutputStatus}};
}

static bool fromJSON(const json::Value &Value, Builder::Product &One,
                     json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  return Fields && Fields.map("source", One.Entry.Source) &&
         Fields.map("output", One.Entry.Output) &&
         Fields.map("is_link", One.Entry.IsLink) &&
         Fields.map("source_status", One.SourceStatus) &&
         Fields.map("output_status", One.OutputStatus);
}

static bool fromJSON(const json::Value &Value, Progress &Read,
                     json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  return Fields && Fields.map("settings", Read.Settings) &&
         Fields.map("steps_done", Read.StepsDone) &&
         Fields.map("whole_program", Read.WholeProgram) &&
         Fields.map("plain_seconds", Read.PlainSeconds) &&
         Fields.map("trained_sources", Read.TrainedSources) &&
         Fields.map("products", Read.Products);
}

static std::optional<Progress> read(const Twine &Path) {
  auto Text = MemoryBuffer::getFile(Path);
  return Text ? expectedToOptional(json::parse<Progress>((*Text)->getBuffer()))
              : std::nullopt;
}

std::optional<Progress> Progress::latest(StringRef Target) {
  std::optional<Progress> Latest;
  sys::TimePoint<> LatestTime;
  std::error_code Problem;
  for (sys::fs::directory_iterator
           Folder(expectedToOptional(Workspace::projectFolder()).value_or(""),
                  Problem),
       End;
       Folder != End && !Problem; Folder.increment(Problem)) {
    std::string Path = Folder->path() + "/" + FileName.str();
    std::optional<Progress> One = read(Path);
    sys::fs::file_status Status;
    if (One &&
        (Target.empty() || is_contained(One->Settings["target"], Target)) &&
        !sys::fs::status(Path, Status) &&
        Status.getLastModificationTime() > LatestTime) {
      Latest = std::move(One);
      LatestTime = Status.getLastModificationTime();
    }
  }
  return Latest;
}

Expected<Progress> Progress::load(const Workspace &Work) {
  if (std::optional<Progress> Read = read(Work.path(FileName)))
    return std::move(*Read);
  return createStringError(
      "there is nothing to resume for this folder and target: the last run "
      "succeeded, or none of its steps did; leave out --resume");
}

Error Progress::save(const Workspace &Work) const {
  json::Object Options;
  for (const auto &[Name, Value] : Settings)
    Options[Name] = Value;
  json::Value All = json::Object{
      {"settings", std::move(Options)},    {"steps_done", StepsDone},
      {"whole_program", WholeProgram},     {"plain_seconds", PlainSeconds},
      {"trained_sources", TrainedSources}, {"products", Products}};
  return writeAtomically(Work.path(FileName), formatv("{0}", All).str());
}

Error Progress::discard(const Workspace &Work) {
  return errorCodeToError(sys::fs::remove(Work.path(FileName)));
}

} // namespace xpgo
