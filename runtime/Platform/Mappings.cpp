//===- Mappings.cpp - What the kernel lists as mapped in this process -----===//

#include "Mappings.h"
#include "File.h"
#include "Memory.h"
#include "SystemCall.h"
#include <sys/mman.h>

namespace xpgo::runtime {

/// A line is "START-END PERMISSIONS OFFSET DEVICE INODE PATH".
using LineVisitor = FunctionRef<void(const char *Line)>;

/// Returns false if the list is missing or empty.
static bool forEachLine(const char *Path, LineVisitor Visit) {
  struct Reader : InOwnPages {
    Text<2 * sizeof(PathText)> Line;
    char Block[4096];
  };
  File Maps(Path, File::Read);
  auto *In = new Reader;
  bool HasLines = false;
  while (size_t Size = In ? Maps.readOn(In->Block, sizeof(In->Block)) : 0) {
    for (char &Letter : Span<char>{In->Block, In->Block + Size}) {
      if (Letter != '\n') {
        In->Line.append(&Letter, 1);
        continue;
      }
      Visit(In->Line.text());
      In->Line.clear();
      HasLines = true;
    }
  }
  delete In;
  return HasLines;
}

static void forEachMapping(LineVisitor Visit) {
  // qemu emulates only the first, which is empty once the main thread has
  // ended.
  if (!forEachLine("/proc/self/maps", Visit))
    forEachLine("/proc/thread-self/maps", Visit);
}

static void withLineOf(const void *Address, LineVisitor Visit) {
  forEachMapping([&](const char *Line) {
    uintptr_t Start = readNumber(Line, 16), End = readNumber(++Line, 16);
    if (reinterpret_cast<uintptr_t>(Address) - Start < End - Start)
      Visit(Line);
  });
}

bool mapsDeletedFile(const void *Address) {
  bool Found = false;
  withLineOf(Address, [&](const char *Line) {
    Found = skipPast(Line, " (deleted)") != nullptr;
  });
  return Found;
}

void findMappedFile(const void *Address, PathText &Path) {
  Path.clear();
  withLineOf(Address, [&](const char *Line) {
    if (const char *Rest = skipPast(Line, " /"))
      Path.append("/").append(Rest);
  });
}

static ShortText landmarkName(uint32_t Key) {
  return ShortText("xpgo.").appendNumber(Key).append(".");
}

void leaveLandmark(uint32_t Key, void *Pointer) {
  constexpr unsigned CloseOnExec = 1;
  ShortText Name = landmarkName(Key);
  Name.appendNumber<16>(reinterpret_cast<uintptr_t>(Pointer));
  int Named = systemCall(SYS_memfd_create, Name.text(), CloseOnExec);
  if (Named < 0)
    return;
  mapPages(nullptr, pageSize(), PROT_NONE, MAP_PRIVATE, Named);
  systemCall(SYS_close, Named);
}

void *findLandmark(uint32_t Key) {
  ShortText Start("/memfd:");
  Start.append(landmarkName(Key).text());
  uintptr_t Found = 0;
  forEachMapping([&](const char *Line) {
    if (const char *Digits = skipPast(Line, Start.text()))
      Found = readNumber(Digits, 16);
  });
  return reinterpret_cast<void *>(Found);
}

} // namespace xpgo::runtime
