//===- UpdateSequence.cpp - An update that the runtime can start again ----===//
//
// A signal handler may fork or reset between an update's load and its store,
// which then brings back the old count. So the runtime moves the interrupted
// code back to the load. That is safe only if nothing else stands between the
// two, which takes assembly.
//
//===----------------------------------------------------------------------===//

#include "Instrument/UpdateSequence.h"
#include "Instrument/Emission.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/ARMTargetParser.h"

using namespace llvm;

namespace xpgo {

// clang-format off
static constexpr UpdateSequence
  AArch64 = {"ldr $0, [$1, $2]", "add $0, $0, 1", "add $0, $0, $3",
             "str $0, [$1, $2]", 'r', 0, 32760},
  Arm     = {"ldrd $0, ${0:H}, [$1, $2]",
             "adds $0, $0, #1; adc ${0:H}, ${0:H}, #0",
             "adds $0, $0, $3; adc ${0:H}, ${0:H}, ${3:H}",
             "strd $0, ${0:H}, [$1, $2]", 'r', -248, 248, ",~{cc}"},
  Thumb   = {"ldrd $0, ${0:H}, [$1, $2]",
             "adds.w $0, $0, #1; adc ${0:H}, ${0:H}, #0",
             "adds.w $0, $0, $3; adc.w ${0:H}, ${0:H}, ${3:H}",
             "strd $0, ${0:H}, [$1, $2]", 'r', -1016, 1016, ",~{cc}"},
  Mips32  = {".set noat; lw $$1, $2($1)", "sltiu $0, $$1, -1; addu $$1, $$1, $0",
             /*Add=*/nullptr, "sw $$1, $2($1)", 'r', -32768, 32764,
             ",~{$1}", /*Refusal=*/0},
  Mips64  = {".set noat; ld $0, $2($1)", "daddiu $0, $0, 1",
             "daddu $0, $0, $3", "sd $0, $2($1)", 'r', -32768, 32760},
  Power32 = {"lwz 0, $2($1)", "subfic $0, 0, -2; addze 0, 0",
             /*Add=*/nullptr, "stw 0, $2($1)", 'b', -32768, 32764,
             ",~{r0},~{xer}", /*Refusal=*/-1},
  Power64 = {"ld $0, $2($1)", "addi $0, $0, 1", "add $0, $0, $3",
             "std $0, $2($1)", 'b', -32768, 32760},
  RiscV64 = {".option push; .option norvc; ld $0, $2($1)", "addi $0, $0, 1",
             "add $0, $0, $3", "sd $0, $2($1); .option pop", 'r', -2048, 2040},
  Sparc64 = {"ldx [$1+$2], $0", "add $0, 1, $0", "add $0, $3, $0",
             "stx $0, [$1+$2]", 'r', -4096, 4088},
  SystemZ = {"lg $0, $2($1)", "la $0, 1($0)", "la $0, 0($3, $0)",
             "stg $0, $2($1)", 'a', -524288, 524280};
// clang-format on

static bool hasFeature(const Function &F, StringRef Feature) {
  return is_contained(
      split(F.getFnAttribute("target-features").getValueAsString(), ','),
      Feature);
}

static const UpdateSequence *forArm(const Function &F) {
  const Triple &Target = F.getParent()->getTargetTriple();
  ARM::ArchKind Kind = ARM::parseArch(Target.getArchName());
  unsigned Version = ARM::parseArchVersion(Target.getArchName());
  if (!hasFeature(F, "+thumb-mode") &&
      (!Target.isThumb() || hasFeature(F, "-thumb-mode")))
    return Version >= 6 || Kind == ARM::ArchKind::ARMV5TE ||
                   Kind == ARM::ArchKind::ARMV5TEJ
               ? &Arm
               : nullptr;
  bool HasThumb2 = Kind == ARM::ArchKind::ARMV6T2 ||
                   (Version >= 7 && Kind != ARM::ArchKind::ARMV8MBaseline);
  return HasThumb2 ? &Thumb : nullptr;
}

static bool isCompressedMips(const Function &F) {
  return F.hasFnAttribute("mips16") || F.hasFnAttribute("micromips") ||
         hasFeature(F, "+mips16") || hasFeature(F, "+micromips");
}

const UpdateSequence *UpdateSequence::of(const Function &F) {
  const Triple &Target = F.getParent()->getTargetTriple();
  if (F.getDataLayout().getPointerSizeInBits() !=
      Target.getArchPointerBitWidth())
    return nullptr;
  switch (Target.getArch()) {
  case Triple::aarch64:
    return &AArch64;
  case Triple::arm:
  case Triple::thumb:
    return forArm(F);
  case Triple::mips:
  case Triple::mipsel:
    return isCompressedMips(F) ? nullptr : &Mips32;
  case Triple::mips64:
  case Triple::mips64el:
    return &Mips64;
  case Triple::ppc:
    return &Power32;
  case Triple::ppc64:
  case Triple::ppc64le:
    return &Power64;
  case Triple::riscv64:
    return &RiscV64;
  case Triple::sparcv9:
    return &Sparc64;
  case Triple::systemz:
    return &SystemZ;
  default:
    return nullptr;
  }
}

Value *UpdateSequence::emit(IRBuilderBase &Builder, Value *Address,
                            Value *Step) const {
  const DataLayout &Layout = Builder.GetInsertBlock()->getDataLayout();
  auto [Base, Offset] = splitAddress(Address, Layout);
  if (Offset < MinOffset || Offset > MaxOffset) {
    Base = Address;
    Offset = 0;
  }

  SmallVector<Value *> Operands = {
      Base, ConstantInt::getSigned(Builder.getIntPtrTy(Layout), Offset)};
  std::string Constraints = formatv("=&{0},{0},i", Register);
  auto *Known = dyn_cast<ConstantInt>(Step);
  bool IsOne = Known && Known->isOne();
  if (!IsOne) {
    Operands.push_back(Step);
    Constraints += {',', Register};
  }
  return emitAssembly(Builder, Step->getType(),
                      join_items("\n\t", Load, IsOne ? AddOne : Add, Store),
                      Constraints + Clobbers, Operands);
}

} // namespace xpgo
