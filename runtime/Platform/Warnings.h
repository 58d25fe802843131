//===- Warnings.h - Tell the user, once -----------------------------------===//

#ifndef XPGO_RUNTIME_PLATFORM_WARNINGS_H
#define XPGO_RUNTIME_PLATFORM_WARNINGS_H

#include "Bytes.h"

namespace xpgo::runtime {

/// A process speaks of each topic once, however many libraries meet it.
class Warnings {
public:
  enum Topic : uint8_t {
    CannotWrite,
    InMemory,
    OtherFile,
    Pattern,
    Budget,
    OtherClang,
    Period,
  };

  /// Writes \p Parts as one line of standard error. It needs a SignalGuard.
  template <typename... Texts> void say(Topic About, Texts... Parts) {
    const char *Line[] = {"xpgo: warning: ", Parts..., "\n"};
    if (!(Said & 1U << About))
      writeLine({Line, Line + sizeof(Line) / sizeof(*Line)});
    Said |= 1U << About;
  }

private:
  static void writeLine(Span<const char *> Parts);

  uint32_t Said = 0;
};

/// An errno in words. strerror may translate, and so call malloc.
const char *describeError(int Error);

} // namespace xpgo::runtime

#endif
