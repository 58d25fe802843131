//===- TargetABI.cpp - What instrumentation needs to know of the target ---===//
//
// The record is one letter for each integer CType (s, z or -), then features:
//
//   !xpgo.abi = !{!0}
//   !0 = !{!"szszsz--", !"szszsz--", !"atomic64"}
//
//===----------------------------------------------------------------------===//

#include "TargetABI.h"
#include "LLVMVersion.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xpgo {

static constexpr StringLiteral RecordName = "xpgo.abi";
static constexpr StringLiteral NoAtomics = "no-atomics";
static constexpr StringLiteral Atomic64 = "atomic64";
static constexpr StringLiteral PreserveMost = "preserve_most";

static Attribute::AttrKind lookUp(const TargetABI::Extensions &Table,
                                  CType Type) {
  auto Index = static_cast<unsigned>(Type);
  return Index < NumIntegerCTypes ? Table[Index] : Attribute::None;
}

Attribute::AttrKind TargetABI::argumentExtension(CType Type) const {
  return lookUp(Arguments, Type);
}

Attribute::AttrKind TargetABI::resultExtension(CType Type) const {
  return lookUp(Results, Type);
}

static std::string spell(const TargetABI::Extensions &Table) {
  std::string Letters(Table.size(), '-');
  for (auto [Letter, Kind] : zip(Letters, Table))
    if (Kind != Attribute::None)
      Letter = Kind == Attribute::SExt ? 's' : 'z';
  return Letters;
}

static TargetABI::Extensions parse(StringRef Letters) {
  TargetABI::Extensions Table{};
  for (auto [Letter, Kind] : zip(Letters, Table))
    if (Letter != '-')
      Kind = Letter == 's' ? Attribute::SExt : Attribute::ZExt;
  return Table;
}

void TargetABI::record(Module &M) const {
  LLVMContext &Context = M.getContext();
  SmallVector<Metadata *> Fields{MDString::get(Context, spell(Arguments)),
                                 MDString::get(Context, spell(Results))};
  if (!HasAtomics)
    Fields.push_back(MDString::get(Context, NoAtomics));
  if (HasAtomic64)
    Fields.push_back(MDString::get(Context, Atomic64));
  if (HasPreserveMost)
    Fields.push_back(MDString::get(Context, PreserveMost));
  NamedMDNode *Record = M.getOrInsertNamedMetadata(RecordName);
  Record->clearOperands();
  Record->addOperand(MDNode::get(Context, Fields));
}

bool TargetABI::isRecordedIn(const Module &M) {
  return M.getNamedMetadata(RecordName);
}

static TargetABI fromTargetLibraryInfo(const Module &M) {
  TargetABI ABI;
  for (CType Type : {CType::Int32, CType::UInt32}) {
    auto Index = static_cast<unsigned>(Type);
    ABI.Arguments[Index] =
        TargetLibraryInfo::getExtAttrForI32Param(tripleOf(M), isSigned(Type));
    ABI.Results[Index] =
        TargetLibraryInfo::getExtAttrForI32Return(tripleOf(M), isSigned(Type));
  }
  // Linux provides them where the processor does not.
  ABI.HasAtomics = tripleOf(M).str().empty() || !tripleOf(M).isOSUnknown();
  ABI.HasAtomic64 =
      ABI.HasAtomics && M.getDataLayout().getPointerSizeInBits() >= 64;
  return ABI;
}

TargetABI TargetABI::of(const Module &M) {
  SmallVector<StringRef> Fields;
  const NamedMDNode *Record = M.getNamedMetadata(RecordName);
  if (Record && Record->getNumOperands())
    for (const MDOperand &Operand : Record->getOperand(0)->operands())
      if (const auto *Text = dyn_cast_or_null<MDString>(Operand))
        Fields.push_back(Text->getString());
  if (Fields.size() < 2)
    return fromTargetLibraryInfo(M);

  TargetABI ABI;
  ABI.Arguments = parse(Fields[0]);
  ABI.Results = parse(Fields[1]);
  ABI.HasAtomics = !is_contained(Fields, NoAtomics);
  ABI.HasAtomic64 = is_contained(Fields, Atomic64);
  ABI.HasPreserveMost = is_contained(Fields, PreserveMost);
  return ABI;
}

} // namespace xpgo
