//===- TextFile.cpp - Text as people save it, for LLVM's readers ----------===//

#include "Profile/TextFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace xpgo {

static constexpr StringLiteral ByteOrderMark = "\xef\xbb\xbf";

bool mayBeText(StringRef Start) {
  return !Start.contains('\0') ||
         hasUTF16ByteOrderMark({Start.data(), Start.size()});
}

std::optional<std::string> tidyText(StringRef Bytes) {
  std::string Converted;
  if (ArrayRef<char> Wide(Bytes.data(), Bytes.size());
      hasUTF16ByteOrderMark(Wide) && convertUTF16ToUTF8String(Wide, Converted))
    Bytes = Converted;
  if (Bytes.contains('\0'))
    return std::nullopt;
  Bytes.consume_front(ByteOrderMark);

  std::string Text;
  Text.reserve(Bytes.size() + 1);
  while (!Bytes.empty()) {
    StringRef Line =
        Bytes.take_until([](char C) { return C == '\n' || C == '\r'; });
    Text.append(Line.rtrim()).push_back('\n');
    Bytes = Bytes.drop_front(Line.size());
    Bytes = Bytes.substr(Bytes.starts_with("\r\n") ? 2 : 1);
  }
  std::replace(Text.begin(), Text.end(), '\t', ' ');
  return Text;
}

Error checkProfileList(StringRef Path) {
  // A pipe can be read only once.
  if (!sys::fs::is_regular_file(Path))
    return Error::success();
  auto File = MemoryBuffer::getFile(Path);
  StringRef Text = File ? (*File)->getBuffer() : "";
  auto Refuse = [&](size_t Line, StringRef Problem) {
    return createStringError(Path + ":" + Twine(Line) +
                             ": Clang misreads a profile list " + Problem);
  };
  if (Text.starts_with(ByteOrderMark) || Text.contains('\0'))
    return Refuse(1,
                  "in this encoding; save it as UTF-8 with no byte order mark");
  size_t Number = 0;
  for (StringRef Line : split(Text, '\n')) {
    ++Number;
    if (Line.trim().contains('\r'))
      return Refuse(Number,
                    "whose lines end in CR alone; save it with LF or CRLF");
  }
  return Error::success();
}

} // namespace xpgo
