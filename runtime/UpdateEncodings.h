//===- UpdateEncodings.h - This target's updates and signal frames --------===//
//
// The sequences of llvm-passes/Instrument/UpdateSequence.cpp, as machine code.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_UPDATEENCODINGS_H
#define XPGO_RUNTIME_UPDATEENCODINGS_H

#include <stdint.h>

namespace xpgo::runtime {

struct AddEncoding {
  uint32_t Bits;
  uint32_t ValueFields;   ///< The lowest bit of each that names the value.
  uint32_t FreeField = 0; ///< It names some other register.
};

struct Encoding {
  uint64_t Mask;
  uint64_t Load, Store; ///< Their bits under the mask.
  uint8_t BaseShift, ValueShift, RegisterMask;
  AddEncoding Adds[2]; ///< Of one, and of a step.
  uint8_t Size = 4;    ///< Of the load and the store. An add takes 4 bytes.
  AddEncoding Seconds[2] = {}; ///< A 32-bit target's add is two instructions.

  constexpr unsigned storeOffset() const {
    return Size + (Seconds[0].Bits ? 8 : 4);
  }
};

/// A signal frame holds the registers in an array.
struct FrameLayout {
  int8_t Code; ///< The place of the address to resume at, from register 0's.
  uint8_t StackPointer;
  /// It saves the next address too, and its register window further down.
  bool IsSparc = false;
};

// clang-format off
#if defined(__aarch64__)
constexpr FrameLayout Frame = {32, 31};
constexpr Encoding Encodings[] = {
    {0xffc00000, 0xf9400000, 0xf9000000, 5, 0, 31,
     {{0x91000400, 1 << 5 | 1}, {0x8b000000, 1 << 5 | 1, 31 << 16}}}};
#elif defined(__arm__)
constexpr FrameLayout Frame = {15, 13};
constexpr Encoding Encodings[] = {
    {0xff7000f0, 0xe14000d0, 0xe14000f0, 16, 12, 15,
     {{0xe2900001, 1 << 16 | 1 << 12}, {0xe0900000, 1 << 16 | 1 << 12, 15}}, 4,
     {{0xe2a11000, 1 << 16 | 1 << 12}, {0xe0a11000, 1 << 16 | 1 << 12, 15}}},
    {0x0000ff70, 0x0000e950, 0x0000e940, 0, 28, 15, // Thumb
     {{0x0001f110, 1 << 24 | 1}, {0x0000eb10, 1 << 24 | 1, 15 << 16}}, 4,
     {{0x0100f141, 1 << 24 | 1}, {0x0100eb41, 1 << 24 | 1, 15 << 16}}}};
#elif defined(__mips64) && defined(__LP64__)
constexpr FrameLayout Frame = {72, 29};
constexpr Encoding Encodings[] = {
    {0xfc000000, 0xdc000000, 0xfc000000, 21, 16, 31,
     {{0x64000001, 1 << 21 | 1 << 16}, {0x2d, 1 << 21 | 1 << 11, 31 << 16}}}};
#elif defined(__mips__) && !defined(__mips64)
constexpr FrameLayout Frame = {-1, 29};
constexpr Encoding Encodings[] = {
    {0xfc000000, 0x8c000000, 0xac000000, 21, 16, 31,
     {{0x2c00ffff, 1 << 21, 31 << 16}}, 4, {{0x21, 1 << 21 | 1 << 11, 31 << 16}}}};
#elif defined(__powerpc64__)
constexpr FrameLayout Frame = {32, 1};
constexpr Encoding Encodings[] = {
    {0xfc000003, 0xe8000000, 0xf8000000, 16, 21, 31,
     {{0x38000001, 1 << 21 | 1 << 16}, {0x7c000214, 1 << 21 | 1 << 16, 31 << 11}}}};
#elif defined(__powerpc__)
constexpr FrameLayout Frame = {32, 1};
constexpr Encoding Encodings[] = {
    {0xfc000000, 0x80000000, 0x90000000, 16, 21, 31,
     {{0x2000fffe, 1 << 16, 31 << 21}}, 4, {{0x7c000194, 1 << 21 | 1 << 16}}}};
#elif defined(__riscv) && __riscv_xlen == 64
constexpr FrameLayout Frame = {0, 2};
constexpr Encoding Encodings[] = {
    {0x0000707f, 0x00003003, 0x00003023, 15, 7, 31,
     {{0x00100013, 1 << 15 | 1 << 7}, {0x33, 1 << 15 | 1 << 7, 31 << 20}}}};
#elif defined(__s390x__)
constexpr FrameLayout Frame = {-1, 15};
constexpr Encoding Encodings[] = {
    {0xff0f000000ff, 0xe30000000004, 0xe30000000024, 28, 36, 15,
     {{0x41000001, 1 << 20 | 1 << 12}, {0x41000000, 1 << 20 | 1 << 12, 15 << 16}}, 6}};
#elif defined(__sparc__) && defined(__arch64__)
constexpr FrameLayout Frame = {17, 14, true};
constexpr Encoding Encodings[] = {
    {0xc1f82000, 0xc0582000, 0xc0702000, 14, 25, 31,
     {{0x80002001, 1 << 25 | 1 << 14}, {0x80000000, 1 << 25 | 1 << 14, 31}}}};
#else // Updates are one instruction, or atomic.
constexpr FrameLayout Frame = {};
constexpr Encoding Encodings[] = {{}};
#endif
// clang-format on

#ifdef __mips__
using SavedRegister = uint64_t;
#else
using SavedRegister = uintptr_t;
#endif

/// The store that has the same operands.
constexpr uint64_t storeFor(const Encoding &Kind, uint64_t Load) {
#ifdef __riscv
  // The value's register and the offset's low bits change places.
  uint64_t Differ = (Load >> 7 ^ Load >> 20) % 32;
  Load ^= Differ << 7 | Differ << 20;
#endif
  return (Load & ~Kind.Mask) | Kind.Store;
}

/// Whether what follows \p Instruction is a call's delay slot, which a return
/// address points past.
constexpr bool callsWithDelay([[maybe_unused]] uint32_t Instruction) {
#if defined(__mips__) // jal, jalr, bal
  return Instruction >> 26 == 3 || (Instruction & 0xfc00003f) == 9 ||
         (Instruction & 0xfc1c0000) == 0x04100000;
#else
  return false;
#endif
}

} // namespace xpgo::runtime

#endif
