//===- Processor.cpp - Find out whether the processor is a newer one ------===//
//
// ProcessorVersions.cpp makes one of these functions a constructor. Until it
// has run, the program takes its baseline code.
//
//===----------------------------------------------------------------------===//

#include "Import.h"

Word auxiliaryValue(Word) noexcept IMPORT(getauxval);

extern "C" {
bool __xpgo_has_x86_64_v3, __xpgo_has_z13, __xpgo_has_pwr8;
}

namespace {

struct Identity {
  unsigned A, B, C, D;
};

Identity identify(unsigned Leaf) {
  Identity Result;
  asm("cpuid"
      : "=a"(Result.A), "=b"(Result.B), "=c"(Result.C), "=d"(Result.D)
      : "a"(Leaf), "c"(0));
  return Result;
}

unsigned stateThatTheKernelSaves() {
  unsigned Low, High;
  asm volatile("xgetbv" : "=a"(Low), "=d"(High) : "c"(0));
  return Low;
}

template <typename... Numbers> bool hasBits(Word Value, Numbers... Bit) {
  return ((Value >> Bit & 1) && ...);
}

} // namespace

extern "C" {

void __xpgo_detect_x86_64_v3() {
  enum : unsigned char {
    SSE3,
    SSSE3 = 9,
    SSE41 = 19,
    SSE42,
    MOVBE = 22,
    POPCNT
  };
  enum : unsigned char { OSXSAVE = 27, AVX };
  enum : unsigned char { BMI = 3, AVX2 = 5, BMI2 = 8 };
  enum : unsigned char { LZCNT = 5 };
  enum : unsigned char { XMM = 1, YMM };
  // Each object file calls this, and cpuid is slow in a virtual machine.
  extern bool __xpgo_asked_processor;
  if (__xpgo_asked_processor)
    return;
  __xpgo_asked_processor = true;
  __xpgo_has_x86_64_v3 = identify(0).A >= 7 &&
                         hasBits(identify(1).C, SSE3, SSSE3, SSE41, SSE42,
                                 MOVBE, POPCNT, OSXSAVE, AVX) &&
                         hasBits(identify(7).B, BMI, AVX2, BMI2) &&
                         hasBits(identify(0x80000001).C, LZCNT) &&
                         hasBits(stateThatTheKernelSaves(), XMM, YMM);
}
bool __xpgo_asked_processor;

void __xpgo_detect_z13() {
  enum : unsigned char { Capabilities = 16, VectorFacility = 11 };
  __xpgo_has_z13 =
      auxiliaryValue && hasBits(auxiliaryValue(Capabilities), VectorFacility);
}

void __xpgo_detect_pwr8() {
  enum : unsigned char { Capabilities = 16, VSX = 7, AltiVec = 28 };
  enum : unsigned char { MoreCapabilities = 26, Architecture207 = 31 };
  __xpgo_has_pwr8 = auxiliaryValue &&
                    hasBits(auxiliaryValue(Capabilities), VSX, AltiVec) &&
                    hasBits(auxiliaryValue(MoreCapabilities), Architecture207);
}
}
