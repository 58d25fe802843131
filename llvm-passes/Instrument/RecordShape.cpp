//===- RecordShape.cpp - The size of a profile record ---------------------===//

#include "Instrument/RecordShape.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xpgo {

static constexpr StringLiteral NoteName = "xpgo.records";

RecordShape RecordShape::of(Function &F, RecordKey Key) {
  RecordShape Shape;
  std::tie(Shape.Name, Shape.Hash) = Key;
  Shape.Owner = &F;
  if (!F.hasLocalLinkage() && (F.hasComdat() || F.isDiscardableIfUnused()))
    Shape.Sharing = Comdat;
  else if (F.hasSection() || F.hasComdat())
    Shape.Sharing = LocalInOwnSection;
  return Shape;
}

void noteShape(Module &M, const RecordShape &Shape) {
  LLVMContext &Context = M.getContext();
  SmallVector<uint64_t> Numbers{Shape.Hash,         Shape.Sharing,
                                Shape.NumCounters,  Shape.NumBitmapBytes,
                                Shape.NumCallSites, Shape.NumSizeSites};
  append_range(Numbers, Shape.LeakKeys);
  M.getOrInsertNamedMetadata(NoteName)->addOperand(MDNode::getDistinct(
      Context,
      {MDString::get(Context, Shape.Name), ConstantAsMetadata::get(Shape.Owner),
       ConstantAsMetadata::get(ConstantDataArray::get(Context, Numbers)),
       MDString::get(Context, Shape.Fingerprint)}));
}

std::vector<RecordShape> notedShapes(const Module &M) {
  std::vector<RecordShape> Shapes;
  const NamedMDNode *Notes = M.getNamedMetadata(NoteName);
  if (!Notes)
    return Shapes;
  for (const MDNode *Note : Notes->operands()) {
    RecordShape &Shape = Shapes.emplace_back();
    Shape.Name = cast<MDString>(Note->getOperand(0))->getString();
    Shape.Owner = mdconst::dyn_extract_or_null<Function>(Note->getOperand(1));
    auto *Numbers = mdconst::extract<ConstantDataArray>(Note->getOperand(2));
    Shape.Fingerprint = cast<MDString>(Note->getOperand(3))->getString();
    uint64_t Position = 0;
    auto Next = [&] { return Numbers->getElementAsInteger(Position++); };
    Shape.Hash = Next();
    Shape.Sharing = static_cast<RecordShape::SharingKind>(Next());
    Shape.NumCounters = Next();
    Shape.NumBitmapBytes = Next();
    Shape.NumCallSites = Next();
    Shape.NumSizeSites = Next();
    while (Position < Numbers->getNumElements())
      Shape.LeakKeys.push_back(Next());
  }
  return Shapes;
}

void forgetShapes(Module &M) {
  if (NamedMDNode *Notes = M.getNamedMetadata(NoteName))
    Notes->eraseFromParent();
}

} // namespace xpgo
