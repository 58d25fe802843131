//===- Counts.h - A view of one set of counts -----------------------------===//

#ifndef XPGO_RUNTIME_COUNTS_COUNTS_H
#define XPGO_RUNTIME_COUNTS_COUNTS_H

#include "Layout.h"

namespace xpgo::runtime {

/// It owns nothing, and may be null.
class Counts {
public:
  Counts() = default;
  /// Those in the bytes of a shard. It is null if \p Shard is.
  Counts(const Layout &Shape, char *Shard)
      : Shape(Shard ? &Shape : nullptr), Shard(Shard) {}
  /// Those that code makes in the binary's own sections when it has no shard.
  /// Their call sites hold addresses, not ids.
  static Counts inSections(const Layout &Shape) {
    Counts View;
    View.Shape = &Shape;
    return View;
  }

  explicit operator bool() const { return Shape != nullptr; }
  bool isInSections() const { return Shape && !Shard; }
  const Layout &layout() const { return *Shape; }
  char *bytes() const { return Shard; }
  /// From a region's section to its copy here.
  uintptr_t distanceTo(Region Part) const {
    return Shard ? reinterpret_cast<uintptr_t>(Shard) + Shape->offsetOf(Part) -
                       Shape->records().Extents[Part].Begin
                 : 0;
  }
  Tag &tag() const {
    return *reinterpret_cast<Tag *>(Shard + Shape->tagOffset());
  }

  /// What stands here for the section's \p Address. Null if the view is.
  template <typename T> T *at(Region Part, uintptr_t Address) const {
    return Shape ? reinterpret_cast<T *>(Address + distanceTo(Part)) : nullptr;
  }

private:
  const Layout *Shape = nullptr;
  char *Shard = nullptr;
};

// Where a function's value sites are in the section.

inline uintptr_t callSitePlace(const FunctionRecord &Function, uint32_t Site) {
  return Function.start(format::Values) + valueLayoutOf(Function).CallSites +
         Site * sizeof(format::CallSite);
}

inline uintptr_t callCachePlace(const FunctionRecord &Function, uint32_t Site) {
  return Function.start(format::Caches) + Site * sizeof(format::CallCache);
}

/// Or its leak counters.
inline uintptr_t sizeSitesPlace(const FunctionRecord &Function) {
  return Function.start(format::Values) + valueLayoutOf(Function).SizeSites;
}

} // namespace xpgo::runtime

#endif
