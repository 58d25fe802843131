//===- SecondRoundNotice.h - Speak up in a link that lacks xpgo -----------===//
//
// Under LTO the linker adds the second round's counters, and one that has not
// loaded xpgo adds stock's. No code of xpgo's runs there to say so. But any
// back end warns of a call to a `dontcall-warn` function, so the compile leaves
// such a call in dead code, and xpgo's second round takes the attribute away.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_SECONDROUNDNOTICE_H
#define XPGO_SECONDROUNDNOTICE_H

namespace llvm {
class Module;
} // namespace llvm

namespace xpgo {

void postSecondRoundNotice(llvm::Module &M);
void withdrawSecondRoundNotice(llvm::Module &M);

} // namespace xpgo

#endif
