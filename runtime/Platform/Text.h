//===- Text.h - A path or a name, built up without malloc -----------------===//

#ifndef XPGO_RUNTIME_PLATFORM_TEXT_H
#define XPGO_RUNTIME_PLATFORM_TEXT_H

#include "Bytes.h"

namespace xpgo::runtime {

/// It stops growing, and remembers that, when it would not fit. Appending is
/// not inlined, since every program would carry the copies.
template <size_t Capacity> class Text {
public:
  Text() { clear(); }
  explicit Text(const char *Start) : Text() { append(Start); }

  void clear() { truncate(0); }
  void truncate(size_t NewSize) {
    Letters[Size = NewSize] = '\0';
    TooLong = false;
  }
  [[gnu::noinline]] Text &append(const char *More, size_t MoreSize) {
    TooLong |= MoreSize >= Capacity - Size;
    if (!TooLong) {
      copyBytes(Letters + Size, More, MoreSize);
      Letters[Size += MoreSize] = '\0';
    }
    return *this;
  }
  [[gnu::noinline]] Text &append(const char *More) {
    return append(More, lengthOf(More));
  }
  template <unsigned Radix = 10>
  [[gnu::noinline]] Text &appendNumber(uint64_t Number, unsigned Width = 1) {
    if (Number >= Radix || Width > 1)
      appendNumber<Radix>(Number / Radix, Width ? Width - 1 : 0);
    return append(&"0123456789abcdef"[Number % Radix], 1);
  }

  char *text() { return Letters; }
  const char *text() const { return Letters; }
  size_t size() const { return Size; }
  bool isTooLong() const { return TooLong; }

private:
  size_t Size;
  bool TooLong;
  char Letters[Capacity];
};

/// Linux takes no longer path.
using PathText = Text<4096>;
/// A few words and numbers.
using ShortText = Text<48>;

} // namespace xpgo::runtime

#endif
