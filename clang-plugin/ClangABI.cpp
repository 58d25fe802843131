//===- ClangABI.cpp - Ask Clang about the target's ABI --------------------===//
//
// TargetInfo has no query for extension. It selects the code that classifies
// arguments, so a throwaway code generator arranges `T f(T)` for each type.
//
//===----------------------------------------------------------------------===//

#include "ClangABI.h"
#include "ClangVersion.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/CodeGen/CodeGenABITypes.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/IR/LLVMContext.h"

using namespace clang;

namespace xpgo {

static llvm::Attribute::AttrKind extensionOf(const CodeGen::ABIArgInfo &Info) {
  if (!isExtended(Info))
    return llvm::Attribute::None;
  return Info.isSignExt() ? llvm::Attribute::SExt : llvm::Attribute::ZExt;
}

TargetABI askClangForABI(CompilerInstance &Compiler, ASTContext &Context) {
  llvm::LLVMContext Scratch;
  // With the user's options it would open the profile again.
  CodeGenOptions Defaults;
  std::unique_ptr<CodeGenerator> Generator(CreateLLVMCodeGen(
      Compiler.getDiagnostics(), "abi", &Compiler.getVirtualFileSystem(),
      Compiler.getHeaderSearchOpts(), Compiler.getPreprocessorOpts(), Defaults,
      Scratch));
  Generator->Initialize(Context);

  TargetABI ABI;
  for (unsigned Index = 0; Index < NumIntegerCTypes; ++Index) {
    auto Integer = static_cast<CType>(Index);
    QualType Found =
        Context.getIntTypeForBitwidth(bitsOf(Integer), isSigned(Integer));
    if (Found.isNull())
      continue;
    CanQualType Type = Context.getCanonicalType(Found);
    const CodeGen::CGFunctionInfo &Call = CodeGen::arrangeFreeFunctionCall(
        Generator->CGM(), Type, Type, FunctionType::ExtInfo(),
        CodeGen::RequiredArgs::All);
    ABI.Arguments[Index] = extensionOf(Call.arguments().front().info);
    ABI.Results[Index] = extensionOf(Call.getReturnInfo());
  }

  const TargetInfo &Target = Context.getTargetInfo();
  ABI.HasAtomics = Target.getMaxAtomicInlineWidth() >= 32;
  ABI.HasAtomic64 = Target.getMaxAtomicInlineWidth() >= 64;
  ABI.HasPreserveMost =
      Target.checkCallingConvention(CC_PreserveMost) == TargetInfo::CCCR_OK;
  return ABI;
}

} // namespace xpgo
