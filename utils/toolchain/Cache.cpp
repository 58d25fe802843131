//===- Cache.cpp - Keep what is slow to make ------------------------------===//

#include "Cache.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace xpgo {

void CacheKey::add(StringRef Text) {
  Hash.update(utostr(Text.size()) + ":");
  Hash.update(Text);
}

void CacheKey::addStatusOf(StringRef Path) {
  add(Path);
  struct stat Status = {};
  stat(Path.str().c_str(), &Status);
  // The change time moves even when a copy restores the modification time.
  for (uint64_t Number : std::initializer_list<uint64_t>{
           Status.st_dev, Status.st_ino, static_cast<uint64_t>(Status.st_size),
           static_cast<uint64_t>(Status.st_ctim.tv_sec),
           static_cast<uint64_t>(Status.st_ctim.tv_nsec)})
    add(utostr(Number));
}

void CacheKey::addContentsOf(StringRef Path) {
  auto Bytes = MemoryBuffer::getFile(Path);
  add(Bytes ? (*Bytes)->getBuffer() : "");
}

std::string CacheKey::name() {
  return toHex(Hash.final<16>(), /*LowerCase=*/true);
}

static bool makeWritable(const Twine &Folder) {
  return !sys::fs::create_directories(Folder, /*IgnoreExisting=*/true,
                                      sys::fs::owner_all) &&
         sys::fs::can_write(Folder);
}

Expected<std::string> cacheFolder(StringRef Part) {
  SmallString<128> Folder;
  if (sys::path::cache_directory(Folder) && sys::path::is_absolute(Folder) &&
      makeWritable(Folder + "/xpgo/" + Part))
    return (Folder + "/xpgo/" + Part).str();

  sys::path::system_temp_directory(/*ErasedOnReboot=*/true, Folder);
  sys::path::append(Folder, "xpgo-cache-" + Twine(geteuid()));
  std::ignore = sys::fs::make_absolute(Folder);
  // Code from here is linked into programs, so no one else may have made it.
  sys::fs::file_status Status;
  if (makeWritable(Folder) &&
      !sys::fs::status(Folder, Status, /*follow=*/false) &&
      sys::fs::is_directory(Status) && Status.getUser() == geteuid() &&
      makeWritable(Folder + "/" + Part))
    return (Folder + "/" + Part).str();
  return createStringError(
      "cannot make a cache in the home folder or in '" + Folder +
      "'; set XDG_CACHE_HOME to a folder that you can write");
}

void remember(StringRef Name, StringRef Answer) {
  if (auto Folder = expectedToOptional(cacheFolder("answers")))
    consumeError(writeAtomically(*Folder + "/" + Name.str(), Answer));
}

std::optional<std::string> recall(StringRef Name) {
  if (auto Folder = expectedToOptional(cacheFolder("answers")))
    if (auto Answer = MemoryBuffer::getFile(*Folder + "/" + Name))
      return (*Answer)->getBuffer().str();
  return std::nullopt;
}

Error makeOnce(StringRef Path, function_ref<Error()> Make) {
  if (sys::fs::exists(Path))
    return Error::success();
  std::string LockPath = (Path + ".lock").str();
  std::error_code Problem;
  raw_fd_ostream LockFile(LockPath, Problem, sys::fs::CD_OpenAlways);
  if (Problem)
    return createFileError(LockPath, Problem);
  // Without the lock the work is only repeated.
  auto Held = expectedToOptional(LockFile.lock());
  Error Result = sys::fs::exists(Path) ? Error::success() : Make();
  std::ignore = sys::fs::remove(LockPath);
  return Result;
}

Error makeEmptyFolder(StringRef Path) {
  std::ignore = sys::fs::remove_directories(Path);
  if (std::error_code Problem =
          sys::fs::create_directory(Path, /*IgnoreExisting=*/false))
    return createFileError(Path, Problem);
  return Error::success();
}

Error writeAtomically(StringRef Path, StringRef Bytes) {
  return writeToOutput(Path, [&](raw_ostream &Out) {
    Out << Bytes;
    return Error::success();
  });
}

} // namespace xpgo
