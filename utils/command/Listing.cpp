//===- Listing.cpp - A hot function's source, with its counts -------------===//

#include "Listing.h"
#include "Profile/FunctionNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace xpgo {

static constexpr size_t MaxListings = 500;

namespace {

struct Source {
  std::unique_ptr<MemoryBuffer> Bytes;
  std::vector<StringRef> Lines;
  sys::TimePoint<> Modified;
};

} // namespace

static sys::TimePoint<> modified(StringRef Path) {
  sys::fs::file_status Status;
  return sys::fs::status(Path, Status) ? sys::TimePoint<>()
                                       : Status.getLastModificationTime();
}

static Source readSource(StringRef Path) {
  Source Read;
  // `#line` may name anything.
  if (!sys::fs::is_regular_file(Path))
    return Read;
  auto Bytes = MemoryBuffer::getFile(Path);
  if (!Bytes)
    return Read;
  Read.Bytes = std::move(*Bytes);
  Read.Modified = modified(Path);
  StringRef Rest = Read.Bytes->getBuffer();
  Rest.consume_front("\xef\xbb\xbf");
  // Lines end where Clang ends them: at LF, CR or both.
  while (!Rest.empty()) {
    Read.Lines.push_back(Rest.substr(0, Rest.find_first_of("\r\n")));
    Rest = Rest.substr(Read.Lines.back().size());
    Rest = Rest.substr(Rest.starts_with("\r\n") ? 2 : 1);
  }
  return Read;
}

static std::string withShortNames(StringRef Text) {
  std::vector<std::string> Words;
  for (StringRef Word : split(Text, ' ')) {
    StringRef Symbol = Word.rtrim(",:");
    Words.push_back(Symbol.starts_with("_Z")
                        ? shortName(Symbol) + Word.substr(Symbol.size()).str()
                        : Word.str());
  }
  return join(Words, " ");
}

static void addLines(Listing &Listed, const Definition &Function,
                     const Source &File, sys::TimePoint<> Built) {
  std::map<unsigned, uint64_t> Counts;
  for (StringRef Pair : split(Function.LineCounts, ' '))
    if (unsigned Line = 0; to_integer(Pair.split(':').first, Line, 10) && Line)
      to_integer(Pair.split(':').second, Counts[Line], 10);
  if (Counts.empty()) {
    Listed.Problem = "The build recorded no counts for its lines.";
    return;
  }
  unsigned Last = Counts.rbegin()->first;
  if (!File.Bytes) {
    Listed.Problem = "Its source file cannot be read.";
    return;
  }
  if (File.Modified > Built || Last > File.Lines.size()) {
    Listed.Problem = "Its source file has changed since the build.";
    return;
  }
  Listed.FirstLine = std::clamp(Function.Line, 1U, Counts.begin()->first);
  for (unsigned Line = Listed.FirstLine; Line <= Last; ++Line)
    Listed.Lines.push_back({File.Lines[Line - 1].str()});
  for (auto [Line, Count] : Counts)
    Listed.Lines[Line - Listed.FirstLine].Count = Count;
}

/// Inlining may have moved a line's code into another function, and the
/// reverse. Such an action is listed in both.
static void addActions(Listing &Listed, const Definition &Function,
                       const std::set<Action> &All,
                       ArrayRef<const Action *> InFunction) {
  auto IsListed = [&](const Action &One) {
    return One.File == Function.FileInPlace && One.Line >= Listed.FirstLine &&
           One.Line - Listed.FirstLine < Listed.Lines.size();
  };
  for (auto One =
           All.lower_bound({"", Function.FileInPlace, Listed.FirstLine, ""});
       One != All.end() && IsListed(*One); ++One) {
    // A template's other instances have the same lines.
    bool IsHere = bareName(One->Symbol) == bareName(Function.Symbol);
    if (IsHere || qualifiedName(One->Symbol) != qualifiedName(Function.Symbol))
      Listed.Lines[One->Line - Listed.FirstLine].Actions.insert(
          withShortNames(One->Text) +
          (IsHere ? "" : ", in " + shortName(One->Symbol)));
  }
  for (const Action *One : InFunction)
    if (!IsListed(*One))
      Listed.OtherActions.insert(withShortNames(One->Text) +
                                 (One->Line
                                      ? (" (" + sys::path::filename(One->File) +
                                         ":" + Twine(One->Line) + ")")
                                            .str()
                                      : ""));
}

std::vector<Listing> listHotFunctions(const Report &Account) {
  const Remarks &Build = Account.Build;
  StringMap<std::vector<const Action *>> BySymbol;
  for (const Action &One : Build.Actions)
    BySymbol[bareName(One.Symbol)].push_back(&One);
  std::map<unsigned, Source> Sources;
  std::vector<Listing> All;
  for (auto [Index, Row] :
       enumerate(ArrayRef(Account.Functions).take_front(MaxListings))) {
    const Definition *Function = Account.definitionOf(Row);
    if (!Function || Row.Outcome == Fit::Lost)
      continue;
    auto [File, IsNew] = Sources.try_emplace(Row.File);
    if (IsNew)
      File->second = readSource(Account.Files[Row.File].Name);
    Listing &Listed = All.emplace_back();
    Listed.Function = Index;
    addLines(Listed, *Function, File->second,
             modified(Build.Units[Function->Units.front()]));
    addActions(Listed, *Function, Build.Actions,
               BySymbol[bareName(Function->Symbol)]);
  }
  return All;
}

} // namespace xpgo
