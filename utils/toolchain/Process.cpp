//===- Process.cpp - Run another program ----------------------------------===//

#include "Process.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <unistd.h>

using namespace llvm;

namespace xpgo {

int run(const Command &Arguments) {
  return sys::ExecuteAndWait(Arguments.front(),
                             to_vector_of<StringRef>(Arguments));
}

void become(const Command &Arguments) {
  std::vector<char *> Pointers;
  for (const std::string &Argument : Arguments)
    Pointers.push_back(const_cast<char *>(Argument.c_str()));
  Pointers.push_back(nullptr);
  execv(Pointers.front(), Pointers.data());
}

Outcome runQuietly(const Command &Arguments) {
  SmallString<128> Path;
  int Log = -1;
  if (std::error_code Problem =
          sys::fs::createTemporaryFile("xpgo", "log", Log, Path))
    return {-1, "cannot make a temporary file: " + Problem.message()};
  sys::ProcessInfo Child =
      sys::ExecuteNoWait(Arguments.front(), to_vector_of<StringRef>(Arguments),
                         std::nullopt, {"", Path.str(), Path.str()});
  // The child has it open by now, and a signal must not leave it behind.
  std::ignore = sys::fs::remove(Path);
  int Status = Child.Pid ? sys::Wait(Child, std::nullopt).ReturnCode : -1;
  SmallString<0> Text;
  consumeError(sys::fs::readNativeFileToEOF(Log, Text));
  close(Log);
  return {Status, Text.str().rtrim().str()};
}

std::string absolutePath(StringRef Path) {
  SmallString<128> Absolute(Path);
  std::ignore = sys::fs::make_absolute(Absolute);
  sys::path::remove_dots(Absolute);
  return Absolute.str().str();
}

std::string realPath(StringRef Path) {
  SmallString<128> Real;
  return sys::fs::real_path(Path, Real) ? "" : Real.str().str();
}

Command splitWords(StringRef Text) {
  BumpPtrAllocator Strings;
  StringSaver Saver(Strings);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

} // namespace xpgo
