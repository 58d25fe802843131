//===- RawValueData.h - Find each record's value sites --------------------===//

#ifndef XPGO_PROFILE_RAWVALUEDATA_H
#define XPGO_PROFILE_RAWVALUEDATA_H

#include "Profile/RawLayout.h"

namespace xpgo {

/// One record's value data.
struct ValueBlock {
  SiteCounts Counts = {}; ///< Zeros if it is damaged or missing.
  uint32_t FirstSite = 0;
  uint32_t NumSites = 0;
  uint64_t End = 0;
};

struct RawValueData {
  std::vector<ValueBlock> Blocks; ///< One for each record that has sites.
  std::vector<RawSite> Sites;
  uint64_t End = 0;
  bool IsCut = false;
  bool HasStrayBlocks = false; ///< There were more blocks than records.
};

/// \p Wanted has the numbers of sites of the records that have any.
RawValueData readValueData(const PieceImage &Image, uint64_t Start,
                           llvm::ArrayRef<SiteCounts> Wanted);

} // namespace xpgo

#endif
