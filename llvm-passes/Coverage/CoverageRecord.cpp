//===- CoverageRecord.cpp - One function's coverage mapping, to edit ------===//

#include "Coverage/CoverageRecord.h"
#include "LLVMVersion.h"
#include "Profile/ByteReader.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/ProfileData/Coverage/CoverageMappingReader.h"
#include "llvm/ProfileData/Coverage/CoverageMappingWriter.h"

using namespace llvm;
using namespace llvm::coverage;

namespace xpgo {

// Positions in the variable, as InstrProfData.inc lays it out.
constexpr unsigned SizeField = 1;
constexpr unsigned HashField = 2;
constexpr unsigned MappingField = 4;

/// LLVM's reader turns these into names, but its writer wants the numbers.
static std::vector<unsigned> readFileIndices(StringRef Mapping) {
  ByteReader Bytes(Mapping);
  std::vector<unsigned> Files(Bytes.readVariable());
  for (unsigned &File : Files)
    File = Bytes.readVariable();
  return Files;
}

/// The reader fills in and decodes what the writer expects in Clang's form.
static void restoreClangsForm(CounterMappingRegion &Region) {
  if (Region.ColumnEnd == UINT_MAX)
    Region.ColumnStart = Region.ColumnEnd = 0;
  if (Region.Kind == CounterMappingRegion::ExpansionRegion)
    Region.Count = Counter::getZero();
  if (Region.Kind == CounterMappingRegion::GapRegion)
    Region = CounterMappingRegion::makeGapRegion(
        Region.Count, Region.FileID, Region.LineStart, Region.ColumnStart,
        Region.LineEnd, Region.ColumnEnd);
}

std::optional<CoverageRecord> CoverageRecord::read(Module &M, StringRef Name) {
  CoverageRecord Record;
  Record.Variable = M.getNamedGlobal(
      "__covrec_" + utohexstr(IndexedInstrProf::ComputeHash(Name)) + "u");
  if (!Record.Variable)
    return std::nullopt;
  StringRef Mapping =
      cast<ConstantDataArray>(
          Record.Variable->getInitializer()->getAggregateElement(MappingField))
          ->getRawDataValues();
  Record.Files = readFileIndices(Mapping);
  if (Record.Files.empty())
    return std::nullopt;

  std::vector<std::string> Blanks(*max_element(Record.Files) + 1);
  ArrayRef<std::string> ModuleFiles = Blanks;
  std::vector<StringRef> FunctionFiles;
  if (errorToBool(RawCoverageMappingReader(Mapping, ModuleFiles, FunctionFiles,
                                           Record.Expressions, Record.Regions)
                      .read()))
    return std::nullopt;
  return Record;
}

/// Makes each branch's true side `True + False - False`.
static void mentionFalseSides(CoverageRecord &Record) {
  auto Combine = [&](CounterExpression::ExprKind Kind, Counter Left,
                     Counter Right) {
    Record.Expressions.emplace_back(Kind, Left, Right);
    return Counter::getExpression(Record.Expressions.size() - 1);
  };
  for (CounterMappingRegion &Region : Record.Regions)
    if (!Region.Count.isZero() && !Region.FalseCount.isZero())
      Region.Count = Combine(
          CounterExpression::Subtract,
          Combine(CounterExpression::Add, Region.Count, Region.FalseCount),
          Region.FalseCount);
}

void CoverageRecord::write(uint64_t FunctionHash) {
  if (CoverageOverlooksFalseSides)
    mentionFalseSides(*this);
  for_each(Regions, restoreClangsForm);
  std::string Mapping;
  raw_string_ostream Stream(Mapping);
  CoverageMappingWriter(Files, Expressions, Regions).write(Stream);

  SmallVector<Constant *> Fields;
  for (Value *Field : Variable->getInitializer()->operand_values())
    Fields.push_back(cast<Constant>(Field));
  Fields[SizeField] =
      ConstantInt::get(Fields[SizeField]->getType(), Mapping.size());
  Fields[HashField] =
      ConstantInt::get(Fields[HashField]->getType(), FunctionHash);
  Fields[MappingField] = ConstantDataArray::getString(
      Variable->getContext(), Mapping, /*AddNull=*/false);
  replaceInitializer(*Variable,
                     ConstantStruct::getAnon(Fields, /*Packed=*/true));
}

} // namespace xpgo
