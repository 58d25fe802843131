//===- Damage.cpp - What is wrong with one profile file -------------------===//

#include "Profile/Damage.h"

using namespace llvm;

namespace xpgo {

std::string Damage::describe(Error Reason) {
  std::string Text = toString(std::move(Reason));
  if (FirstReason.empty())
    FirstReason = Text;
  return Text;
}

void Damage::leaveOutBytes(uint64_t Size, Error Reason) {
  std::string Text = describe(std::move(Reason));
  if (BytesReason.empty())
    BytesReason = Text;
  Bytes += Size;
}

void Damage::leaveOutFunction(StringRef Name, Error Reason) {
  constexpr size_t MaxExamples = 3;
  std::string Text = describe(std::move(Reason));
  if (Functions.insert(Name).second && Examples.size() < MaxExamples)
    Examples.emplace_back(Name, Text);
}

void Damage::note(Error Reason) {
  std::string Text = describe(std::move(Reason));
  if (Note.empty())
    Note = Text;
}

void Damage::report(StringRef Path, uint64_t FileSize,
                    WarningHandler Warn) const {
  auto Say = [&](const Twine &What, const Twine &Reason) {
    Warn(What + " '" + Path + "': " + Reason + "; delete it or train again");
  };
  if (!BytesReason.empty())
    Say("left out " + Twine(Bytes) + " of the " + Twine(FileSize) + " bytes of",
        BytesReason);
  for (const auto &[Name, Reason] : Examples)
    Say("left out counts of '" + Name + "' in", Reason);
  if (size_t More = Functions.size() - Examples.size())
    Say("left out counts of " + Twine(More) + " more function(s) in",
        "it is damaged");
  if (!Note.empty() && Note != BytesReason)
    Say("used what is intact of", Note);
}

} // namespace xpgo
