//===- StockRemarks.h - Show xpgo's remarks under stock's pass names ------===//

#ifndef XPGO_LLVM_PASSES_STOCKREMARKS_H
#define XPGO_LLVM_PASSES_STOCKREMARKS_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Regex.h"

namespace xpgo {

/// \p Filter is a pattern such as -Rpass= takes. The result also selects each
/// of xpgo's passes that replaces one that \p Filter selects.
inline std::string widenRemarkFilter(llvm::StringRef Filter) {
  std::string Wider = Filter.str();
  llvm::Regex Selects(Filter);
  for (auto [Stock, Ours] : {std::pair{"pgo-instrumentation", "xpgo-use"},
                             {"pgo-icall-prom", "xpgo-promote-calls"},
                             {"pgo-memop-opt", "xpgo-specialize-memops"}})
    if (Selects.match(Stock) && !Selects.match(Ours))
      Wider += ("|^" + llvm::Twine(Ours) + "$").str();
  return Wider;
}

} // namespace xpgo

#endif
