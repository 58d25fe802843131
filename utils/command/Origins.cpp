//===- Origins.cpp - The binaries and files that a profile's counts are from =//

#include "Origins.h"
#include "Cache.h"
#include "Profile/ByteReader.h"
#include "Profile/RecordCheck.h"
#include "ProjectPaths.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace xpgo {

static constexpr StringLiteral CachePart = "origins";

/// pruneCache only looks at names that start this way.
static std::string entryIn(StringRef Folder, StringRef Profile) {
  CacheKey Key;
  Key.add(XPGO_VERSION);
  Key.add(ProjectPaths().root());
  Key.add(Profile);
  return Folder.str() + "/llvmcache-" + Key.name();
}

Origins Origins::load(StringRef Profile) {
  std::optional<std::string> Folder =
      expectedToOptional(cacheFolder(CachePart));
  if (!Folder)
    return {};
  auto Bytes = MemoryBuffer::getFile(entryIn(*Folder, Profile));
  if (!Bytes)
    return {};

  ByteReader In((*Bytes)->getBuffer());
  auto Text = [&] { return In.take(In.read()).str(); };
  auto Hash = [&] {
    uint64_t Value = In.read();
    return isReservedKey(Value) ? 0 : Value;
  };
  auto Each = [&](auto ReadOne) {
    for (uint64_t Left = In.read(); Left && !In.failed(); --Left)
      ReadOne();
  };
  Origins Saved;
  Each([&] {
    Binary &One = Saved.Binaries[Text()];
    One.IsLibrary = In.read();
    One.IsExcluded = In.read();
    One.NumFunctions = In.read();
    Each([&] {
      auto &Weights = One.Ran[Text()];
      Each([&] {
        RecordKey Key{Hash(), Hash()};
        Weights[Key] = In.read();
      });
    });
  });
  Each([&] {
    auto &Names = Saved.Files[Text()];
    Each([&] { Names.insert(Hash()); });
  });
  Each([&] { Saved.ExcludedFiles.insert(Text()); });
  return In.failed() ? Origins() : std::move(Saved);
}

Error Origins::save(StringRef Profile) const {
  std::string Bytes;
  raw_string_ostream Out(Bytes);
  auto Number = [&](uint64_t Value) {
    support::endian::write(Out, Value, endianness::little);
  };
  auto Text = [&](StringRef Value) {
    Number(Value.size());
    Out << Value;
  };
  auto Each = [&](const auto &Items) -> const auto & {
    Number(Items.size());
    return Items;
  };
  for (const auto &[Name, One] : Each(Binaries)) {
    Text(Name);
    Number(One.IsLibrary);
    Number(One.IsExcluded);
    Number(One.NumFunctions);
    for (const auto &[File, Weights] : Each(One.Ran)) {
      Text(File);
      for (const auto &[Key, Weight] : Each(Weights))
        for_each(std::array{Key.first, Key.second, Weight}, Number);
    }
  }
  for (const auto &[File, Names] : Each(Files)) {
    Text(File);
    for_each(Each(Names), Number);
  }
  for_each(Each(ExcludedFiles), Text);

  Expected<std::string> Folder = cacheFolder(CachePart);
  if (!Folder)
    return Folder.takeError();
  CachePruningPolicy Policy;
  Policy.Expiration = {};
  Policy.MaxSizeBytes = uint64_t{256} << 20;
  expectedToOptional(Expected<bool>(pruneCache(*Folder, Policy)));
  return writeAtomically(entryIn(*Folder, Profile), Bytes);
}

void Origins::add(const Origins &Other, uint64_t Factor) {
  for (const auto &[Name, Added] : Other.Binaries) {
    Binary &Sum = Binaries[Name];
    Sum.IsLibrary |= Added.IsLibrary;
    Sum.NumFunctions = std::max(Sum.NumFunctions, Added.NumFunctions);
    for (const auto &[File, Weights] : Added.Ran) {
      auto &Sums = Sum.Ran[File];
      for (const auto &[Key, Weight] : Weights)
        Sums[Key] = SaturatingMultiplyAdd(Weight, Factor, Sums.lookup(Key));
    }
    Sum.IsExcluded = (Sum.IsExcluded || Added.IsExcluded) && Sum.Ran.empty();
  }
  for (const auto &[File, Names] : Other.Files)
    Files[File].insert(Names.begin(), Names.end());
  ExcludedFiles.insert(Other.ExcludedFiles.begin(), Other.ExcludedFiles.end());
}

void Origins::remove(const DenseSet<uint64_t> &Excluded) {
  for (auto &[File, Names] : Files) {
    size_t NumBefore = Names.size();
    set_subtract(Names, Excluded);
    if (Names.size() < NumBefore)
      ExcludedFiles.insert(File);
  }
  for (Binary &One : make_second_range(Binaries)) {
    size_t NumRan = 0, NumRemoved = 0;
    for (auto &Weights : make_second_range(One.Ran)) {
      NumRan += Weights.size();
      for (RecordKey Key : to_vector(make_first_range(Weights)))
        NumRemoved += Excluded.contains(Key.first) && Weights.erase(Key);
    }
    One.NumFunctions -= std::min<uint64_t>(NumRemoved, One.NumFunctions);
    if (NumRemoved && NumRemoved == NumRan) {
      One.IsExcluded = true;
      One.Ran.clear();
    }
  }
}

} // namespace xpgo
