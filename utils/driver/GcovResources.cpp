//===- GcovResources.cpp - Make Clang link xpgo's gcov runtime ------------===//

#include "GcovResources.h"
#include "Cache.h"
#include "Process.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace xpgo {

static Expected<std::string> askClang(const Target &For,
                                      const Command &Question) {
  Command Arguments = For.command(Question);
  Arguments.emplace_back("-w");
  Outcome Answer = runQuietly(Arguments);
  if (!Answer.succeeded())
    return createStringError("Clang does not say where its libraries are:\n" +
                             Answer.Output);
  return StringRef(Answer.Output).trim().str();
}

/// Gives the folder \p To a link to each entry of \p From that it lacks.
static std::error_code linkMissing(const Twine &From, const Twine &To) {
  std::error_code Problem;
  for (sys::fs::directory_iterator Entry(From, Problem), End;
       !Problem && Entry != End; Entry.increment(Problem)) {
    std::string Link = (To + "/" + sys::path::filename(Entry->path())).str();
    if (std::error_code Failure =
            sys::fs::is_directory(Link)
                ? linkMissing(Entry->path(), Link)
                : sys::fs::create_link(Entry->path(), Link);
        Failure && Failure != std::errc::file_exists)
      return Failure;
  }
  return Problem;
}

static Error makeResources(const Target &For, const std::string &Library,
                           const std::string &Folder) {
  std::string Draft = Folder + ".draft";
  std::string Stock;
  std::string Builtins;
  if (Error Problem = makeEmptyFolder(Draft))
    return Problem;
  if (Error Problem = askClang(For, {"-print-resource-dir"}).moveInto(Stock))
    return Problem;
  if (Error Problem =
          askClang(For, {"-resource-dir=" + Draft, "--rtlib=compiler-rt",
                         "-print-libgcc-file-name"})
              .moveInto(Builtins))
    return Problem;

  StringRef Libraries = sys::path::parent_path(Builtins);
  std::error_code Problem = sys::fs::create_directories(Libraries);
  if (!Problem)
    Problem =
        sys::fs::create_link(Library, Libraries + "/libclang_rt.profile.a");
  if (!Problem)
    Problem = linkMissing(Stock, Draft);
  if (!Problem)
    Problem = sys::fs::rename(Draft, Folder);
  return Problem ? createFileError(Folder, Problem) : Error::success();
}

Expected<std::string> resourcesForGcov(const Target &For,
                                       const std::string &Library) {
  std::string Folder = Library + ".resources";
  if (Error Problem =
          makeOnce(Folder, [&] { return makeResources(For, Library, Folder); }))
    return Problem;
  return Folder;
}

} // namespace xpgo
