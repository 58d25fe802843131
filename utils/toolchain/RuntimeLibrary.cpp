//===- RuntimeLibrary.cpp - Build the runtime for a target, once ----------===//

#include "RuntimeLibrary.h"
#include "CLibrary.h"
#include "Cache.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Object/ArchiveWriter.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace xpgo {

static Expected<std::vector<std::string>> listFiles(const std::string &Folder) {
  std::vector<std::string> Files;
  std::error_code Problem;
  for (sys::fs::recursive_directory_iterator Entry(Folder, Problem), End;
       Entry != End && !Problem; Entry.increment(Problem))
    if (is_contained({".cpp", ".h"}, sys::path::extension(Entry->path())))
      Files.push_back(Entry->path());
  if (Problem || Files.empty())
    return createStringError("cannot read the runtime's sources in '" + Folder +
                             "'; build or install xpgo again");
  sort(Files);
  return Files;
}

static bool needsLinux(StringRef Source) {
  StringRef Folder = sys::path::filename(sys::path::parent_path(Source));
  return Folder != "Counts" && Folder != "Bare" &&
         sys::path::filename(Source) != "Bytes.cpp";
}

static Command runtimeFlags(const Target &For) {
  // No stack protector: it reads thread-local storage, which may not exist yet.
  // No builtins, and on Arm no EABI: they would become calls of the C library.
  // No profiling, sanitizer or LTO, which a configuration file may ask for.
  Command Flags{"-std=c++20",
                "-Os",
                "-fvisibility=hidden",
                "-ffunction-sections",
                "-fdata-sections",
                "-fno-exceptions",
                "-fno-rtti",
                "-nostdinc++",
                "-fno-builtin",
                "-fno-stack-protector",
                "-fno-strict-aliasing",
                "-fno-profile-generate",
                "-fno-profile-instr-generate",
                "-fno-coverage-mapping",
                "-fno-profile-instr-use",
                "-fno-sanitize=all",
                "-fno-lto",
                "-D_FILE_OFFSET_BITS=64",
                "-w"};
  if (For.Triple.isARM() || For.Triple.isThumb())
    append_range(Flags, Command{"-meabi", "gnu"});
  // It would take the C library's variables for small data.
  if (For.Triple.isMIPS())
    Flags.emplace_back("-mno-gpopt");
  if (For.isBareMetal())
    append_range(Flags, Command{"-ffreestanding", "-fno-unwind-tables"});
  else if (For.RefusesPIC)
    Flags.emplace_back("-fno-pic");
  else
    append_range(Flags, Command{"-fPIC", "-fno-plt"});
  return Flags;
}

static Error build(const Command &Compile, std::vector<std::string> Sources,
                   const Target &For, const std::string &Library) {
  if (Error Problem = checkCHeaders(For))
    return Problem;
  erase_if(Sources, [&](StringRef File) {
    return !File.ends_with(".cpp") || (For.isBareMetal() && needsLinux(File));
  });
  SmallString<128> Scratch;
  if (std::error_code Problem =
          sys::fs::createUniqueDirectory(Library, Scratch))
    return createFileError(Library, Problem);
  auto Remove = make_scope_exit(
      [&] { std::ignore = sys::fs::remove_directories(Scratch); });

  std::vector<std::string> Objects;
  Objects.reserve(Sources.size());
  for (StringRef Source : Sources)
    Objects.push_back((Scratch + "/" + sys::path::stem(Source) + ".o").str());
  std::vector<Outcome> Outcomes(Sources.size());
  parallelFor(0, Sources.size(), [&](size_t Index) {
    Command Arguments = Compile;
    append_range(Arguments,
                 Command{"-c", Sources[Index], "-o", Objects[Index]});
    Outcomes[Index] = runQuietly(Arguments);
  });

  std::vector<NewArchiveMember> Members;
  for (auto [Object, Result] : zip(Objects, Outcomes)) {
    if (!Result.succeeded()) {
      if (Error Refusal = For.checkFlags())
        return Refusal;
      if (Error Missing =
              For.isBareMetal() ? Error::success() : For.checkSysroot())
        return Missing;
      return createStringError("cannot build the runtime for " +
                               For.Triple.str() + ":\n" + Result.Output);
    }
    if (Error Problem =
            NewArchiveMember::getFile(Object, /*Deterministic=*/true)
                .moveInto(Members.emplace_back()))
      return Problem;
    Members.back().MemberName = sys::path::filename(Object);
  }
  return writeArchive(Library, Members, SymtabWritingMode::NormalSymtab,
                      object::Archive::K_GNU, /*Deterministic=*/true,
                      /*Thin=*/false);
}

Expected<std::string> runtimeLibrary(const Installation &Install,
                                     const Target &For) {
  if (Error Problem = For.checkTrainable())
    return Problem;
  std::vector<std::string> Sources;
  std::string Folder;
  if (Error Problem = listFiles(Install.runtimeSources()).moveInto(Sources))
    return Problem;
  if (Error Problem = cacheFolder("runtime").moveInto(Folder))
    return Problem;

  Command Compile = For.command(runtimeFlags(For));
  // The compiler may make up a call of memset or memcpy in any file. This
  // header sends it to the runtime's own.
  append_range(Compile, Command{"-include", Install.runtimeSources() +
                                                "/Platform/Bytes.h"});
  CacheKey Key;
  // Not the name that Clang is run by, which differs from build to build.
  Key.addStatusOf(realPath(For.Clang.Path));
  Key.addStatusOf(For.Clang.About.Program);
  Key.add(For.Triple.str());
  for (StringRef Argument : drop_begin(Compile))
    Key.add(Argument);
  for (StringRef Source : Sources)
    Key.addContentsOf(Source);

  std::string Library = Folder + "/libxpgo-" + For.Triple.getArchName().str() +
                        "-" + Key.name() + ".a";
  if (Error Problem = makeOnce(
          Library, [&] { return build(Compile, Sources, For, Library); }))
    return Problem;
  return Library;
}

} // namespace xpgo
