//===- SourceList.cpp - Which source file each function is from -----------===//

#include "Profile/SourceList.h"
#include "Profile/RecordCheck.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace xpgo {

static constexpr unsigned DigitsPerHash = 16;

std::string sourceListEntry(StringRef File, ArrayRef<uint64_t> NameHashes) {
  std::string Entry;
  for (uint64_t Hash : NameHashes)
    Entry += utohexstr(Hash, /*LowerCase=*/true, DigitsPerHash);
  return Entry + " " + File.str();
}

void readSourceList(StringRef Section, SourceVisitor Visit) {
  for (StringRef Entry : split(Section, '\0')) {
    auto [Digits, File] = Entry.split(' ');
    for (; !Digits.empty(); Digits = Digits.substr(DigitsPerHash))
      if (uint64_t Hash = 0;
          to_integer(Digits.take_front(DigitsPerHash), Hash, 16) &&
          !isReservedKey(Hash))
        Visit(Hash, File);
  }
}

} // namespace xpgo
