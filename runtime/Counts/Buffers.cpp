//===- Buffers.cpp - Profiles in the program's own memory -----------------===//

#include "Buffers.h"
#include "Fingerprints.h"
#include "Skeleton.h"

namespace xpgo::runtime {

/// After the profile come zeros, where the records are sorted first. There are
/// enough of them to align it too.
size_t bufferSize(const Layout &Shape) {
  return Shape.size() + Fingerprints(Shape).size() +
         alignTo(Shape.orderSize(), 8) + 8;
}

bool writeBuffer(Layout Shape, char *Buffer, FunctionRef<bool(Counts)> Fill) {
  size_t Size = bufferSize(Shape);
  fillBytes(Buffer, 0, Size);
  char *Aligned = Buffer + -reinterpret_cast<uintptr_t>(Buffer) % 8;
  Fingerprints Prints(Shape);
  size_t Used = Shape.size() + Prints.size();
  Shape.sortRecords(Aligned + Used);
  writeSkeleton(Shape, Aligned);
  Prints.write(Aligned + Shape.size());
  Counts Shard(Shape, Aligned);
  Shard.tag().IsFollowed = Prints.size() != 0;
  bool Done = Fill(Shard);
  if (Aligned != Buffer)
    copyBytes(Buffer, Aligned, Used);
  fillBytes(Buffer + Used, 0, Size - Used);
  markInitialized(Buffer, Size);
  return Done;
}

/// The tag of the piece at the start of \p Rest, or null if that is damaged.
static const Tag *tagOf(Span<const char> Rest) {
  const auto &Header = *reinterpret_cast<const raw::Header *>(Rest.Begin);
  if (Rest.size() < sizeof(Header) || Header.Magic != raw::Magic ||
      Header.countersOffset() < sizeof(Header) + sizeof(Tag) ||
      Header.countersOffset() > Rest.size() || Header.countersOffset() % 8)
    return nullptr;
  const Tag *Label =
      reinterpret_cast<const Tag *>(Rest.Begin + Header.countersOffset()) - 1;
  bool IsTag =
      Label->Magic == Tag::CurrentMagic || Label->Magic == Tag::Version1Magic;
  return IsTag && Label->Size >= Header.countersOffset() &&
                 Label->Size <= Rest.size() && Label->Size % 8 == 0
             ? Label
             : nullptr;
}

static bool forEachShard(const Layout &Shape, Span<const char> Rest,
                         FunctionRef<void(Counts, Counts)> Visit) {
  bool HasShard = false;
  auto FirstWord = [&] {
    return *reinterpret_cast<const uint64_t *>(Rest.Begin);
  };
  // The buffer may be larger than the profile.
  while (Rest.size() >= 8 && FirstWord() == raw::Magic) {
    const Tag *Label = tagOf(Rest);
    if (!Label)
      return false;
    if (Label->Signature == Shape.signature() &&
        (Label->Role == Tag::Shard || Label->Role == Tag::Sum)) {
      uint64_t Distance = Label->BaselineDistance;
      if (Label->Size < Shape.size() || Distance % 8 ||
          Distance > Rest.size() - Shape.size())
        return false;
      auto *Bytes = const_cast<char *>(Rest.Begin);
      if (Visit)
        Visit({Shape, Bytes}, {Shape, Distance ? Bytes + Distance : nullptr});
      HasShard = true;
    }
    for (Rest.Begin += Label->Size; Rest.size() >= 8 && !FirstWord();)
      Rest.Begin += 8;
  }
  return HasShard;
}

bool readBuffer(const Layout &Shape, Span<const char> Buffer,
                FunctionRef<void(Counts, Counts)> Visit) {
  return forEachShard(Shape, Buffer, {}) &&
         (!Visit || forEachShard(Shape, Buffer, Visit));
}

} // namespace xpgo::runtime
