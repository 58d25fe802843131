//===- Mappings.h - What the kernel lists as mapped in this process -------===//

#ifndef XPGO_RUNTIME_MAPPINGS_H
#define XPGO_RUNTIME_MAPPINGS_H

#include "System.h"

namespace xpgo::runtime {

/// False if it cannot be known, as inside a chroot.
bool mapsDeletedFile(const void *Mapping);

/// Visits, in order, what could hold a stack: writable, and no shared file or
/// device. Returns false if the list cannot be read.
bool forEachMemoryMapping(void (*Visit)(void *Context, uintptr_t Start,
                                        uintptr_t End),
                          void *Context);

enum class Topic : uint8_t { Failed, Moved };
/// True once in a process, whichever of its runtimes ask, and whether or not
/// the first is still loaded. Always true if it cannot be known.
bool isFirstToSay(Topic About);

/// A pointer that code with no memory of it can find again, by a key. Both are
/// in the name of a mapping.
class Landmark {
public:
  /// It does nothing if there is no memory or no free descriptor.
  void raise(uint64_t Key, void *Pointer);
  void destroy();

  struct Findings {
    /// Any further ones wait for the next search.
    static constexpr size_t MaxCount = 16;
    void add(void *Pointer) {
      if (Count < MaxCount)
        Pointers[Count++] = Pointer;
    }

    void *Pointers[MaxCount] = {};
    size_t Count = 0;
    bool IsListed = false; ///< False if the kernel's list cannot be read.
  };
  /// It is for constructors, which the loader runs one at a time.
  static Findings find(uint64_t Key);

private:
  void *Page = nullptr;
};

} // namespace xpgo::runtime

#endif
