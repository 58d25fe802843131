//===- HotSet.cpp - Keep a spin loop from deciding what is hot ------------===//
//
// Code is hot if it is among the counts that make up 99% of the profile. A
// server's idle loop can make up that much alone, and leave the real work cold.
//
// So where a few counts hold half of the profile, and stand far above all the
// others, they are cut down to the next one. They stay hot themselves. Only
// such a profile is read in full.
//
//===----------------------------------------------------------------------===//

#include "Profile/HotSet.h"
#include "llvm/ProfileData/ProfileCommon.h"

using namespace llvm;

namespace xpgo {

static constexpr size_t MaxPeaks = 16;
static constexpr uint64_t MinDrop = 8;
/// Below this, what is left is start-up and not work.
static constexpr uint64_t MinCountOfWork = 1000;

static bool fewHoldHalf(ProfileSummary &Summary) {
  return any_of(Summary.getDetailedSummary(), [](const auto &Entry) {
    return Entry.Cutoff >= ProfileSummary::Scale / 2 &&
           Entry.NumCounts <= MaxPeaks;
  });
}

static std::optional<uint64_t> highestBelowPeaks(std::vector<uint64_t> Counts) {
  size_t NumHighest = std::min(Counts.size(), MaxPeaks + 1);
  std::partial_sort(Counts.begin(), Counts.begin() + NumHighest, Counts.end(),
                    std::greater());
  for (size_t Rank = NumHighest; Rank-- > 1;)
    if (Counts[Rank] >= MinCountOfWork &&
        Counts[Rank - 1] / MinDrop >= Counts[Rank])
      return Counts[Rank];
  return std::nullopt;
}

std::unique_ptr<ProfileSummary>
summaryWithoutPeaks(const IndexedProfile &Profile, bool ContextSensitive) {
  if (!fewHoldHalf(Profile.summary(ContextSensitive)))
    return nullptr;
  std::vector<std::vector<uint64_t>> Functions;
  std::vector<uint64_t> All;
  for (StringRef Name : Profile.names())
    for (NamedInstrProfRecord &Record : Profile.records(Name))
      if (NamedInstrProfRecord::hasCSFlagInHash(Record.Hash) ==
              ContextSensitive &&
          Record.getCountPseudoKind() == InstrProfRecord::NotPseudo) {
        append_range(All, Record.Counts);
        Functions.push_back(std::move(Record.Counts));
      }
  std::optional<uint64_t> Ceiling = highestBelowPeaks(std::move(All));
  if (!Ceiling)
    return nullptr;

  InstrProfSummaryBuilder Builder(ProfileSummaryBuilder::DefaultCutoffs.vec());
  for (std::vector<uint64_t> &Counts : Functions) {
    for (uint64_t &Count : Counts)
      Count = std::min(Count, *Ceiling);
    Builder.addRecord(InstrProfRecord(std::move(Counts)));
  }
  std::unique_ptr<ProfileSummary> Summary = Builder.getSummary();
  return std::make_unique<ProfileSummary>(
      ContextSensitive ? ProfileSummary::PSK_CSInstr
                       : ProfileSummary::PSK_Instr,
      Summary->getDetailedSummary(), Summary->getTotalCount(),
      Summary->getMaxCount(), Summary->getMaxInternalCount(),
      Summary->getMaxFunctionCount(), Summary->getNumCounts(),
      Summary->getNumFunctions());
}

} // namespace xpgo
