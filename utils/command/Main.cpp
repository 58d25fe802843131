//===- Main.cpp - The xpgo command ----------------------------------------===//

#include "Invocation.h"
#include "Messages.h"
#include "RuntimeLibrary.h"

using namespace llvm;
using namespace xpgo;

int main(int Argc, const char **Argv) {
  if (Argc < 2 || StringRef(Argv[1]) != "runtime")
    return printError(
        createStringError("usage: xpgo runtime [--target=TRIPLE]"));
  Expected<std::string> Library = runtimeLibrary(
      Installation(Argv[0]), Invocation::parse({Argv + 2, Argv + Argc}).For);
  if (!Library)
    return printError(Library.takeError());
  outs() << *Library << '\n';
}
