//===- Process.cpp - Run another program ----------------------------------===//

#include "Process.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <unistd.h>

using namespace llvm;

namespace xpgo {

static int execute(const Command &Arguments,
                   ArrayRef<std::optional<StringRef>> Redirects) {
  return sys::ExecuteAndWait(Arguments.front(),
                             to_vector_of<StringRef>(Arguments), std::nullopt,
                             Redirects);
}

int run(const Command &Arguments) { return execute(Arguments, {}); }

void become(const Command &Arguments) {
  std::vector<char *> Pointers;
  for (const std::string &Argument : Arguments)
    Pointers.push_back(const_cast<char *>(Argument.c_str()));
  Pointers.push_back(nullptr);
  execv(Pointers.front(), Pointers.data());
}

Outcome runQuietly(const Command &Arguments) {
  SmallString<128> Log;
  if (std::error_code Problem =
          sys::fs::createTemporaryFile("xpgo", "log", Log))
    return {-1, "cannot make a temporary file: " + Problem.message()};
  FileRemover Remover(Log);
  Outcome Result{execute(Arguments, {"", Log.str(), Log.str()}), ""};
  if (auto Text = MemoryBuffer::getFile(Log))
    Result.Output = (*Text)->getBuffer().rtrim();
  return Result;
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
