//===- CheckABIPass.cpp - Check instrumentation's calls against the ABI ---===//
//
// Many targets let a callee assume that a narrow integer fills its register.
// IR asks for that with `signext` or `zeroext`, on the call or on the callee's
// declaration. A pass that gets it wrong makes the runtime see another value.
//
//===----------------------------------------------------------------------===//

#include "CheckABIPass.h"
#include "Coverage/GcovCallsPass.h"
#include "Diagnostics.h"
#include "Instrument/RuntimeInterface.h"
#include "LLVMVersion.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;

namespace xpgo {

using C = CType;

/// The functions of known runtimes that take or give a narrow integer.
static constexpr Prototype Known[] = {
    CountCall,
    {"__llvm_profile_instrument_memop", C::Void, CountCall.Parameters},
    {"__sanitizer_cov_trace_cmp1", C::Void, {C::UInt8, C::UInt8}},
    {"__sanitizer_cov_trace_cmp2", C::Void, {C::UInt16, C::UInt16}},
    {"__sanitizer_cov_trace_cmp4", C::Void, {C::UInt32, C::UInt32}},
    {"__sanitizer_cov_trace_const_cmp1", C::Void, {C::UInt8, C::UInt8}},
    {"__sanitizer_cov_trace_const_cmp2", C::Void, {C::UInt16, C::UInt16}},
    {"__sanitizer_cov_trace_const_cmp4", C::Void, {C::UInt32, C::UInt32}},
    {"__sanitizer_cov_trace_div4", C::Void, {C::UInt32}},
};

/// What is wrong with a value that \p Has says how to extend, or nothing.
static std::string fault(Attribute::AttrKind Needed,
                         function_ref<bool(Attribute::AttrKind)> Has) {
  if (Needed == Attribute::None)
    return "";
  auto Opposite = Needed == Attribute::SExt ? Attribute::ZExt : Attribute::SExt;
  std::string Name = Attribute::getNameFromAttrKind(Needed).str();
  if (Has(Opposite))
    return "is " + Attribute::getNameFromAttrKind(Opposite).str() +
           ", but must be " + Name;
  return Has(Needed) ? "" : "lacks " + Name;
}

static std::vector<std::string>
faultsOf(const CallBase &Call, const Prototype &Callee, const TargetABI &ABI) {
  std::vector<std::string> Faults;
  auto Check = [&](const Twine &What, CType Type, Attribute::AttrKind Needed,
                   function_ref<bool(Attribute::AttrKind)> Has) {
    std::string Fault = Type < C::Int64 ? fault(Needed, Has) : "";
    if (!Fault.empty())
      Faults.push_back((What + " of '" + Callee.Name + "' " + Fault).str());
  };
  Check("the result", Callee.Result, ABI.resultExtension(Callee.Result),
        [&](auto Kind) { return Call.hasRetAttr(Kind); });
  ArrayRef<CType> Types = Callee.Parameters;
  for (unsigned Index : seq(std::min<size_t>(Call.arg_size(), Types.size())))
    Check("argument " + Twine(Index + 1), Types[Index],
          ABI.argumentExtension(Types[Index]),
          [&](auto Kind) { return Call.paramHasAttr(Index, Kind); });
  return Faults;
}

PreservedAnalyses CheckABIPass::run(Module &M, ModuleAnalysisManager &) {
  if (!TargetABI::isRecordedIn(M))
    reportWarning(M, "xpgo: the module does not record its target's ABI, so "
                     "only the rules that LLVM knows are checked; compile it "
                     "with -fplugin-arg-xpgo-check-abi");
  TargetABI ABI = TargetABI::of(M);
  std::set<std::string> Findings;
  for (const Prototype &Callee :
       concat<const Prototype>(Known, GcovFunctions)) {
    const Function *Declared = M.getFunction(Callee.Name);
    if (!Declared)
      continue;
    for (const User *Caller : Declared->users()) {
      const auto *Call = dyn_cast<CallBase>(Caller);
      if (!Call || Call->getCalledOperand() != Declared)
        continue;
      for (const std::string &Fault : faultsOf(*Call, Callee, ABI))
        Findings.insert(
            ("in '" + Call->getFunction()->getName() + "', " + Fault).str());
    }
  }
  // One error, since opt stops at the first.
  if (!Findings.empty())
    reportError(M, "instrumentation breaks the ABI of '" + tripleOf(M).str() +
                       "', so the runtime may see wrong values:\n  " +
                       join(Findings, "\n  "));
  return PreservedAnalyses::all();
}

} // namespace xpgo
