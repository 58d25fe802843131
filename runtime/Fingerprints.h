//===- Fingerprints.h - The raw profile that describes a build ------------===//
//
// A fingerprint is the bitmaps of records with the function's name, hashes of
// their own, and one counter that stays zero. The runtime only copies the
// bytes.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_FINGERPRINTS_H
#define XPGO_RUNTIME_FINGERPRINTS_H

#include "ShardLayout.h"

namespace xpgo::runtime {

class Fingerprints {
public:
  explicit Fingerprints(const ShardLayout &Layout);
  ~Fingerprints() { release(Bytes, Size); }
  Fingerprints(const Fingerprints &) = delete;

  /// 0 if no function has one.
  static size_t sizeFor(const ShardLayout &Layout);

  size_t size() const { return Size; }
  /// Null if there are none, or there is no memory.
  const char *bytes() const { return Bytes; }

private:
  size_t Size;
  char *Bytes;
};

} // namespace xpgo::runtime

#endif
