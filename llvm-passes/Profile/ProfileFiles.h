//===- ProfileFiles.h - Find, merge and open profiles of any format -------===//

#ifndef XPGO_PROFILE_PROFILEFILES_H
#define XPGO_PROFILE_PROFILEFILES_H

#include "Profile/Damage.h"
#include "Profile/IndexedProfile.h"

namespace xpgo {

class FunctionTable;
class ProfileSum;

/// Sees, and may change, the counts that one binary wrote, before they join the
/// sum. They may come in several parts. The ID is in hexadecimal, or empty.
using BinaryVisitor =
    llvm::function_ref<void(const std::string &BuildID, FunctionTable &Counts)>;

/// By its name or its first bytes, so a damaged profile counts too.
bool looksLikeProfile(llvm::StringRef Path);

/// Whether mergeProfileFiles would take it alone.
bool isUsableProfile(llvm::StringRef Path);

/// The file at \p Path, or the profiles in that folder but \p Except, by name.
/// A default.profdata that \p IsUsable stands for the others, unless a raw one
/// is newer: then only the raw ones count.
llvm::Expected<std::vector<std::string>> findProfileFiles(
    llvm::StringRef Path, WarningHandler Warn, llvm::StringRef Except = "",
    llvm::function_ref<bool(llvm::StringRef)> IsUsable = isUsableProfile);

/// The same, but only the files that programs count in.
llvm::Expected<std::vector<std::string>> findRawProfiles(llvm::StringRef Path,
                                                         WarningHandler Warn);

/// Adds \p Files up into a checked, indexed profile. What is damaged is left
/// out with a warning, unless that leaves no counts. One sound indexed file
/// comes back as it is, under its own name.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
mergeProfileFiles(llvm::ArrayRef<std::string> Files, WarningHandler Warn);

/// The two cases of mergeProfileFiles. The first is null unless it applies.
std::unique_ptr<llvm::MemoryBuffer>
soleIndexedProfile(llvm::ArrayRef<std::string> Files);
llvm::Error sumProfileFiles(llvm::ArrayRef<std::string> Files, ProfileSum &Sum,
                            WarningHandler Warn, BinaryVisitor Visit = nullptr);

/// Opens whatever -fprofile-use accepts.
llvm::Expected<IndexedProfile> openProfile(llvm::StringRef Path,
                                           IndexedProfile::Trust Level,
                                           WarningHandler Warn);

} // namespace xpgo

#endif
