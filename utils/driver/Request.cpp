//===- Request.cpp - The driver's own options, and the Clang that it runs -===//

#include "Request.h"

using namespace llvm;

namespace xpgo {

Expected<Request> Request::read(ArrayRef<const char *> Argv) {
  ProgramName Name(Argv.front());
  Argv = Argv.drop_front();
  Request Made;
  Made.ForCXX = Name.ForCXX;
  Made.Log = Journal::takeOption(Argv);
  Command Given = Name.Flags;
  CompilerChoice Choice = CompilerChoice::forDriver(Name);
  for (StringRef Argument : Argv) {
    if (Argument.consume_front(ClangPathOption))
      Choice.Option = Argument.str();
    else if (Argument == WholeProgramOption)
      Made.WholeProgram = true;
    else
      Given.push_back(Argument.str());
  }
  if (Error Problem = Choice.find(&Made.Arguments).moveInto(Made.Clang))
    return Problem;
  append_range(Made.Arguments, Given);
  return Made;
}

Command Request::forDriver(std::string Driver) const {
  Command All{std::move(Driver)};
  if (Log)
    All.push_back(Log->option());
  All.push_back((ClangPathOption + Clang.Path).str());
  return All;
}

} // namespace xpgo
