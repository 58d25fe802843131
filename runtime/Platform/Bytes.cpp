//===- Bytes.cpp - Spans, text and copies, with no C library --------------===//

#include "Bytes.h"

extern "C" [[gnu::weak]] void __msan_unpoison(const void *Bytes, size_t Size);

namespace xpgo::runtime {

void copyBytes(void *To, const void *From, size_t Size) {
  size_t Done = 0;
  for (; Size - Done >= sizeof(uintptr_t); Done += sizeof(uintptr_t))
    wordAt(To, Done) = wordAt(From, Done);
  for (; Done < Size; ++Done)
    static_cast<char *>(To)[Done] = static_cast<const char *>(From)[Done];
}

void fillBytes(void *To, uint8_t Byte, size_t Size) {
  for (size_t Done = 0; Done < Size; ++Done)
    static_cast<uint8_t *>(To)[Done] = Byte;
}

void markInitialized([[maybe_unused]] const void *Bytes,
                     [[maybe_unused]] size_t Size) {
#ifdef __linux__
  if (&__msan_unpoison)
    __msan_unpoison(Bytes, Size);
#endif
}

size_t lengthOf(const char *Text) {
  size_t Length = 0;
  while (Text[Length])
    ++Length;
  return Length;
}

const char *skipPrefix(const char *Text, const char *Prefix) {
  while (*Prefix)
    if (*Text++ != *Prefix++)
      return nullptr;
  return Text;
}

const char *skipPast(const char *Text, const char *Part) {
  for (; *Text; ++Text)
    if (const char *Rest = skipPrefix(Text, Part))
      return Rest;
  return nullptr;
}

size_t folderLength(const char *Path) {
  size_t Length = lengthOf(Path);
  while (Length && Path[Length - 1] != '/')
    --Length;
  return Length;
}

uint64_t readNumber(const char *&Text, unsigned Radix) {
  for (uint64_t Number = 0;; ++Text) {
    unsigned Digit = *Text >= 'a'   ? *Text - 'a' + 10
                     : *Text <= '9' ? *Text - '0'
                                    : Radix;
    if (Digit >= Radix)
      return Number;
    Number = Number * Radix + Digit;
  }
}

extern "C" void *__xpgo_memcpy(void *To, const void *From, size_t Size) {
  copyBytes(To, From, Size);
  return To;
}

extern "C" void *__xpgo_memset(void *To, int Byte, size_t Size) {
  fillBytes(To, Byte, Size);
  return To;
}

} // namespace xpgo::runtime
