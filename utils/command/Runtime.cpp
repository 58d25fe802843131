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
  Invocation Asked = Invocation::parse(ArrayRef(Line.Arguments).drop_front());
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
