//===- Buffers.cpp - Profiles in the program's own memory -----------------===//

#include "Fingerprints.h"
#include "Runtime.h"
#include <string.h>

namespace xpgo::runtime {

bool Runtime::writeBuffer(char *Buffer) {
  Exclusive Held(*this);
  Counts Sum = Counts::makeEmpty(Layout);
  if (!Sum)
    return false;
  bool Done = collectFromMemory();
  Counts InFile; // Apart, since it may be widened.
  for (Shard &Each : Shards)
    if (Each.IsInFile)
      Done &= Each.peek(InFile);
  Counts Collected[] = {InFile, Unsaved, Saved};
  for (Counts Part : Collected)
    if (Part)
      Sum.add(Part);
  memcpy(Buffer, Sum.bytes(), Layout.size());
  Sum.destroy();
  InFile.destroy();
  Fingerprints Profile(Layout);
  if (Profile.bytes())
    memcpy(Buffer + Layout.size(), Profile.bytes(), Profile.size());
  return Done && (Profile.bytes() || !Profile.size());
}

/// A buffer holds what writeBuffer() wrote, or a whole profile file. Returns
/// false if it is damaged, or has no shard of this build, or \p Visit does.
template <typename Visitor>
static bool forEachShard(const ShardLayout &Layout, const char *Buffer,
                         uint64_t Size, Visitor Visit) {
  bool HasShard = false;
  raw::Header Header;
  for (Tag Label; Size >= sizeof(Header);
       Buffer += Label.Size, Size -= Label.Size) {
    memcpy(&Header, Buffer, sizeof(Header));
    if (Header.Magic != raw::Magic)
      break; // The buffer may be larger than the profile.
    if (Header.countersOffset() < sizeof(Label) ||
        Header.countersOffset() > Size)
      return false;
    memcpy(&Label, Buffer + Header.countersOffset() - sizeof(Label),
           sizeof(Label));
    if (Label.Magic != format::TagMagic || !Label.Size || Label.Size > Size)
      return false;
    if (Label.Signature != Layout.signature() ||
        Label.Role == Tag::Fingerprints)
      continue;
    const ShardLayout &Kind =
        Label.Size == Layout.size() ? Layout : Layout.annex();
    if (Label.Size != Kind.size() || !Kind.allows(Header) ||
        !Visit(Kind, Buffer))
      return false;
    HasShard = true;
  }
  return HasShard;
}

bool Runtime::isCompatible(const char *Buffer, uint64_t Size) const {
  return forEachShard(Layout, Buffer, Size,
                      [](const ShardLayout &, const char *) { return true; });
}

bool Runtime::addBuffer(const char *Buffer, uint64_t Size) {
  Exclusive Held(*this);
  if (!isCompatible(Buffer, Size))
    return false;
  if (!Unsaved)
    Unsaved = Counts::makeEmpty(Layout);
  auto Add = [&](const ShardLayout &Kind, const char *Bytes) {
    Counts Aligned(Kind, allocate<char>(Kind.size()));
    if (!Aligned)
      return false;
    memcpy(Aligned.bytes(), Bytes, Kind.size());
    Unsaved.accumulate(Aligned, {});
    Aligned.destroy();
    return true;
  };
  bool Done = Unsaved && forEachShard(Layout, Buffer, Size, Add);
  depositUnsaved();
  return Done;
}

} // namespace xpgo::runtime
