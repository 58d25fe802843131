//===- Mappings.cpp - What the kernel lists as mapped in this process -----===//

#include "Mappings.h"
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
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
  uintptr_t end() const { return numberAt(strchr(Text, '-') + 1); }
  bool endsWith(const char *Part) const {
    return Size >= strlen(Part) && !strcmp(Text + Size - strlen(Part), Part);
  }
  bool isWritableMemory() const {
    const char *Permissions = strchr(Text, ' ');
    return Permissions && Permissions[2] == 'w' &&
           (Permissions[4] == 'p' || endsWith(AnonymousShared));
  }
  bool isAnonymousShared(const char *Permissions, size_t Bytes) const {
    return endsWith(AnonymousShared) && strstr(Text, Permissions) &&
           end() - start() == Bytes;
  }
  /// The hexadecimal number that follows \p Part, or 0.
  uintptr_t numberAfter(const char *Part) const {
    const char *Found = strstr(Text, Part);
    return Found ? numberAt(Found + strlen(Part)) : 0;
  }

private:
  static constexpr const char *AnonymousShared = " /dev/zero (deleted)";

  static uintptr_t numberAt(const char *Digit) {
    uintptr_t Number = 0;
    for (; *Digit >= '0'; ++Digit)
      Number = Number * 16 + (*Digit <= '9' ? *Digit - '0' : *Digit - 'a' + 10);
    return Number;
  }

  char Text[160] = "";
  size_t Size = 0;
};

/// "xpgo.KEY.POINTER"
struct LandmarkName {
  explicit LandmarkName(uint64_t Key) { append(Key)[0] = '.'; }
  char *append(uint64_t Number) {
    char *End = Text + strlen(Text);
    for (int Shift = 60; Shift >= 0; Shift -= 4)
      *End++ = "0123456789abcdef"[(Number >> Shift) % 16];
    return End;
  }

  char Text[40] = "xpgo.";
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
  auto Address = reinterpret_cast<uintptr_t>(Mapping);
  bool Found = false;
  forEachMapping([&](const Line &Each) {
    Found |= Each.start() <= Address && Address < Each.end() &&
             Each.endsWith(" (deleted)");
  });
  return Found;
}

bool forEachMemoryMapping(void (*Visit)(void *, uintptr_t, uintptr_t),
                          void *Context) {
  return forEachMapping([&](const Line &Each) {
    if (Each.isWritableMemory())
      Visit(Context, Each.start(), Each.end());
  });
}

bool isFirstToSay(Topic About) {
  // The mark is a mapping of a kind and size that nothing has a use for. Unlike
  // a Landmark, it needs no descriptor.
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
  constexpr unsigned CloseOnExec = 1;
  LandmarkName Name(Key);
  Name.append(reinterpret_cast<uintptr_t>(Pointer));
  int Named =
      static_cast<int>(syscall(SYS_memfd_create, Name.Text, CloseOnExec));
  if (Named < 0)
    return;
  void *Mapped = mmap(nullptr, pageSize(), PROT_NONE, MAP_PRIVATE, Named, 0);
  Page = Mapped == MAP_FAILED ? nullptr : Mapped;
  close(Named);
}

void Landmark::destroy() {
  release(Page, pageSize());
  Page = nullptr;
}

Landmark::Findings Landmark::find(uint64_t Key) {
  Findings Found;
  LandmarkName Name(Key);
  uintptr_t Last = 0; // A line can come twice while other threads map memory.
  Found.IsListed = forEachMapping([&](const Line &Each) {
    uintptr_t Pointer = Each.numberAfter(Name.Text);
    if (!Pointer || Each.start() <= Last)
      return;
    Last = Each.start();
    Found.add(reinterpret_cast<void *>(Pointer));
  });
  return Found;
}

} // namespace xpgo::runtime
