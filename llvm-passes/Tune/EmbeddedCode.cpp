//===- EmbeddedCode.cpp - Link the code in Embedded/ into a module --------===//

#include "Tune/EmbeddedCode.h"
#include "LLVMVersion.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;

#define XPGO_BITCODE(Name)                                                     \
  extern "C" LLVM_LIBRARY_VISIBILITY const char Name##Start[], Name##End[];    \
  asm(".pushsection .rodata\n.balign 4\n" #Name "Start:\n"                     \
      ".incbin \"" XPGO_BITCODE_FOLDER "/" #Name ".bc\"\n" #Name "End:\n"      \
      ".popsection")
XPGO_BITCODE(AllocationCache);
XPGO_BITCODE(Processor);

namespace xpgo {

static StringRef bitcodeOf(Embedded Part) {
  if (Part == Embedded::AllocationCache)
    return {AllocationCacheStart,
            static_cast<size_t>(AllocationCacheEnd - AllocationCacheStart)};
  return {ProcessorStart, static_cast<size_t>(ProcessorEnd - ProcessorStart)};
}

/// One file's copy serves the whole binary, and that file may have been built
/// for a processor that the program only uses after a check.
static void chooseBaseline(AttrBuilder &Attributes, const Triple &Target) {
  constexpr struct {
    Triple::ArchType Architecture;
    StringLiteral Processor, Features = "";
  } Baselines[] = {{Triple::x86_64, "x86-64"},
                   {Triple::aarch64, "generic"},
                   {Triple::systemz, "z10"},
                   {Triple::ppc64, "ppc64"},
                   {Triple::ppc64le, "ppc64le"},
                   {Triple::riscv64, "generic-rv64", "+m,+a,+f,+d,+c"}};
  for (auto [Architecture, Processor, Features] : Baselines)
    if (Architecture == Target.getArch())
      Attributes.addAttribute("target-cpu", Processor)
          .addAttribute("target-features", Features);
}

/// Such as unwind tables and branch protection.
static AttrBuilder usualAttributes(Module &M) {
  LLVMContext &Context = M.getContext();
  Function *Sample = Function::createWithDefaultAttr(
      FunctionType::get(Type::getVoidTy(Context), /*isVarArg=*/false),
      GlobalValue::InternalLinkage, 0, "", &M);
  AttrBuilder Usual(Context, Sample->getAttributes().getFnAttrs());
  Sample->eraseFromParent();
  chooseBaseline(Usual, tripleOf(M));
  return Usual;
}

static void adapt(Module &Code, Module &M) {
  AttrBuilder Usual = usualAttributes(M);
  for (Function &F : Code) {
    // Without -fPIE, an import's address would be that of its stub.
    if (Function *Import = M.getFunction(F.getName());
        Import && F.isDeclaration() && Import->isDeclaration() &&
        Import->hasDefaultVisibility())
      Import->setDSOLocal(false);
    for (StringRef Name : {"target-cpu", "target-features", "tune-cpu"})
      F.removeFnAttr(Name);
    if (!F.isDeclaration())
      F.addFnAttrs(Usual);
  }
  for (GlobalObject &Object : Code.global_objects()) {
    if (Object.isDeclaration() || Object.hasAppendingLinkage() ||
        Object.hasLocalLinkage())
      continue;
    Object.setLinkage(GlobalValue::LinkOnceODRLinkage);
    // A COMDAT lets the linker drop the spare copies, but C projects that make
    // hidden symbols local with objcopy cannot take one.
    Object.setComdat(M.getComdatSymbolTable().empty()
                         ? nullptr
                         : Code.getOrInsertComdat(Object.getName()));
  }
}

bool canEmbedIn(const Module &M) {
  return tripleOf(M).isOSLinux() &&
         M.getDataLayout().getPointerSizeInBits() == 64;
}

void embed(Embedded Part, Module &M) {
  std::unique_ptr<Module> Code = readForLinking(bitcodeOf(Part), M);
  adapt(*Code, M);
  linkWhatIsUsed(std::move(Code), M);
}

std::unique_ptr<Module> readForLinking(StringRef Bitcode, const Module &Into) {
  std::unique_ptr<Module> Code = cantFail(
      parseBitcodeFile(MemoryBufferRef(Bitcode, "xpgo"), Into.getContext()));
  Code->setTargetTriple(Into.getTargetTriple());
  Code->setDataLayout(Into.getDataLayout());
  while (!Code->named_metadata_empty())
    Code->eraseNamedMetadata(&*Code->named_metadata_begin());
  return Code;
}

void linkWhatIsUsed(std::unique_ptr<Module> Code, Module &Into) {
  Linker::linkModules(Into, std::move(Code), Linker::LinkOnlyNeeded);
}

} // namespace xpgo
