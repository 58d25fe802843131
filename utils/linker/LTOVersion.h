//===- LTOVersion.h - What differs in LLVM's LTO library ------------------===//

#ifndef XPGO_UTILS_LINKER_LTOVERSION_H
#define XPGO_UTILS_LINKER_LTOVERSION_H

#include "llvm/LTO/Config.h"

namespace xpgo {

/// The symbol of lto::LTO's constructor.
constexpr llvm::StringLiteral LTOConstructor =
#if XPGO_LLVM_MAJOR >= 20
    "_ZN4llvm3lto3LTOC1ENS0_6ConfigENS0_11ThinBackendEjNS1_7LTOKindE";
#else
    "_ZN4llvm3lto3LTOC1ENS0_6ConfigESt8functionIFSt10unique_ptrINS0_"
    "15ThinBackendProcESt14default_deleteIS5_EERKS2_RNS_"
    "18ModuleSummaryIndexERNS_8DenseMapINS_9StringRefENSD_ImPNS_"
    "18GlobalValueSummaryENS_12DenseMapInfoImvEENS_6detail12DenseMapPairImSG_"
    "EEEENSH_ISE_vEENSK_ISE_SM_EEEES3_IFNS_8ExpectedIS4_INS_"
    "16CachedFileStreamES6_ISS_EEEEjRKNS_5TwineEEES3_IFNSR_IS10_EEjSE_SY_"
    "EEEEjNS1_7LTOKindE";
#endif

inline std::vector<std::string> &passPluginsOf(llvm::lto::Config &Config) {
#if XPGO_LLVM_MAJOR >= 23
  return Config.PassPluginFilenames;
#else
  return Config.PassPlugins;
#endif
}

} // namespace xpgo

#endif
