//===- RecordWeight.h - Which of a profile's records stand for work -------===//

#ifndef XPGO_UTILS_RECORDWEIGHT_H
#define XPGO_UTILS_RECORDWEIGHT_H

#include "Profile/FunctionNames.h"
#include "Profile/FunctionProfile.h"
#include "runtime/Format.h"

namespace xpgo {

/// Zero for the records that xpgo adds, for a mere mark of "hot" or "warm", and
/// for the second round's, which count the same work again.
inline uint64_t firstRoundWeight(const llvm::NamedInstrProfRecord &Record,
                                 llvm::InstrProfKind Kind) {
  bool IsSecondRound =
      static_cast<bool>(Kind & llvm::InstrProfKind::ContextSensitive) &&
      llvm::NamedInstrProfRecord::hasCSFlagInHash(Record.Hash);
  return IsSecondRound || Record.Hash == format::SamplesRecordHash ||
                 Record.getCountPseudoKind() != llvm::InstrProfRecord::NotPseudo
             ? 0
             : weightOf(Record);
}

/// False for a name that is only there as the target of a call, to count
/// samples, or to mark a function as copied.
inline bool hasCounters(llvm::ArrayRef<llvm::NamedInstrProfRecord> Records) {
  return llvm::any_of(Records, [](const llvm::NamedInstrProfRecord &Record) {
    return Record.Hash != format::ForeignRecordHash &&
           Record.Hash != format::SamplesRecordHash &&
           !Record.Name.starts_with(SpecializationMark);
  });
}

} // namespace xpgo

#endif
