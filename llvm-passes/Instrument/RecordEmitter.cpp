//===- RecordEmitter.cpp - Give records their space and descriptors -------===//
//
// Records are emitted in section groups, which a linker keeps or drops whole:
//
// - An inline or template function's record is a COMDAT group. Its leak record
//   is another, because objects may know different things about its callees.
// - With -ffunction-sections, each other function has a group of its own.
// - Without, nothing could be dropped alone, so they share one. Their code then
//   reaches all of their counters from one base register.
//
// Nothing refers to `__start_` symbols, which would make GNU ld keep it all.
//
//===----------------------------------------------------------------------===//

#include "Instrument/RecordEmitter.h"
#include "Instrument/Targets.h"
#include "LLVMVersion.h"
#include "Profile/Fingerprint.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/MD5.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace xpgo {

static format::ValueLayout valueLayoutOf(const RecordShape &Shape) {
  return {Shape.NumCallSites, Shape.NumSizeSites,
          static_cast<uint32_t>(Shape.LeakKeys.size())};
}

Constant *Location::inSection() const {
  LLVMContext &Context = Block->getContext();
  return ConstantExpr::getGetElementPtr(
      Type::getInt8Ty(Context), Block,
      ConstantInt::get(Type::getInt64Ty(Context), Offset));
}

Location EmittedRecord::counter(uint32_t Index) const {
  return Start[format::Counters] + Index * sizeof(uint64_t);
}

uint64_t callCacheSize(const Module &M) {
  using format::CallCache;
  return offsetof(CallCache, Targets) +
         CallCache::NumEntries * M.getDataLayout().getPointerSize() +
         sizeof(format::InheritedWeights);
}

Location EmittedRecord::sizeSite(uint32_t Site) const {
  return Start[format::Values] + valueLayoutOf(*Shape).SizeSites +
         Site * sizeof(format::SizeSite);
}

/// These two have no sound relocation for a distance of 64 bits.
static bool canBeRelative(const Triple &Target) {
  return !Target.isVE() && !Target.isMIPS64();
}

namespace {

struct Group {
  std::string Suffix;
  bool Deduplicated = false;
  SmallVector<const RecordShape *, 2> Members;
  Comdat *Sections = nullptr;
};

class RecordEmitter {
public:
  RecordEmitter(Module &M, const Options &Config)
      : M(M), Builder(M.getContext()), Config(Config) {}

  EmittedRecords emit(ArrayRef<RecordShape> Shapes) {
    for (Group &Together : formGroups(Shapes)) {
      Together.Sections =
          M.getOrInsertComdat("__xpgo_records." + Together.Suffix);
      if (!Together.Deduplicated)
        Together.Sections->setSelectionKind(Comdat::NoDeduplicate);
      for (auto Region :
           {format::Counters, format::Values, format::Bitmaps, format::Caches})
        allocate(Together, Region);
      describe(Together);
      for (const RecordShape *Shape : Together.Members)
        offer(*Shape);
    }
    appendToCompilerUsed(M, Unreferenced);
    return std::move(Records);
  }

private:
  static std::string suffixOf(const RecordShape &Shape) {
    std::string Suffix = (Shape.Name + "." + utohexstr(Shape.Hash) + "." +
                          Twine(Shape.NumCounters))
                             .str();
    for (uint32_t Key : Shape.LeakKeys)
      Suffix += "." + utostr(Key);
    // A name may hold anything, and be of any length.
    return toHex(MD5::hash(arrayRefFromStringRef(Suffix)), /*LowerCase=*/true);
  }

  std::vector<Group> formGroups(ArrayRef<RecordShape> Shapes) const {
    std::vector<Group> Groups;
    Group Common;
    for (const RecordShape &Shape : Shapes) {
      bool Deduplicated = Shape.Sharing == RecordShape::Comdat;
      if (Shape.Sharing == RecordShape::Local && !Config.FunctionSections)
        Common.Members.push_back(&Shape);
      else if (Shape.holdsLeaks() && !Deduplicated)
        Groups.back().Members.push_back(&Shape);
      else
        Groups.push_back({suffixOf(Shape), Deduplicated, {&Shape}});
    }
    if (!Common.Members.empty()) {
      Common.Suffix = suffixOf(*Common.Members.front());
      Groups.push_back(std::move(Common));
    }
    return Groups;
  }

  GlobalVariable *define(const Group &Together, StringRef Role,
                         Constant *Contents) {
    auto *Variable = new GlobalVariable(
        M, Contents->getType(), /*isConstant=*/false,
        Together.Deduplicated ? GlobalValue::LinkOnceODRLinkage
                              : GlobalValue::InternalLinkage,
        Contents, "__xpgo_" + Role + "." + Together.Suffix);
    if (Together.Deduplicated)
      Variable->setVisibility(GlobalValue::HiddenVisibility);
    Variable->setComdat(Together.Sections);
    Variable->setNoSanitizeMetadata();
    return Variable;
  }

  GlobalVariable *defineInSection(const Group &Together, StringRef Role,
                                  Constant *Contents) {
    GlobalVariable *Variable = define(Together, Role, Contents);
    // Only this attribute gives zeros a section that takes no room in the file.
    // But MIPS code without a GOT would take a short block for small data.
    if (Contents->isNullValue() &&
        !(tripleOf(M).isMIPS() && M.getPICLevel() == PICLevel::NotPIC))
      Variable->addAttribute("bss-section", ("xpgo_" + Role).str());
    else
      Variable->setSection(("xpgo_" + Role).str());
    Variable->setAlignment(Align(8));
    return Variable;
  }

  Constant *defineConstant(const Group &Together, StringRef Role,
                           Constant *Contents) {
    GlobalVariable *Variable = define(Together, Role, Contents);
    Variable->setConstant(true);
    Variable->setAlignment(
        M.getDataLayout().getABITypeAlign(Contents->getType()));
    if (!Together.Deduplicated)
      Variable->setLinkage(GlobalValue::PrivateLinkage);
    return Variable;
  }

  uint64_t sizeIn(format::Region Region, const RecordShape &Shape) const {
    if (Region == format::Values)
      return valueLayoutOf(Shape).Size;
    if (Region == format::Bitmaps)
      return alignTo(Shape.NumBitmapBytes, 8);
    if (Region == format::Caches)
      return Shape.NumCallSites * callCacheSize(M) +
             format::countdownsSize(Shape.CountdownBits);
    return Shape.NumCounters * sizeof(uint64_t);
  }

  void allocate(const Group &Together, format::Region Region) {
    static constexpr StringLiteral Roles[] = {"counters", "values", "bitmaps",
                                              "caches"};
    uint64_t Size = 0;
    for (const RecordShape *Shape : Together.Members)
      Size += sizeIn(Region, *Shape);
    if (!Size)
      return;
    GlobalVariable *Block = defineInSection(
        Together, Roles[Region],
        Constant::getNullValue(ArrayType::get(Builder.getInt64Ty(), Size / 8)));
    Location Next{Region, Block};
    for (const RecordShape *Shape : Together.Members) {
      if (uint64_t Bytes = sizeIn(Region, *Shape)) {
        Records[Shape->key()].Start[Region] = Next;
        Next = Next + Bytes;
      }
    }
  }

  Constant *addressOf(Constant *Base, uint64_t Offset) {
    return cast<Constant>(
        Builder.CreateConstInBoundsGEP1_64(Builder.getInt8Ty(), Base, Offset));
  }

  /// A format::FunctionRecord.
  StructType *descriptorType() {
    SmallVector<Type *, 17> Fields(2, Builder.getInt32Ty());
    Fields.append(2, Builder.getInt64Ty());
    Fields.append(4, Builder.getInt32Ty());
    Fields.append(4, Builder.getInt16Ty());
    Type *Word = Builder.getIntPtrTy(M.getDataLayout());
    // With 32-bit pointers, one more pads it to a multiple of 8 bytes.
    Fields.append(1 + format::NumRegions + Word->isIntegerTy(32), Word);
    return StructType::get(M.getContext(), Fields);
  }

  uint16_t profileKind() const {
    GlobalVariable *Version =
        M.getNamedGlobal(INSTR_PROF_QUOTE(INSTR_PROF_RAW_VERSION_VAR));
    auto *Word = Version && Version->hasInitializer()
                     ? dyn_cast<ConstantInt>(Version->getInitializer())
                     : nullptr;
    return Word ? Word->getZExtValue() >> format::KindShift : 0;
  }

  /// A leak record's keys, or a function's name and fingerprint.
  Constant *defineText(const Group &Together, const RecordShape &Shape) {
    if (Shape.holdsLeaks())
      return defineConstant(
          Together, "keys",
          ConstantDataArray::get(M.getContext(), Shape.LeakKeys));
    std::string Text = (Shape.Name + Shape.Fingerprint).str();
    raw_string_ostream Out(Text);
    if (!Shape.Fingerprint.empty())
      support::endian::write(Out, fingerprintRecordHash(Shape.Fingerprint),
                             M.getDataLayout().isBigEndian()
                                 ? endianness::big
                                 : endianness::little);
    return defineConstant(
        Together, "name",
        ConstantDataArray::getString(M.getContext(), Text, /*AddNull=*/false));
  }

  Constant *distance(Constant *From, Constant *To) {
    Type *Word = Builder.getIntPtrTy(M.getDataLayout());
    return ConstantExpr::getSub(ConstantExpr::getPtrToInt(To, Word),
                                ConstantExpr::getPtrToInt(From, Word));
  }

  Constant *descriptorOf(const Group &Together, const RecordShape &Shape) {
    using format::FunctionRecord;
    const EmittedRecord &Record = Records[Shape.key()];
    Type *Word = Builder.getIntPtrTy(M.getDataLayout());
    bool IsRelative = canBeRelative(tripleOf(M));
    auto PlaceOf = [&](Constant *Address) {
      return IsRelative ? distance(Record.Descriptor, Address)
                        : ConstantExpr::getPtrToInt(Address, Word);
    };
    SmallVector<Constant *, 18> Fields{
        Builder.getInt32(format::RecordMagic),
        Builder.getInt32(Shape.NumCounters),
        Builder.getInt64(IndexedInstrProf::ComputeHash(Shape.Name)),
        Builder.getInt64(Shape.Hash),
        Builder.getInt32(Shape.Fingerprint.size()),
        Builder.getInt32(Shape.holdsLeaks() ? 0 : Shape.Name.size()),
        Builder.getInt32(Shape.NumBitmapBytes),
        Builder.getInt32(Shape.LeakKeys.size()),
        Builder.getInt16(Shape.NumCallSites),
        Builder.getInt16(Shape.NumSizeSites),
        Builder.getInt16(
            (Config.sharesCounters() ? FunctionRecord::SharedByThreads : 0) |
            (IsRelative ? 0 : FunctionRecord::HasAddresses) |
            (Config.samples() ? FunctionRecord::Sampled : 0) |
            Shape.CountdownBits << FunctionRecord::CountdownShift),
        Builder.getInt16(profileKind()),
        PlaceOf(defineText(Together, Shape))};
    for (const Location &Start : Record.Start)
      Fields.push_back(Start.Block ? PlaceOf(Start.inSection())
                                   : Constant::getNullValue(Word));
    Fields.resize(descriptorType()->getNumElements(),
                  Constant::getNullValue(Word));
    return ConstantStruct::get(descriptorType(), Fields);
  }

  void describe(const Group &Together) {
    Type *Descriptor = descriptorType();
    auto *TableType = ArrayType::get(Descriptor, Together.Members.size());
    GlobalVariable *Table =
        defineInSection(Together, "records", PoisonValue::get(TableType));
    Unreferenced.push_back(Table);
    SmallVector<Constant *> Descriptors;
    for (auto [Index, Shape] : enumerate(Together.Members)) {
      EmittedRecord &Record = Records[Shape->key()];
      Record.Shape = Shape;
      Record.Descriptor = addressOf(
          Table, Index * M.getDataLayout().getTypeAllocSize(Descriptor));
      Descriptors.push_back(descriptorOf(Together, *Shape));
    }
    Table->setInitializer(ConstantArray::get(TableType, Descriptors));
  }

  void offer(const RecordShape &Shape) {
    if (Shape.holdsLeaks() || !Shape.Owner)
      return;
    Constant *Descriptor = Records[Shape.key()].Descriptor;
    if (Config.samples())
      noteTarget(*Shape.Owner, Descriptor);
    else if (GlobalVariable *Target = offerAsTarget(*Shape.Owner, Descriptor))
      Unreferenced.push_back(Target);
  }

  Module &M;
  IRBuilder<> Builder;
  const Options &Config;
  EmittedRecords Records;
  SmallVector<GlobalValue *> Unreferenced;
};

} // namespace

EmittedRecords emitRecords(Module &M, ArrayRef<RecordShape> Shapes,
                           const Options &Config) {
  return RecordEmitter(M, Config).emit(Shapes);
}

} // namespace xpgo
