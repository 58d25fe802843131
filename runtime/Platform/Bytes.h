//===- Bytes.h - Spans, text and copies, with no C library ----------------===//
//
// The runtime has its own memcpy and its own string functions. Firmware has
// none, programs replace libc's with instrumented code, and sanitizers would
// check the runtime's memory in theirs.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_PLATFORM_BYTES_H
#define XPGO_RUNTIME_PLATFORM_BYTES_H

#include <stddef.h>
#include <stdint.h>

// The compiler makes up calls of these two, to copy or clear a structure.
// Before LLVM 21, a MIPS call loses its symbol unless that has been declared.
asm(".globl __xpgo_memcpy, __xpgo_memset\n"
    ".set memcpy, __xpgo_memcpy\n"
    ".set memset, __xpgo_memset");

namespace xpgo::runtime {

constexpr uint64_t alignTo(uint64_t Value, uint64_t PowerOfTwo) {
  return (Value + PowerOfTwo - 1) & ~(PowerOfTwo - 1);
}

template <typename T> constexpr T min(T Left, T Right) {
  return Right < Left ? Right : Left;
}

template <typename T> constexpr T max(T Left, T Right) {
  return Left < Right ? Right : Left;
}

template <typename T> struct Span {
  T *Begin = nullptr;
  T *End = nullptr;

  T *begin() const { return Begin; }
  T *end() const { return End; }
  size_t size() const { return End - Begin; }
};

/// Refers to a lambda, which must outlive it. It may be null.
template <typename Signature> class FunctionRef;
template <typename Result, typename... Parameters>
class FunctionRef<Result(Parameters...)> {
public:
  FunctionRef() = default;
  template <typename Lambda>
  FunctionRef(const Lambda &Given)
      : Object(&Given), Call([](const void *Erased, Parameters... Arguments) {
          return (*static_cast<const Lambda *>(Erased))(Arguments...);
        }) {}

  explicit operator bool() const { return Call != nullptr; }
  Result operator()(Parameters... Arguments) const {
    return Call(Object, Arguments...);
  }

private:
  const void *Object = nullptr;
  Result (*Call)(const void *, Parameters...) = nullptr;
};

using UnalignedWord [[gnu::aligned(1), gnu::may_alias]] = uintptr_t;

inline UnalignedWord &wordAt(const void *Bytes, size_t Offset) {
  return *reinterpret_cast<UnalignedWord *>(reinterpret_cast<uintptr_t>(Bytes) +
                                            Offset);
}

/// The two may overlap if \p To is the lower.
void copyBytes(void *To, const void *From, size_t Size);
void fillBytes(void *To, uint8_t Byte, size_t Size);

/// Inline, since every start compares thousands of single words.
inline bool equalBytes(const void *Left, const void *Right, size_t Size) {
  uintptr_t Difference = 0;
  size_t Done = 0;
  for (; Size - Done >= sizeof(uintptr_t); Done += sizeof(uintptr_t))
    Difference |= wordAt(Left, Done) ^ wordAt(Right, Done);
  for (; Done < Size; ++Done)
    Difference |= static_cast<const char *>(Left)[Done] !=
                  static_cast<const char *>(Right)[Done];
  return !Difference;
}

/// Tells MemorySanitizer, if it is there, that the runtime has written these.
void markInitialized(const void *Bytes, size_t Size);

size_t lengthOf(const char *Text);
/// What follows \p Prefix, or null if \p Text does not start with it.
const char *skipPrefix(const char *Text, const char *Prefix);
/// What follows the first \p Part in \p Text, or null.
const char *skipPast(const char *Text, const char *Part);
/// The length of a path up to and with its last slash.
size_t folderLength(const char *Path);
/// Reads digits, in lower case, and moves \p Text past them.
uint64_t readNumber(const char *&Text, unsigned Radix = 10);

/// One step of a hash.
constexpr uint64_t mix(uint64_t Hash, uint64_t Word) {
  Hash = (Hash ^ Word) * 0x9e3779b97f4a7c15;
  return Hash ^ Hash >> 29;
}

} // namespace xpgo::runtime

#endif
