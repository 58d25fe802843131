//===- ConstructorOrder.cpp - See whether LTO has reordered constructors --===//

#include "ConstructorOrder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace xpgo {

/// The objects that have constructors with no priority, in their order.
static Expected<std::vector<std::string>> readMap(StringRef Path) {
  auto Map = MemoryBuffer::getFile(Path);
  if (!Map)
    return createFileError(Path, Map.getError());
  Regex ByGNU(R"(^ \.init_array +0x[0-9a-f]+ +0x[0-9a-f]+ (.+)$)");
  Regex ByLLDOrMold(R"(^[ 0-9a-fx]*[0-9]   +(.+):\(\.init_array\)$)");
  // These work wherever a program's link puts them.
  Regex Toolchain(
      R"(/(crt[^/]*\.o$|lib(c|gcc|gcc_eh|stdc\+\+|c\+\+|c\+\+abi|xpgo[^/]*)\.a\())");
  std::vector<std::string> Objects;
  for (StringRef Line : split((*Map)->getBuffer(), '\n'))
    if (SmallVector<StringRef> Parts;
        Line.contains(".init_array") &&
        (ByGNU.match(Line, &Parts) || ByLLDOrMold.match(Line, &Parts)) &&
        !Toolchain.match(Parts[1]) &&
        (Objects.empty() || Objects.back() != Parts[1]))
      Objects.push_back(Parts[1].str());
  return Objects;
}

Error checkConstructorOrder(StringRef PlainMap, StringRef LTOMap) {
  auto Plain = readMap(PlainMap);
  if (!Plain)
    return Plain.takeError();
  auto WithLTO = readMap(LTOMap);
  if (!WithLTO)
    return WithLTO.takeError();
  // LTO's objects have new names, and keep their order among themselves. It may
  // do away with a constructor, so the first and last places count as such.
  StringMap<size_t> Places;
  for (auto [Place, Object] : enumerate(*WithLTO))
    Places.try_emplace(Object, Place);
  for (auto [Place, Object] : enumerate(*Plain)) {
    auto New = Places.find(Object);
    if (New == Places.end())
      continue;
    ArrayRef Before = ArrayRef(*Plain).take_front(Place);
    ArrayRef After = ArrayRef(*Plain).drop_front(Place);
    ArrayRef NowBefore = ArrayRef(*WithLTO).take_front(New->second);
    ArrayRef NowAfter = ArrayRef(*WithLTO).drop_front(New->second);
    if (Before != NowBefore && After != NowAfter &&
        (Before.size() != NowBefore.size() || After.size() != NowAfter.size()))
      return createStringError("LTO would move the static constructors of '" +
                               Object + "', which has no bitcode");
  }
  return Error::success();
}

} // namespace xpgo
