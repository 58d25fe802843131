//===- PrepareMarkersPass.cpp - Ready the markers for the optimiser -------===//

#include "Instrument/PrepareMarkersPass.h"
#include "Diagnostics.h"
#include "Instrument/Markers.h"
#include "LLVMVersion.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace xpgo {

/// Returns false for a kind of marker that xpgo does not lower.
static bool growToHold(RecordShape &Shape, const CallInst &Marker) {
  switch (Marker.getIntrinsicID()) {
  case Intrinsic::instrprof_increment:
  case Intrinsic::instrprof_increment_step:
    Shape.NumCounters = constantOperand(Marker, operand::Size);
    return true;
  case Intrinsic::instrprof_mcdc_parameters:
    Shape.NumBitmapBytes =
        divideCeil(constantOperand(Marker, operand::Size), 8);
    return true;
  case Intrinsic::instrprof_value_profile: {
    uint64_t Kind = constantOperand(Marker, operand::ValueKind);
    if (Kind == TestVectorKind)
      return true;
    uint32_t &NumSites =
        Kind == IPVK_MemOPSize ? Shape.NumSizeSites : Shape.NumCallSites;
    NumSites = std::max<uint32_t>(NumSites,
                                  constantOperand(Marker, operand::Site) + 1);
    return Kind != IPVK_VTableTarget;
  }
  default:
    return false;
  }
}

/// Clang's marker takes the test vector's address, which would keep it in
/// memory and make its function look too large to inline.
static CallInst *passTestVectorByValue(CallInst &Marker) {
  IRBuilder<> Builder(&Marker);
  Value *Bit = Builder.CreateAdd(
      Builder.CreateLoad(Builder.getInt32Ty(),
                         Marker.getArgOperand(operand::TestVector)),
      Marker.getArgOperand(operand::FirstBit));
  CallInst *ByValue = callIntrinsic(
      Builder, Intrinsic::instrprof_value_profile,
      {nameVariableOf(Marker), Marker.getArgOperand(operand::Hash),
       Builder.CreateZExt(Bit, Builder.getInt64Ty()),
       Builder.getInt32(TestVectorKind), /*Site=*/Builder.getInt32(0)});
  Marker.eraseFromParent();
  return ByValue;
}

/// llvm-cov reads the names of all functions, used or not, from the binary.
static void emitCoverageNames(Module &M, std::vector<std::string> Names) {
  if (GlobalVariable *List =
          M.getNamedGlobal(getCoverageUnusedNamesVarName())) {
    SmallVector<GlobalVariable *> Unused;
    for (Value *Name : List->getInitializer()->operand_values())
      Unused.push_back(cast<GlobalVariable>(Name->stripPointerCasts()));
    List->eraseFromParent();
    for (GlobalVariable *Name : Unused) {
      Names.push_back(getPGOFuncNameVarInitializer(Name).str());
      Name->removeDeadConstantUsers();
      if (Name->use_empty())
        Name->eraseFromParent();
    }
  }
  if (Names.empty())
    return;
  std::string Bytes;
  cantFail(
      collectGlobalObjectNameStrings(Names, /*doCompression=*/true, Bytes));
  Constant *Contents =
      ConstantDataArray::getString(M.getContext(), Bytes, /*AddNull=*/false);
  auto *Section = new GlobalVariable(
      M, Contents->getType(), /*isConstant=*/true, GlobalValue::PrivateLinkage,
      Contents, "__xpgo_coverage_names");
  Section->setSection(getInstrProfSectionName(IPSK_name, Triple::ELF));
  Section->setAlignment(Align(1));
  appendToUsed(M, Section);
}

PreservedAnalyses PrepareMarkersPass::run(Module &M, ModuleAnalysisManager &) {
  DenseSet<RecordKey> Noted;
  for (const RecordShape &Shape : notedShapes(M))
    Noted.insert(Shape.key());

  MapVector<RecordKey, RecordShape> Found;
  for (Function &F : M) {
    for (CallInst *Marker : findMarkers(F)) {
      if (Marker->getIntrinsicID() == Intrinsic::instrprof_mcdc_tvbitmap_update)
        Marker = passTestVectorByValue(*Marker);
      describeEffects(*Marker);
      if (IsSampled)
        hideFromInliner(*Marker);
      RecordKey Key = recordOf(*Marker);
      if (Noted.contains(Key))
        continue;
      auto *Shape = Found.try_emplace(Key, RecordShape::of(F, Key)).first;
      if (!growToHold(Shape->second, *Marker)) {
        reportError(M, "'" + F.getName() + "' uses " +
                           Marker->getCalledFunction()->getName() +
                           " in a mode that is not supported; use plain "
                           "-fprofile-generate or -fprofile-instr-generate");
        return PreservedAnalyses::none();
      }
      if (Marker->getIntrinsicID() == Intrinsic::instrprof_mcdc_parameters)
        Marker->eraseFromParent();
    }
  }

  std::vector<std::string> Names;
  for (const RecordShape &Shape : make_second_range(Found)) {
    noteShape(M, Shape);
    Names.push_back(Shape.Name.str());
  }
  if (M.getNamedGlobal(getCoverageMappingVarName()))
    emitCoverageNames(M, std::move(Names));
  return PreservedAnalyses::none();
}

} // namespace xpgo
