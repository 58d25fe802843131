//===- ProfileFiles.cpp - Find, merge and open profiles of any format -----===//

#include "Profile/ProfileFiles.h"
#include "Profile/FormatCheck.h"
#include "Profile/ProfileCopy.h"
#include "Profile/ProfileSum.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace xpgo {

static constexpr StringLiteral HowToTrain =
    "build with -fprofile-generate, run the program, and give -fprofile-use "
    "the folder that it wrote to";

static Error unusable(StringRef Path, const Twine &Reason) {
  return createStringError("cannot use profile '" + Path + "': " + Reason +
                           "; to make one, " + HowToTrain);
}

bool looksLikeProfile(StringRef Path) {
  if (is_contained({".profraw", ".profdata", ".proftext"},
                   sys::path::extension(Path)))
    return true;
  auto Magic = MemoryBuffer::getFileSlice(Path, sizeof(uint64_t), 0);
  return Magic && formatOf((*Magic)->getBuffer()) != ProfileFormat::Other;
}

static sys::TimePoint<> modified(StringRef Path) {
  sys::fs::file_status Status;
  return sys::fs::status(Path, Status) ? sys::TimePoint<>()
                                       : Status.getLastModificationTime();
}

bool isUsableProfile(StringRef Path) {
  return !errorToBool(
      mergeProfileFiles(Path.str(), [](const Twine &) {}).takeError());
}

/// A search would pass over such a folder or profile in silence.
static std::error_code troubleReaching(StringRef Path, bool Descends) {
  sys::fs::file_status Status;
  std::error_code Problem = sys::fs::status(Path, Status);
  if (Problem)
    return looksLikeProfile(Path) ? Problem : std::error_code();
  if (Descends && sys::fs::is_directory(Status))
    std::ignore = sys::fs::directory_iterator(Path, Problem);
  return Problem;
}

Expected<std::vector<std::string>>
findProfileFiles(StringRef Path, WarningHandler Warn, StringRef Except,
                 function_ref<bool(StringRef)> IsUsable) {
  sys::fs::file_status Status;
  if (std::error_code Problem = sys::fs::status(Path, Status))
    return unusable(Path, Problem.message());
  if (!sys::fs::is_directory(Status))
    return std::vector{Path.str()};

  SmallString<128> Merged(Path);
  sys::path::append(Merged, "default.profdata");
  auto IsWanted = [&](StringRef File) {
    return sys::fs::is_regular_file(File) &&
           !sys::path::filename(File).starts_with(".") &&
           !sys::fs::equivalent(File, Except) && looksLikeProfile(File);
  };
  bool HasMerged = IsWanted(Merged) && IsUsable(Merged);
  // The working folder, which is the default, may hold a whole project.
  bool Descends = Path != "." && !HasMerged;
  std::vector<std::string> Files;
  std::error_code Problem;
  for (sys::fs::recursive_directory_iterator
           Entry(Path, Problem, /*follow_symlinks=*/false),
       End;
       Entry != End && !Problem; Entry.increment(Problem)) {
    if (!Descends)
      Entry.no_push();
    if (IsWanted(Entry->path()))
      Files.push_back(Entry->path());
    else if (auto Trouble = troubleReaching(Entry->path(), Descends);
             Trouble && !HasMerged)
      Warn("left out all of '" + Entry->path() + "': " + Trouble.message() +
           "; make it readable, or delete it");
  }
  if (Problem)
    return unusable(Path, Problem.message());
  if (Files.empty())
    return unusable(Path,
                    Twine("the folder holds no .profraw or .profdata file") +
                        (Except.empty() ? "" : " other than the output"));
  sort(Files);
  if (!HasMerged)
    return Files;

  // Clang reads only this file, which was most likely merged from the others.
  auto Newer = find_if(Files, [&](StringRef File) {
    return File.ends_with(".profraw") && modified(File) > modified(Merged);
  });
  if (Newer != Files.end())
    Warn("using '" + Merged + "', though '" + *Newer +
         "' is newer; delete the first to use the raw profiles");
  return std::vector{Merged.str().str()};
}

Expected<std::unique_ptr<MemoryBuffer>>
mergeProfileFiles(ArrayRef<std::string> Files, WarningHandler Warn) {
  if (auto First = MemoryBuffer::getFile(Files[0]);
      Files.size() == 1 && First &&
      formatOf((*First)->getBuffer()) == ProfileFormat::Indexed) {
    if (Error Problem =
            IndexedProfile::open(MemoryBuffer::getMemBuffer(**First))
                .takeError())
      return unusable(Files[0], toString(std::move(Problem)));
    return std::move(*First);
  }

  // A fixed split, so that the result does not depend on the machine.
  constexpr size_t NumParts = 4;
  std::array<ProfileSum, NumParts> Parts;
  std::vector<Omission> Omissions(Files.size());
  parallelFor(0, NumParts, [&](size_t Part) {
    for (size_t Index = Part; Index < Files.size(); Index += NumParts) {
      if (auto Bytes = readCopy(Files[Index])) {
        Omissions[Index] = Parts[Part].addFile((*Bytes)->getBuffer());
      } else {
        uint64_t Size = 0;
        std::ignore = sys::fs::file_size(Files[Index], Size);
        Omissions[Index] = {toString(Bytes.takeError()), Size, Size};
      }
    }
  });
  ProfileSum &Sum = Parts.front();
  for (ProfileSum &Part : drop_begin(Parts))
    Sum.add(std::move(Part));

  if (Sum.empty())
    return unusable(Files[0], Omissions[0].Reason);
  for (auto [File, Left] : zip(Files, Omissions))
    if (!Left.Reason.empty())
      Warn("left out " + Twine(Left.Bytes) + " of the " + Twine(Left.FileSize) +
           " bytes of '" + File + "': " + Left.Reason +
           "; delete it or train again");
  return Sum.write(Warn);
}

Expected<IndexedProfile>
openProfile(StringRef Path, IndexedProfile::Trust Level, WarningHandler Warn) {
  std::unique_ptr<MemoryBuffer> Bytes;
  if (Level == IndexedProfile::AlreadyChecked) {
    if (Error Problem =
            errorOrToExpected(MemoryBuffer::getFile(Path)).moveInto(Bytes))
      return unusable(Path, toString(std::move(Problem)));
  } else {
    auto Files = findProfileFiles(Path, Warn);
    if (!Files)
      return Files.takeError();
    if (Error Problem = mergeProfileFiles(*Files, Warn).moveInto(Bytes))
      return Problem;
  }
  return IndexedProfile::open(std::move(Bytes), IndexedProfile::AlreadyChecked);
}

} // namespace xpgo
