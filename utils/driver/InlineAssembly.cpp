//===- InlineAssembly.cpp - Find what LTO cannot see in a fat object ------===//

#include "InlineAssembly.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;

namespace xpgo {

static void addWords(StringRef Text, StringSet<> &Words) {
  auto InWord = [](char Letter) { return isAlnum(Letter) || Letter == '_'; };
  while (!(Text = Text.drop_until(InWord)).empty()) {
    Words.insert(Text.take_while(InWord));
    Text = Text.drop_while(InWord);
  }
}

bool assemblyNamesSymbol(MemoryBufferRef Object, MemoryBufferRef Bitcode) {
  LLVMContext Context;
  auto Parsed = expectedToOptional(parseBitcodeFile(Bitcode, Context));
  auto Native =
      expectedToOptional(object::ObjectFile::createELFObjectFile(Object));
  if (!Parsed || !Native)
    return true;
  StringSet<> Words;
  for (const Function &F : **Parsed)
    for (const Instruction &I : instructions(F))
      if (const auto *Call = dyn_cast<CallBase>(&I))
        if (const auto *Code = dyn_cast<InlineAsm>(Call->getCalledOperand()))
          addWords(Code->getAsmString(), Words);
  return any_of((*Native)->symbols(), [&](object::SymbolRef Symbol) {
    return Words.contains(expectedToOptional(Symbol.getName()).value_or(""));
  });
}

} // namespace xpgo
