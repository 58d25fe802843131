//===- StockRuntimes.h - Share a file name with stock Clang's runtime -----===//

#ifndef XPGO_RUNTIME_STOCKRUNTIMES_H
#define XPGO_RUNTIME_STOCKRUNTIMES_H

namespace xpgo::runtime {

/// Stock's runtime empties its file when it starts, which would be a SIGBUS for
/// a program that has it mapped. It does not if a variable in the environment
/// says that another came first. This sets it, as stock's runtime does, for the
/// libraries that the program loads and the programs that it runs.
void askStockRuntimesToAppend();

} // namespace xpgo::runtime

#endif
