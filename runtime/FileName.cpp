//===- FileName.cpp - Expand a pattern such as default_%m.profraw ---------===//

#include "FileName.h"
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

extern "C" XPGO_OPTIONAL const char __llvm_profile_filename[];

namespace xpgo::runtime {

void PathText::append(const char *More, size_t MoreSize) {
  TooLong |= MoreSize >= sizeof(Text) - Size;
  if (TooLong)
    return;
  memcpy(Text + Size, More, MoreSize);
  Size += MoreSize;
  Text[Size] = '\0';
}

void PathText::append(const char *More) { append(More, strlen(More)); }

void PathText::appendNumber(uint64_t Number, unsigned Radix, unsigned Width) {
  if (Number >= Radix || Width > 1)
    appendNumber(Number / Radix, Radix, Width ? Width - 1 : 0);
  append(&"0123456789abcdef"[Number % Radix], 1);
}

void FileName::Choice::make(const char *Given) {
  const char *Candidates[] = {Given, environment("LLVM_PROFILE_FILE"),
                              __llvm_profile_filename, "default.profraw"};
  const char **Chosen = Candidates;
  while (!*Chosen || !**Chosen)
    ++Chosen;
  IsDefault = Chosen != Candidates;
  Pattern.clear();
  Pattern.append(*Chosen);
  if (!getcwd(Folder.text(), PATH_MAX))
    Folder.clear();
}

bool FileName::isOutdated() {
  Choice &Now = spareChoice();
  Now.make(nullptr);
  return Current->IsDefault &&
         (strcmp(Now.Pattern.text(), Current->Pattern.text()) != 0 ||
          strcmp(Now.Folder.text(), Current->Folder.text()) != 0);
}

void FileName::choose(const char *Given, const ShardLayout &Layout) {
  Choice &Next = spareChoice();
  Next.make(Given);
  __atomic_store_n(&Current, &Next, __ATOMIC_RELEASE);
  Sibling = 0;
  expand(Layout);
}

void FileName::expandSpecifiers(const ShardLayout &Layout) {
  for (const char *Next = Current->Pattern.text(); *Next; ++Next) {
    const char *Letter = Next + 1;
    if (*Next == '%' && Letter[strspn(Letter, "0123456789")] == 'm')
      Letter += strspn(Letter, "0123456789");
    switch (*Next == '%' ? *Letter : 0) {
    case 'p':
      Path.appendNumber(getpid());
      break;
    case 'h':
      if (utsname Machine; uname(&Machine) == 0)
        Path.append(Machine.nodename);
      break;
    case 't':
      Path.append(environment("TMPDIR") ? environment("TMPDIR") : "/tmp");
      break;
    case 'm':
      // %Nm allows N files, to spread writers out; shards need only the first.
      Path.appendNumber(Layout.signature());
      Path.append("_0");
      HasSignature = true;
      break;
    case 'b':
      for (uint32_t Byte = 0; Byte < Layout.records().binary().BuildIdSize;
           ++Byte)
        Path.appendNumber(Layout.records().binary().BuildId[Byte], 16, 2);
      break;
    case 'c':
      Continuous = true;
      break;
    case '%':
      Path.append("%");
      break;
    default:
      Path.append(Next, 1);
      continue;
    }
    Next = Letter;
  }
}

void FileName::expand(const ShardLayout &Layout) {
  const PathText &Folder = Current->Folder, &Pattern = Current->Pattern;
  Continuous = HasSignature = false;
  FolderSize = 0;
  Path.clear();
  expandSpecifiers(Layout);
  if (*Path.text() != '/' && *Folder.text()) {
    Path.clear();
    Path.append(Folder.text());
    Path.append("/");
    FolderSize = strlen(Path.text());
    expandSpecifiers(Layout);
  }
  if (Pattern.isTooLong())
    Path = Pattern;
  if (Sibling) {
    Path.append(".");
    Path.appendNumber(Sibling);
    Path.append(".profraw");
  }
}

bool FileName::chooseSibling(unsigned Number, const ShardLayout &Layout) {
  constexpr unsigned MaxSiblings = 99;
  if (Number > MaxSiblings)
    return false;
  Sibling = Number;
  expand(Layout);
  return true;
}

} // namespace xpgo::runtime
