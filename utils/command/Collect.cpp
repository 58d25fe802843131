//===- Collect.cpp - Take the new counts of running programs --------------===//

#include "Cache.h"
#include "Commands.h"
#include "Ledger.h"
#include "Merge.h"
#include "Messages.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace xpgo {

/// Adds \p Gain to what \p Output holds.
static Error addToOutput(ProfileSum &Gain, const std::string &Output) {
  if (Gain.empty())
    return createStringError(
        "no raw profile could be read; delete the damaged ones");
  uint64_t Size = 0;
  if (!sys::fs::file_size(Output, Size) && Size)
    if (Error Problem = sumProfileFiles(Output, Gain, printWarning))
      return Problem;
  auto Bytes = Gain.write(printWarning);
  if (!Bytes)
    return Bytes.takeError();
  return writeAtomically(Output, (*Bytes)->getBuffer());
}

Error runCollect(CommandLine &Line) {
  cl::cat Own(Line.Category);
  cl::opt<std::string> Input(cl::Positional, cl::Required, Own,
                             cl::desc("<folder>"));
  cl::opt<std::string> Output("output", cl::Required, cl::value_desc("file"),
                              Own,
                              cl::desc("The profile to write, or to add to"));
  cl::alias Short("o", cl::aliasopt(Output), cl::desc("Short for --output"));
  cl::opt<std::string> GivenLedger(
      "ledger", cl::value_desc("folder"), Own,
      cl::desc("Where to keep what has been collected (default: the input's "
               "name with .collected)"));
  Line.parse(
      "Take the counts that running programs have made since the last time.");

  if (Error Problem =
          joinErrors(checkWritable(Output, "the profile", "--output"),
                     checkReplaceable(Output)))
    return Problem;
  if (!sys::fs::is_directory(Input))
    return createStringError("'" + Input +
                             "' is not a folder; give the one that the program "
                             "writes its profile in");
  auto Files = findRawProfiles(Input, printWarning);
  if (!Files)
    return Files.takeError();
  Expected<Ledger> Taken = Ledger::open(Input, GivenLedger);
  if (!Taken)
    return Taken.takeError();
  ProfileSum Gain;
  for (const std::string &File : *Files)
    if (Error Problem = Taken->take(File, Gain))
      return Problem;
  // The output comes first: a kill after it repeats counts, and loses none.
  if (Error Problem = addToOutput(Gain, Output))
    return Problem;
  return Taken->save();
}

} // namespace xpgo
