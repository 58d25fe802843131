//===- RuntimeInterface.h - What instrumented code uses of the runtime ----===//

#ifndef XPGO_INSTRUMENT_RUNTIMEINTERFACE_H
#define XPGO_INSTRUMENT_RUNTIMEINTERFACE_H

#include "FunctionFlow.h"
#include "TargetABI.h"
#include "llvm/IR/IRBuilder.h"

namespace xpgo {

/// A C function.
struct Prototype {
  llvm::StringLiteral Name;
  CType Result;
  std::initializer_list<CType> Parameters;
};

/// const Distances *(Distances *ThreadLocalCopy, void *ThreadPointer)
constexpr Prototype AttachThread{
    "__xpgo_attach_thread", CType::Pointer, {CType::Pointer, CType::Pointer}};
/// void (uint64_t Target, FunctionRecord *Caller, unsigned Site)
constexpr Prototype CountCall{"__llvm_profile_instrument_target",
                              CType::Void,
                              {CType::UInt64, CType::Pointer, CType::UInt32}};
/// The same, with uint64_t Times.
constexpr Prototype CountCalls{
    "__llvm_profile_instrument_target_value",
    CType::Void,
    {CType::UInt64, CType::Pointer, CType::UInt32, CType::UInt64}};
/// uint64_t (Countdown *Own, uint64_t *NumSamples, uint32_t FirstSpan)
constexpr Prototype TakeSample{"__xpgo_take_sample",
                               CType::UInt64,
                               {CType::Pointer, CType::Pointer, CType::UInt32}};
/// void ()
constexpr Prototype ProvideThreadPointer{
    "__xpgo_provide_thread_pointer", CType::Void, {}};
/// void ()
constexpr Prototype KeepProfilesOpen{
    "__xpgo_keep_profiles_open", CType::Void, {}};

/// Whether \p M is for an ELF target with no operating system.
bool isBareMetal(const llvm::Module &M);
/// Reports an error and returns false unless \p M is for Linux or bare metal.
bool checkTargetHasRuntime(const llvm::Module &M);

/// Tell the runtime what kind of profile to write, and where by default. These
/// two variables are stock's too, and programs may define the second.
void defineProfileKind(llvm::Module &M, PlacementStyle Style);
void defineProfileName(llvm::Module &M, llvm::StringRef Pattern);
/// Tells the runtime if \p M calls the functions that control profiling.
void defineWhetherControlled(llvm::Module &M);

/// Makes both the declarations and the calls, so that neither can lack one of
/// the target's extension attributes.
class RuntimeInterface {
public:
  explicit RuntimeInterface(llvm::Module &M);

  const TargetABI &abi() const { return ABI; }

  llvm::CallInst *call(llvm::IRBuilderBase &Builder, const Prototype &Callee,
                       llvm::ArrayRef<llvm::Value *> Arguments) const;
  /// The same on a rare path, where it can without costing the usual path any
  /// saved registers. \p Callee must return nothing.
  void callRarely(llvm::IRBuilderBase &Builder, const Prototype &Callee,
                  llvm::ArrayRef<llvm::Value *> Arguments) const;
  bool canPreserveRegisters() const;

  /// thread_local ThreadShard
  llvm::GlobalVariable *threadShard() const;
  /// thread_local Countdown[]
  llvm::GlobalVariable *threadCountdowns() const;
  /// ThreadSlot[]
  llvm::GlobalVariable *threadSlots() const;
  /// The Distances of the shard that atomic and relaxed counters share.
  llvm::GlobalVariable *sharedDistances() const;
  /// uint8_t[]: for each size, its count's place in a SizeSite, in words.
  llvm::GlobalVariable *sizeRanges() const;
  /// Referring to it links the part that writes the profile file.
  llvm::GlobalVariable *fileHook() const;

private:
  llvm::FunctionType *typeOf(const Prototype &Callee) const;
  llvm::AttributeList attributesOf(const Prototype &Callee) const;
  llvm::GlobalVariable *variable(llvm::StringRef Name) const;
  llvm::GlobalVariable *threadLocalVariable(llvm::StringRef Name) const;
  llvm::GlobalVariable *hiddenVariable(llvm::StringRef Name) const;

  llvm::Module &M;
  TargetABI ABI;
  mutable llvm::StringMap<llvm::Function *> Thunks; ///< Made on first use.
};

} // namespace xpgo

#endif
