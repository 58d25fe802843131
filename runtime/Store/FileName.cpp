//===- FileName.cpp - Expand a pattern such as default_%m.profraw ---------===//

#include "FileName.h"
#include "../Platform/Environment.h"
#include "../Platform/Mappings.h"
#include "../Platform/SystemCall.h"
#include "../Platform/Thread.h"
#include <sys/utsname.h>

/// Instrumented objects and programs may define it.
extern "C" [[gnu::weak]] const char __llvm_profile_filename[1] = "";

namespace xpgo::runtime {

static constexpr const char *LastResort = "default.profraw";

const char *FileName::usualPattern() {
  const char *CompiledIn = __llvm_profile_filename;
  asm("" : "+r"(CompiledIn)); // Another definition is longer than this one.
  if (const char *Given = environment("LLVM_PROFILE_FILE"))
    return Given;
  return *CompiledIn ? CompiledIn : LastResort;
}

/// \p Next is just after a percent sign, and moves past what that starts.
const char *FileName::expandOne(const char *&Next, const Layout &Shape) {
  const char *Letter = Next;
  uint64_t NumFiles = readNumber(Letter);
  Next = *Letter == 'm' ? Letter : Next;
  bool IsKnown = true;
  switch (*Next ? *Next++ : 0) {
  case 'p':
    Path.appendNumber(Process = processId());
    break;
  case 'h':
    if (utsname Machine; systemCall(SYS_uname, &Machine) == 0)
      Path.append(Machine.nodename);
    break;
  case 't':
    if (!environment("TMPDIR"))
      return "it has %t, but TMPDIR is not set";
    Path.append(environment("TMPDIR")).append("/");
    break;
  case 'm':
    if (HasSignature)
      return "it has %m twice";
    Path.appendNumber(Shape.signature()).append("_");
    Path.appendNumber(NumFiles > 1 ? processId() % NumFiles : 0);
    HasSignature = true;
    break;
  case 'b':
    if (!Shape.buildId().size())
      return "it has %b, but the binary was not linked with --build-id";
    for (uint8_t Byte : Shape.buildId())
      Path.appendNumber<16>(Byte, /*Width=*/2);
    break;
  case 'c':
    if (IsContinuous)
      return "it has %c twice";
    IsContinuous = true;
    break;
  case '%':
    Path.append("%");
    break;
  default:
    IsKnown = false;
  }
  HasSpecifier |= IsKnown;
  return nullptr;
}

const char *FileName::expand(const Layout &Shape) {
  Process = 0;
  HasSignature = IsContinuous = HasSpecifier = false;
  size_t Start = Path.size();
  for (const char *Next = Pattern.text(); *Next;) {
    if (*Next++ != '%')
      Path.append(Next - 1, 1);
    else if (const char *Problem = expandOne(Next, Shape))
      return Problem;
  }
  // Stock Clang drops an unknown specifier only beside one that it knows.
  if (!HasSpecifier) {
    Path.truncate(Start);
    Path.append(Pattern.text());
  }
  return nullptr;
}

void FileName::choose(const char *Given, const PathText &StartFolder,
                      const Layout &Shape, Warnings &Said) {
  Pattern.clear();
  Pattern.append(Given);
  Folder.clear();
  Folder.append(StartFolder.text());
  Path.clear();
  if (const char *Problem = expand(Shape)) {
    Said.say(Warnings::Pattern,
             "writing the profile to default.profraw, and "
             "not to ",
             Given, ", since ", Problem);
    return choose(LastResort, StartFolder, Shape, Said);
  }
  FolderSize = 0;
  if (*Path.text() != '/' && Folder.size()) {
    Path.clear();
    FolderSize = Path.append(Folder.text()).append("/").size();
    expand(Shape);
  }
  if (Pattern.isTooLong())
    Path.append(Given);
  SizeAsChosen = Path.size();
  Sibling = 0;
}

void FileName::chooseMapped(const void *Address) {
  findMappedFile(Address, Path);
  SizeAsChosen = Path.size();
  FolderSize = Sibling = 0;
}

bool FileName::chooseSibling(unsigned Number) {
  constexpr unsigned MaxSiblings = 99;
  if (Number > MaxSiblings || (!Sibling && Path.isTooLong()))
    return false;
  Sibling = Number;
  Path.truncate(SizeAsChosen);
  if (Sibling)
    Path.append(".").appendNumber(Sibling).append(".profraw");
  return true;
}

} // namespace xpgo::runtime
