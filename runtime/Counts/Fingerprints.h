//===- Fingerprints.h - The raw profile that describes a build ------------===//
//
// A fingerprint is the bitmaps of records with the function's name, hashes of
// their own, and one counter that stays zero. The runtime only copies the
// bytes.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_COUNTS_FINGERPRINTS_H
#define XPGO_RUNTIME_COUNTS_FINGERPRINTS_H

#include "Layout.h"

namespace xpgo::runtime {

class Fingerprints {
public:
  explicit Fingerprints(const Layout &Shape);

  /// 0 if no function has one.
  size_t size() const {
    return Header.NumRecords ? Header.namesOffset() + Header.NamesSize : 0;
  }
  /// Into size() bytes of zeros.
  void write(char *Profile) const;

private:
  const Layout &Shape;
  raw::Header Header;
};

} // namespace xpgo::runtime

#endif
