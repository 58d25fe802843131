//===- Listing.h - A hot function's source, with its counts ---------------===//

#ifndef XPGO_UTILS_LISTING_H
#define XPGO_UTILS_LISTING_H

#include "Report.h"

namespace xpgo {

struct Listing {
  struct Line {
    std::string Text;
    std::optional<uint64_t> Count{}; ///< Nothing if it has no code.
    std::set<std::string> Actions{};
  };

  unsigned Function = 0; ///< In Report::Functions.
  unsigned FirstLine = 0;
  std::vector<Line> Lines;
  std::string Problem; ///< Why there are no lines.
  /// What xpgo did to code that has no line here, such as an inlined call's.
  std::set<std::string> OtherActions;
};

/// For the hottest functions. It reads their source files.
std::vector<Listing> listHotFunctions(const Report &Account);

} // namespace xpgo

#endif
