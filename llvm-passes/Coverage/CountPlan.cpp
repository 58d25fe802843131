//===- CountPlan.cpp - How often each part of a function runs -------------===//

#include "Coverage/CountPlan.h"
#include "llvm/Support/LEB128.h"

using namespace llvm;

namespace xpgo {
namespace {

/// Visits every number of a plan in one order, to write or to read it.
template <typename NumberCoder> struct PlanCoder {
  template <typename... Fields> void all(Fields &...Each) { (code(Each), ...); }

  template <typename T> void code(T &Field) {
    if constexpr (std::is_scalar_v<T>) {
      Field = static_cast<T>(Number(static_cast<uint32_t>(Field)));
    } else {
      Field.resize(Number(Field.size()));
      for (auto &Element : Field)
        code(Element);
    }
  }
  void code(Extent &E) {
    all(E.Start.first, E.Start.second, E.End.first, E.End.second);
  }
  void code(Count &C) { all(C.Kind, C.First, C.Second); }
  void code(Span &S) {
    all(S.Runs, S.Formula, S.First, S.Last, S.Previous, S.Brace, S.HasLabel);
  }
  void code(Branch &B) { all(B.Side, B.StockCounter, B.True, B.False, B.Span); }
  void code(CountPlan &P) {
    all(P.NumStockCounters, P.HasVariants, P.Counts, P.Spans, P.Branches);
  }

  NumberCoder Number;
};

template <typename NumberCoder> void code(CountPlan &Plan, NumberCoder Number) {
  PlanCoder<NumberCoder>{Number}.code(Plan);
}

} // namespace

std::string CountPlan::encode() const {
  std::string Bytes;
  CountPlan Copy = *this;
  code(Copy, [&](uint32_t Number) {
    uint8_t Digits[5];
    Bytes.append(Digits, Digits + encodeULEB128(Number, Digits));
    return Number;
  });
  return Bytes;
}

CountPlan CountPlan::decode(StringRef Bytes) {
  CountPlan Plan;
  const uint8_t *Next = Bytes.bytes_begin();
  code(Plan, [&](uint32_t) -> uint32_t {
    return decodeULEB128AndInc(Next, Bytes.bytes_end());
  });
  return Plan;
}

} // namespace xpgo
