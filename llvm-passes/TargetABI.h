//===- TargetABI.h - What instrumentation needs to know of the target -----===//

#ifndef XPGO_TARGETABI_H
#define XPGO_TARGETABI_H

#include "llvm/IR/Attributes.h"
#include <array>

namespace llvm {
class Module;
} // namespace llvm

namespace xpgo {

/// The C types of runtime functions' parameters and results.
enum class CType : uint8_t {
  Int8,
  UInt8,
  Int16,
  UInt16,
  Int32,
  UInt32,
  Int64,
  UInt64,
  Pointer,
  Void,
};
constexpr unsigned NumIntegerCTypes = static_cast<unsigned>(CType::Pointer);

constexpr unsigned bitsOf(CType Type) {
  return 8U << (static_cast<unsigned>(Type) / 2);
}
constexpr bool isSigned(CType Type) {
  return static_cast<unsigned>(Type) % 2 == 0;
}

struct TargetABI {
  /// `signext`, `zeroext` or None, for each integer CType.
  using Extensions = std::array<llvm::Attribute::AttrKind, NumIntegerCTypes>;
  Extensions Arguments{};
  Extensions Results{};
  bool HasAtomics = true; ///< Instructions, for 32 bits and fewer.
  bool HasAtomic64 = false;
  bool HasPreserveMost = false;

  llvm::Attribute::AttrKind argumentExtension(CType Type) const;
  llvm::Attribute::AttrKind resultExtension(CType Type) const;

  /// Leaves the value in \p M, for tools that have no Clang to ask.
  void record(llvm::Module &M) const;
  static bool isRecordedIn(const llvm::Module &M);
  /// The recorded value, or else the little that LLVM knows by itself.
  static TargetABI of(const llvm::Module &M);
};

} // namespace xpgo

#endif
