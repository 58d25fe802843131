//===- ProfileSum.h - Add profiles together -------------------------------===//

#ifndef XPGO_PROFILE_PROFILESUM_H
#define XPGO_PROFILE_PROFILESUM_H

#include "Profile/TextProfile.h"
#include "llvm/ProfileData/InstrProfWriter.h"

namespace xpgo {

/// What could not be used of a file. No reason means that all of it was.
struct Omission {
  std::string Reason;
  uint64_t Bytes = 0;
  uint64_t FileSize = 0;
};

class ProfileSum {
public:
  /// Adds every intact profile in a file of any format.
  Omission addFile(llvm::StringRef Bytes);
  void add(ProfileSum &&Other);

  bool empty() { return Writer.getProfileData().empty(); }
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
  write(llvm::function_ref<void(const llvm::Twine &)> Warn);

private:
  void addRawFile(llvm::StringRef Bytes, Omission &Left);
  llvm::Error addRaw(llvm::StringRef Bytes);
  llvm::Error addIndexed(llvm::StringRef Bytes);
  llvm::Error addText(llvm::StringRef Bytes);
  /// Adds all of \p Profile, or nothing.
  llvm::Error add(ParsedProfile Profile);
  void addKind(llvm::InstrProfKind Kind);
  void noteClash(llvm::Error Problem);

  llvm::InstrProfWriter Writer;
  bool MixesKinds = false;
  uint64_t NumClashes = 0;
};

} // namespace xpgo

#endif
