//===- Targets.h - Tell the runtime what an indirect call may reach -------===//

#ifndef XPGO_INSTRUMENT_TARGETS_H
#define XPGO_INSTRUMENT_TARGETS_H

namespace llvm {
class Constant;
class Function;
class GlobalVariable;
class Module;
} // namespace llvm

namespace xpgo {

/// Emits a format::TargetRecord, if \p F can be called indirectly.
/// \p Descriptor is its format::FunctionRecord.
[[nodiscard]] llvm::GlobalVariable *offerAsTarget(llvm::Function &F,
                                                  llvm::Constant *Descriptor);

/// Puts that off until offerNotedTargets(), since LTO can neither delete nor
/// change a function whose address is in a record.
void noteTarget(llvm::Function &F, llvm::Constant *Descriptor);
void offerNotedTargets(llvm::Module &M);

} // namespace xpgo

#endif
