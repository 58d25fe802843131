//===- CLibrary.cpp - Check that a target gets the C library that it names ===//

#include "CLibrary.h"
#include "Cache.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace xpgo {

/// Empty for a triple such as aarch64-poky-linux, which leaves it open.
static StringRef namedLibrary(const Target &For) {
  const Triple &Of = For.Triple;
  if (!For.IsNamed || !Of.isOSLinux())
    return "";
  if (Of.isAndroid())
    return "Bionic";
  if (Of.getEnvironmentName().starts_with("uclibc"))
    return "uClibc";
  if (Of.isMusl())
    return "musl";
  return Of.isGNUEnvironment() ? "glibc" : "";
}

/// From the macros that <stdint.h> defines. Clang has one of its own, which
/// includes the library's if there is one.
static StringRef libraryOf(StringRef Macros) {
  auto Defines = [&](const Twine &Name) {
    return Macros.contains(("#define " + Name + " ").str());
  };
  if (Defines("__BIONIC__"))
    return "Bionic";
  if (Defines("__UCLIBC__"))
    return "uClibc";
  if (Defines("__GLIBC__"))
    return "glibc";
  // musl does not name itself.
  return Defines("__DEFINED_intptr_t") ? "musl" : "";
}

static Error wrongLibrary(const Target &For, const Twine &Found) {
  StringRef Named = namedLibrary(For);
  return createStringError("the target " + For.Triple.str() + " names " +
                           Named + ", but Clang finds " + Found +
                           "; correct the triple, or give --sysroot= "
                           "a sysroot with " +
                           Named + " alone (see cross-compiling.md)");
}

Error checkCHeaders(const Target &For) {
  if (namedLibrary(For).empty())
    return Error::success();
  Command Question =
      For.command({"-E", "-dM", "-include", "stdint.h", "-xc", "/dev/null"});
  CacheKey Key;
  Key.addStatusOf(Question.front());
  Key.addStatusOf(For.Sysroot + "/usr/include");
  for (StringRef Word : Question)
    Key.add(Word);
  std::string Name = Key.name();
  if (recall(Name))
    return Error::success();
  Outcome Macros = runQuietly(Question);
  StringRef Found = libraryOf(Macros.Output);
  if (!Found.empty() && Found != namedLibrary(For))
    return wrongLibrary(For, Found + "'s headers");
  if (Macros.succeeded())
    remember(Name, Found);
  return Error::success();
}

Error checkCLibrary(const Target &For, Command Folders) {
  if (is_contained({"", "glibc"}, namedLibrary(For)))
    return Error::success();
  std::vector<std::string> Used;
  for (StringRef Argument : For.link()) {
    if (Argument.consume_front("-L"))
      Folders.push_back(Argument.str());
    else if (Argument.ends_with("crt1.o") && Argument.contains('/'))
      Used.push_back(sys::path::parent_path(Argument).str());
  }
  auto First = find_if(Folders, [](StringRef Folder) {
    return sys::fs::exists(Folder + "/libc.so") ||
           sys::fs::exists(Folder + "/libc.a");
  });
  if (First != Folders.end())
    Used.push_back(*First);
  for (StringRef Folder : Used)
    if (sys::fs::exists(Folder + "/libc_nonshared.a"))
      return wrongLibrary(For,
                          "glibc's libraries, in '" + realPath(Folder) + "'");
  return Error::success();
}

} // namespace xpgo
