//===- Mappings.cpp - What the kernel lists as mapped in this process -----===//

#include "Mappings.h"
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

namespace xpgo::runtime {
namespace {

/// "START-END PERMISSIONS OFFSET DEVICE INODE PATH". A long one loses its
/// middle.
class Line {
public:
  void append(char Letter) {
    constexpr size_t Tail = 32;
    if (Size + 1 == sizeof(Text)) {
      memmove(Text + Size - 2 * Tail, Text + Size - Tail, Tail);
      Size -= Tail;
    }
    Text[Size++] = Letter;
    Text[Size] = '\0';
  }
  void clear() { Size = 0; }

  uintptr_t start() const { return numberAt(Text); }
  bool endsWith(const char *Part) const {
    return Size >= strlen(Part) && !strcmp(Text + Size - strlen(Part), Part);
  }
  bool isAnonymousShared(const char *Permissions, size_t Bytes) const {
    return endsWith(" /dev/zero (deleted)") && strstr(Text, Permissions) &&
           numberAt(strchr(Text, '-') + 1) - start() == Bytes;
  }

private:
  static uintptr_t numberAt(const char *Digit) {
    uintptr_t Number = 0;
    for (; *Digit >= '0'; ++Digit)
      Number = Number * 16 + (*Digit <= '9' ? *Digit - '0' : *Digit - 'a' + 10);
    return Number;
  }

  char Text[160] = "";
  size_t Size = 0;
};

struct LandmarkPage {
  static constexpr uint64_t ExpectedMagic = 0x7870676f'6c656601;
  uint64_t Magic;
  uint64_t Key;
  void *Pointer;
};

} // namespace

/// Returns false if the list is missing or empty.
template <typename Visitor>
static bool forEachLine(const char *Path, Visitor Visit) {
  int Maps = open(Path, O_RDONLY | O_CLOEXEC);
  if (Maps < 0)
    return false;
  bool HasLines = false;
  Line Current;
  char Text[1024];
  for (ssize_t Size; (Size = read(Maps, Text, sizeof(Text))) > 0;) {
    for (const char *Next = Text; Next < Text + Size; ++Next) {
      if (*Next != '\n') {
        Current.append(*Next);
        continue;
      }
      Visit(Current);
      Current.clear();
      HasLines = true;
    }
  }
  close(Maps);
  return HasLines;
}

template <typename Visitor> static bool forEachMapping(Visitor Visit) {
  // qemu emulates only the first, which is empty once the main thread has
  // ended.
  return forEachLine("/proc/self/maps", Visit) ||
         forEachLine("/proc/thread-self/maps", Visit);
}

bool mapsDeletedFile(const void *Mapping) {
  bool Found = false;
  forEachMapping([&](const Line &Each) {
    Found |= Each.start() == reinterpret_cast<uintptr_t>(Mapping) &&
             Each.endsWith(" (deleted)");
  });
  return Found;
}

bool isFirstToSay(Topic About) {
  // The mark is a mapping of a kind and size that nothing has a use for. It is
  // not a Landmark, which another thread could be destroying as it is read.
  size_t Size = (About == Topic::Failed ? 3 : 5) * pageSize();
  bool IsMarked = false;
  forEachMapping([&](const Line &Each) {
    IsMarked |= Each.isAnonymousShared(" ---s ", Size);
  });
  if (IsMarked)
    return false;
  // Without the mark, the worst is another complaint.
  [[maybe_unused]] void *Mark =
      mmap(nullptr, Size, PROT_NONE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  return true;
}

void Landmark::raise(uint64_t Key, void *Pointer) {
  void *Mapped = mmap(nullptr, pageSize(), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (Mapped == MAP_FAILED)
    return;
  Page = Mapped;
  *static_cast<LandmarkPage *>(Page) = {LandmarkPage::ExpectedMagic, Key,
                                        Pointer};
  mprotect(Page, pageSize(), PROT_READ);
}

void Landmark::destroy() {
  release(Page, pageSize());
  Page = nullptr;
}

Landmark::Findings Landmark::find(uint64_t Key) {
  Findings Found;
  uintptr_t Last = 0; // A line can come twice while other threads map memory.
  Found.IsListed = forEachMapping([&](const Line &Each) {
    if (!Each.isAnonymousShared(" r--s ", pageSize()) || Each.start() <= Last)
      return;
    Last = Each.start();
    const auto *Page = reinterpret_cast<const LandmarkPage *>(Last);
    if (Page->Magic == LandmarkPage::ExpectedMagic && Page->Key == Key)
      Found.add(Page->Pointer);
  });
  return Found;
}

} // namespace xpgo::runtime
