//===- Spelling.h - The parts of a name in a sample profile ---------------===//
//
// `static int f(int)` is `f`, or `_ZL1fi.__uniq.N` with unique names, where N
// hashes its file's path. ThinLTO may add `.llvm.N` to either.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_SAMPLES_SPELLING_H
#define XPGO_SAMPLES_SPELLING_H

#include "llvm/ADT/StringRef.h"

namespace xpgo {

struct Spelling {
  explicit Spelling(llvm::StringRef Name)
      : Whole(Name), Unpromoted(Name.substr(0, Name.rfind(".llvm."))),
        Stem(Unpromoted.substr(0, Unpromoted.find(".__uniq."))),
        Unique(Unpromoted.drop_front(Stem.size())) {}

  bool isLocal() const { return Stem != Whole; }

  /// The same for all the names that are surely one function's.
  llvm::StringRef identity() const {
    return Unique.empty() ? Whole : Unpromoted;
  }

  /// Clang mangles a C function's name before it makes it unique.
  llvm::StringRef stemInC() const {
    llvm::StringRef Rest = Stem;
    size_t Length = 0;
    if (Unique.empty() || !Rest.consume_front("_ZL") ||
        Rest.consumeInteger(10, Length) || !Length || Length > Rest.size())
      return Stem;
    return Rest.take_front(Length);
  }

  llvm::StringRef Whole;
  llvm::StringRef Unpromoted;
  llvm::StringRef Stem;
  llvm::StringRef Unique;
};

} // namespace xpgo

#endif
