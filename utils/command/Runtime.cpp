//===- Runtime.cpp - xpgo runtime -----------------------------------------===//

#include "Commands.h"
#include "Invocation.h"
#include "RuntimeLibrary.h"

using namespace llvm;

namespace xpgo {

Error runRuntime(CommandLine &Line) {
  TargetOptions Wanted(Line);
  // Clang's table reads the arguments. These options only describe them.
  if (any_of(Line.Arguments, [](StringRef Argument) {
        return is_contained({"--help", "-h", "--version"}, Argument);
      }))
    Line.parse("Print the path of a target's runtime library, after building "
               "it if need be.\nIt also takes Clang's other flags that choose "
               "an ABI, such as -m32.");
  Command Flags;
  for (size_t Index = 1; Index < Line.Arguments.size(); ++Index) {
    StringRef Argument = Line.Arguments[Index];
    if (Argument == "--clang" && Index + 1 < Line.Arguments.size())
      Wanted.Clang = Line.Arguments[++Index];
    else if (Argument.consume_front("--clang="))
      Wanted.Clang = Argument.str();
    else
      Flags.push_back(Argument.str());
  }
  Invocation Asked;
  if (Error Problem = Wanted.invocation(Flags).moveInto(Asked))
    return Problem;
  if (!Asked.Unknown.empty())
    return createStringError("unknown option '" + Asked.Unknown.front() +
                             "'; see 'xpgo runtime --help'");
  if (Asked.HasInputs)
    return createStringError("'xpgo runtime' takes only options; write the "
                             "target as --target=TRIPLE");
  Expected<std::string> Library = runtimeLibrary(Line.Install, Asked.For);
  if (!Library)
    return Library.takeError();
  outs() << *Library << '\n';
  return Error::success();
}

} // namespace xpgo
