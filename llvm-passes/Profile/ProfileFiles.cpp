//===- ProfileFiles.cpp - Find, merge and open profiles of any format -----===//

#include "Profile/ProfileFiles.h"
#include "Profile/FormatCheck.h"
#include "Profile/ProfileSum.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/Path.h"
#include <mutex>

using namespace llvm;

namespace xpgo {

static constexpr StringLiteral HowToTrain =
    "build with -fprofile-generate, run the program, and give -fprofile-use "
    "the folder that it wrote to";

static Error unusable(StringRef Path, const Twine &Reason) {
  return createStringError("cannot use profile '" + Path + "': " + Reason +
                           "; to make one, " + HowToTrain);
}

static ProfileFormat formatOfFile(StringRef Path) {
  // What is read from a pipe is gone.
  if (!sys::fs::is_regular_file(Path))
    return ProfileFormat::Other;
  return formatOf(SparseFile(Path).read(0, sizeof(uint64_t)));
}

bool looksLikeProfile(StringRef Path) {
  return is_contained({".profraw", ".profdata", ".proftext"},
                      sys::path::extension(Path)) ||
         formatOfFile(Path) != ProfileFormat::Other;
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

/// In order of name.
static Expected<std::vector<std::string>>
searchFolder(StringRef Folder, function_ref<bool(StringRef)> IsWanted,
             WarningHandler Warn) {
  // The working folder, which is the default, may hold a whole project.
  bool Descends = Folder != ".";
  std::vector<std::string> Files;
  std::error_code Problem;
  for (sys::fs::recursive_directory_iterator
           Entry(Folder, Problem, /*follow_symlinks=*/false),
       End;
       Entry != End && !Problem; Entry.increment(Problem)) {
    if (!Descends)
      Entry.no_push();
    if (IsWanted(Entry->path()))
      Files.push_back(Entry->path());
    else if (Warn)
      if (std::error_code Trouble = troubleReaching(Entry->path(), Descends))
        Warn("left out all of '" + Entry->path() + "': " + Trouble.message() +
             "; make it readable, or delete it");
  }
  if (Problem)
    return unusable(Folder, Problem.message());
  sort(Files);
  return Files;
}

Expected<std::vector<std::string>>
findProfileFiles(StringRef Path, WarningHandler Warn, StringRef Except,
                 function_ref<bool(StringRef)> IsUsable) {
  sys::fs::file_status Status;
  if (std::error_code Problem = sys::fs::status(Path, Status))
    return unusable(Path, Problem.message());
  if (!sys::fs::is_directory(Status))
    return std::vector{Path.str()};

  auto IsProfile = [&](StringRef File) {
    return sys::fs::is_regular_file(File) &&
           !sys::path::filename(File).starts_with(".") &&
           !sys::fs::equivalent(File, Except) && looksLikeProfile(File);
  };
  SmallString<128> Merged(Path);
  sys::path::append(Merged, "default.profdata");
  if (!IsProfile(Merged) || !IsUsable(Merged)) {
    auto Files = searchFolder(Path, IsProfile, Warn);
    if (Files && Files->empty())
      return unusable(Path,
                      Twine("the folder holds no .profraw or .profdata file") +
                          (Except.empty() ? "" : " other than the output"));
    return Files;
  }

  // Clang reads only that file, which was most likely merged from the raw ones.
  // Later runs add to those, so a sum of both would count the first runs twice.
  sys::TimePoint<> MergedAt = modified(Merged);
  auto IsRaw = [&](StringRef File) {
    return IsProfile(File) && formatOfFile(File) == ProfileFormat::Raw;
  };
  // The name comes first, since each compilation searches the folder again.
  auto IsNewer = [&](StringRef File) {
    return sys::path::extension(File).starts_with(".prof") &&
           modified(File) > MergedAt && IsRaw(File);
  };
  auto Newer = searchFolder(Path, IsNewer, nullptr);
  if (!Newer)
    return Newer;
  auto Usable = find_if(*Newer, IsUsable);
  if (Usable == Newer->end())
    return std::vector{Merged.str().str()};
  Warn("using the raw profiles in place of '" + Merged + "', since '" +
       *Usable +
       "' is newer; merge them again, or name the file that you want");
  return searchFolder(Path, IsRaw, Warn);
}

Expected<std::vector<std::string>> findRawProfiles(StringRef Path,
                                                   WarningHandler Warn) {
  auto Files = findProfileFiles(Path, Warn, /*Except=*/"",
                                /*IsUsable=*/[](StringRef) { return false; });
  if (!Files)
    return Files;
  erase_if(*Files, [](StringRef File) {
    return formatOfFile(File) != ProfileFormat::Raw;
  });
  if (Files->empty())
    return unusable(Path, "no program has counted there");
  return Files;
}

static bool canBeUsedAsItIs(MemoryBufferRef Indexed) {
  auto Profile = expectedToOptional(
      IndexedProfile::open(MemoryBuffer::getMemBuffer(Indexed)));
  return Profile && Profile->suitsLLVM();
}

std::unique_ptr<MemoryBuffer> soleIndexedProfile(ArrayRef<std::string> Files) {
  if (Files.size() == 1 && formatOfFile(Files[0]) == ProfileFormat::Indexed)
    if (auto Only = MemoryBuffer::getFile(Files[0]);
        Only && canBeUsedAsItIs(**Only))
      return std::move(*Only);
  return nullptr;
}

Error sumProfileFiles(ArrayRef<std::string> Files, ProfileSum &Sum,
                      WarningHandler Warn, BinaryVisitor Visit) {
  std::mutex Visiting;
  auto VisitAlone = [&](const std::string &BuildID, FunctionTable &Counts) {
    std::lock_guard Lock(Visiting);
    Visit(BuildID, Counts);
  };
  // A fixed split, so that the result does not depend on the machine.
  constexpr size_t NumParts = 4;
  std::array<ProfileSum, NumParts> Parts;
  std::vector<Damage> Damages(Files.size());
  std::vector<uint64_t> Sizes(Files.size());
  parallelFor(0, NumParts, [&](size_t Part) {
    if (Visit)
      Parts[Part].keepBinariesApart(VisitAlone);
    for (size_t Index = Part; Index < Files.size(); Index += NumParts) {
      SparseFile File(Files[Index]);
      Damages[Index] = Parts[Part].addFile(File);
      Sizes[Index] = File.size();
    }
    Parts[Part].joinBinaries();
  });
  for (ProfileSum &Part : Parts)
    Sum.add(std::move(Part));

  if (!Sum.hasCounts())
    for (auto [File, Found] : zip(Files, Damages))
      if (!Found.empty())
        return unusable(File, Found.firstReason());
  if (Sum.empty())
    return unusable(Files[0], "it holds no functions");
  for (auto [File, Size, Found] : zip(Files, Sizes, Damages))
    Found.report(File, Size, Warn);
  return Error::success();
}

Expected<std::unique_ptr<MemoryBuffer>>
mergeProfileFiles(ArrayRef<std::string> Files, WarningHandler Warn) {
  if (std::unique_ptr<MemoryBuffer> Only = soleIndexedProfile(Files))
    return Only;
  ProfileSum Sum;
  if (Error Problem = sumProfileFiles(Files, Sum, Warn))
    return Problem;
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
