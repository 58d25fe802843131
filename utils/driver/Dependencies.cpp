//===- Dependencies.cpp - Show builds and caches what an object needs -----===//

#include "Dependencies.h"
#include "Cache.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace xpgo {

void dependOn(StringRef Path, Command &Added) {
  append_range(Added, Command{"-Xclang", ("-fdepfile-entry=" + Path).str()});
}

void dependOnProfile(StringRef Named, ArrayRef<std::string> Files,
                     Command &Added) {
  for (StringRef File : Files)
    dependOn(File, Added);
  // A folder changes when it gains a profile. The working folder changes with
  // every build, and default.profdata hides whatever is beside it.
  if (sys::fs::is_directory(Named) && !sys::fs::equivalent(Named, ".") &&
      (Files.size() > 1 ||
       sys::path::filename(Files.front()) != "default.profdata"))
    dependOn(Named, Added);
}

/// ccache never sees the options that the driver adds. It hashes the output of
/// -E, and watches each file that a line marker names. So it gets a header with
/// no code, whose markers name the plugins and hold a hash of them.
static Expected<std::string> markerHeader(ArrayRef<std::string> Plugins) {
  CacheKey Contents;
  for (StringRef Plugin : Plugins)
    Contents.addContentsOf(Plugin);
  std::string Text;
  raw_string_ostream Out(Text);
  for (StringRef Plugin : Plugins)
    (Out << "#line 1 \"").write_escaped(Plugin) << "\"\n";
  Contents.add(Text);

  Expected<std::string> Folder = cacheFolder("headers");
  if (!Folder)
    return Folder.takeError();
  std::string Path = *Folder + "/" + Contents.name() + ".h";
  if (Error Problem =
          makeOnce(Path, [&] { return writeAtomically(Path, Text); }))
    return Problem;
  return Path;
}

Error dependOnPlugins(const Installation &Install, const Invocation &Asked,
                      Command &Added) {
  std::array Plugins{Install.plugin(), Install.passes()};
  for (StringRef Plugin : Plugins)
    dependOn(Plugin, Added);
  if (!Asked.WritesLineMarkers)
    return Error::success();
  Expected<std::string> Header = markerHeader(Plugins);
  if (!Header)
    return Header.takeError();
  append_range(Added, Command{"-include", *Header});
  return Error::success();
}

} // namespace xpgo
