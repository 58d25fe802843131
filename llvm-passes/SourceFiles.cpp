//===- SourceFiles.cpp - Say which source file each function is from ------===//

#include "SourceFiles.h"
#include "FunctionFlow.h"
#include "Profile/FunctionNames.h"
#include "Profile/SourceList.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/Format.h"
#include <map>

using namespace llvm;

namespace xpgo {

std::string sourceFileOf(const Function &F) {
  DiagnosticLocation Start(F.getSubprogram());
  return Start.isValid() ? Start.getAbsolutePath()
                         : F.getParent()->getSourceFileName();
}

void listSourceFiles(Module &M) {
  std::map<std::string, std::vector<uint64_t>> Files;
  for (const Function &F : M)
    if (isProfiled(F) && !F.getName().starts_with(SpecializationMark))
      Files[sourceFileOf(F)].push_back(
          IndexedInstrProf::ComputeHash(getIRPGOFuncName(F)));
  if (Files.empty())
    return;
  // IR has no other way to ask for a section that is not loaded.
  std::string Text;
  raw_string_ostream Out(Text);
  Out << ".pushsection " << SourceListSection << ",\"\"\n";
  for (const auto &[File, NameHashes] : Files) {
    Out << ".asciz \"";
    for (unsigned char Byte : sourceListEntry(File, NameHashes))
      if (isPrint(Byte) && Byte != '"' && Byte != '\\')
        Out << Byte;
      else
        Out << format("\\%03o", Byte);
    Out << "\"\n";
  }
  M.appendModuleInlineAsm(Text + ".popsection");
}

} // namespace xpgo
