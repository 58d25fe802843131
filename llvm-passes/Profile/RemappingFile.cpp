//===- RemappingFile.cpp - The rules of -fprofile-remapping-file ----------===//

#include "Profile/RemappingFile.h"
#include "Profile/TextFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace xpgo {

Expected<std::unique_ptr<RemappingFile>> RemappingFile::open(StringRef Path) {
  auto Bytes = MemoryBuffer::getFile(Path);
  if (!Bytes)
    return createStringError("cannot read remapping file '" + Path +
                             "': " + Bytes.getError().message());
  std::optional<std::string> Text = tidyText((*Bytes)->getBuffer());
  if (!Text)
    return createStringError("cannot read remapping file '" + Path +
                             "': it is not text; save it as UTF-8");

  auto File = std::make_unique<RemappingFile>();
  File->Text = std::move(*Text);
  auto Lines = MemoryBuffer::getMemBuffer(File->Text, Path);
  if (Error Problem = File->read(*Lines))
    return Problem;
  for (line_iterator Line(*Lines); !Line.is_at_eof(); ++Line) {
    SmallVector<StringRef, 3> Words;
    SplitString(*Line, Words);
    if (Words.size() == 3 && !Words[0].starts_with("#"))
      File->Rules.push_back(
          {Words[1], Words[2], static_cast<size_t>(Line.line_number())});
  }
  return File;
}

} // namespace xpgo
