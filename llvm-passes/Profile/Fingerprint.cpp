//===- Fingerprint.cpp - What a function looked like when it was trained --===//

#include "Profile/Fingerprint.h"
#include "Profile/ByteReader.h"
#include "Profile/FingerprintRecords.h"
#include "Profile/ProfileVersion.h"
#include "runtime/Format.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace xpgo {

static constexpr uint8_t EncodingVersion = 1;

namespace {

/// How a block ends. The first four spare most edges a byte.
enum Ending : uint8_t {
  Exit,
  Next,
  NextThenOther,
  OtherThenNext,
  One,
  Two,
  Many
};

// A block starts with 16 bits: these flags, its Ending, and its Operations.
constexpr uint16_t HasCallees = 1 << 0;
constexpr uint16_t HasSites = 1 << 1;
constexpr unsigned EndingShift = 2;
constexpr unsigned OperationsShift = 5;
static_assert(OperationsShift + BlockPrint::OperationsBits == 16);

/// Numbers of any width up to 32, packed from the lowest bit up.
class BitWriter {
public:
  explicit BitWriter(raw_ostream &Out) : Out(Out) {}
  ~BitWriter() { write(0, 7); }

  void write(uint64_t Value, unsigned Width) {
    Pending |= Value << NumPending;
    for (NumPending += Width; NumPending >= 8; NumPending -= 8, Pending >>= 8)
      Out << static_cast<char>(Pending);
  }

private:
  raw_ostream &Out;
  uint64_t Pending = 0;
  unsigned NumPending = 0;
};

class BitReader {
public:
  explicit BitReader(ByteReader &In) : In(In) {}

  uint32_t read(unsigned Width) {
    for (; NumPending < Width; NumPending += 8)
      Pending |= uint64_t{In.read<uint8_t>()} << NumPending;
    uint32_t Value = Pending & maskTrailingOnes<uint64_t>(Width);
    Pending >>= Width;
    NumPending -= Width;
    return Value;
  }

private:
  ByteReader &In;
  uint64_t Pending = 0;
  unsigned NumPending = 0;
};

} // namespace

uint64_t fingerprintRecordHash(StringRef Encoded) {
  return xxh3_64bits(Encoded) & FunctionHashBits &
         maskTrailingZeros<uint64_t>(format::FingerprintPartBits);
}

static Ending endingOf(ArrayRef<FlowEdge> Edges, const FlowGraph &Graph) {
  auto IsNext = [&](const FlowEdge &Edge) {
    return Edge.Dest == Edge.Source + 1;
  };
  if (Edges.size() == 1 && Edges[0].Dest == Graph.outside())
    return Exit;
  if (Edges.empty() || Edges.size() > 2 ||
      Edges.back().Successor != Edges.size() - 1)
    return Many;
  if (IsNext(Edges[0]))
    return Edges.size() == 1 ? Next : NextThenOther;
  if (Edges.size() == 1)
    return One;
  return IsNext(Edges[1]) ? OtherThenNext : Two;
}

static bool leadsToNext(Ending End, uint32_t Successor) {
  return Successor == 0 ? End == Next || End == NextThenOther
                        : End == OtherThenNext;
}

static void encodeBlock(raw_ostream &Out, const BlockPrint &Block,
                        uint32_t NumSelects, ArrayRef<FlowEdge> Edges,
                        const FlowGraph &Graph) {
  bool Sites = NumSelects || Block.NumCallSites || Block.NumSizeSites;
  Ending End = endingOf(Edges, Graph);
  support::endian::Writer Words(Out, endianness::little);
  Words.write<uint16_t>((Block.Callees ? HasCallees : 0) |
                        (Sites ? HasSites : 0) | End << EndingShift |
                        Block.Operations << OperationsShift);
  if (Block.Callees)
    Words.write(Block.Callees);
  if (Sites)
    for (uint32_t Count : {NumSelects, Block.NumCallSites, Block.NumSizeSites})
      encodeULEB128(Count, Out);
  if (End == Many) {
    encodeULEB128(Edges.size(), Out);
    encodeULEB128(Edges.empty() ? 0 : Edges.front().Successor, Out);
  }
  for (const FlowEdge &Edge : Edges) {
    int64_t Jump = int64_t{Edge.Dest} - Edge.Source;
    if (End != Exit && !leadsToNext(End, Edge.Successor))
      encodeULEB128(Jump < 0 ? -2 * Jump - 1 : 2 * Jump, Out);
  }
}

std::string Fingerprint::encode() const {
  std::string Bytes;
  raw_string_ostream Out(Bytes);
  Out << static_cast<char>(EncodingVersion);
  support::endian::write(Out, RecordHash, endianness::little);
  encodeULEB128(Graph.NumBlocks, Out);
  encodeULEB128(Graph.NumEdgeCounters, Out);

  ArrayRef<FlowEdge> Edges = ArrayRef(Graph.Edges).drop_front();
  ArrayRef<uint32_t> Selects = Graph.SelectBlocks;
  for (auto [Number, Block] : enumerate(Blocks)) {
    uint32_t Own = Number;
    auto OwnEdges =
        Edges.take_while([&](auto &Edge) { return Edge.Source == Own; });
    auto OwnSelects =
        Selects.take_while([&](uint32_t In) { return In == Own; });
    encodeBlock(Out, Block, OwnSelects.size(), OwnEdges, Graph);
    Edges = Edges.drop_front(OwnEdges.size());
    Selects = Selects.drop_front(OwnSelects.size());
  }
  {
    BitWriter Bits(Out);
    for (const FlowEdge &Edge : Graph.Edges) {
      Bits.write(Edge.Kind != EdgeKind::Derived, 1);
      if (Edge.Kind != EdgeKind::Derived)
        Bits.write(static_cast<unsigned>(Edge.Kind) - 1, 2);
      if (Edge.hasCounter())
        Bits.write(Edge.Counter, Log2_32_Ceil(Graph.NumEdgeCounters));
    }
  }
  return Bytes;
}

/// Returns false if the bytes describe no graph.
static bool decodeBlock(ByteReader &In, Fingerprint &Print) {
  // A record cannot hold more sites, and it bounds what a byte can ask for.
  constexpr uint64_t MaxSites = UINT16_MAX;
  FlowGraph &Graph = Print.Graph;
  uint32_t Number = Print.Blocks.size();
  BlockPrint &Block = Print.Blocks.emplace_back();
  auto Head = In.read<uint16_t>();
  Block.Operations = Head >> OperationsShift;
  if (Head & HasCallees)
    Block.Callees = In.read<uint16_t>();
  if (Head & HasSites) {
    uint64_t Counts[] = {In.readVariable(), In.readVariable(),
                         In.readVariable()};
    if (Counts[0] > Fingerprint::MaxSelects - Graph.numSelects() ||
        std::max(Counts[1], Counts[2]) > MaxSites)
      return false;
    Graph.SelectBlocks.insert(Graph.SelectBlocks.end(), Counts[0], Number);
    Block.NumCallSites = Counts[1];
    Block.NumSizeSites = Counts[2];
  }

  auto End = static_cast<Ending>(Head >> EndingShift & 7);
  if (End == Exit) {
    Graph.Edges.push_back({Number, Graph.outside()});
    return true;
  }
  uint64_t NumEdges = End == Next || End == One ? 1 : 2;
  uint64_t First = 0;
  if (End == Many) {
    NumEdges = In.readVariable();
    First = In.readVariable();
  }
  if (End > Many || First > 1 || (End == Many && NumEdges > In.remaining()))
    return false;
  for (uint32_t Successor = First; Successor < First + NumEdges; ++Successor) {
    uint64_t Jump = leadsToNext(End, Successor) ? 2 : In.readVariable();
    uint64_t Dest = Number + (Jump % 2 ? -(Jump / 2 + 1) : Jump / 2);
    if (Dest >= Graph.NumBlocks)
      return false;
    Graph.Edges.push_back({Number, static_cast<uint32_t>(Dest), Successor});
  }
  return true;
}

Expected<Fingerprint> Fingerprint::decode(StringRef Bytes) {
  ByteReader In(Bytes);
  if (auto Found = In.read<uint8_t>(); Found != EncodingVersion)
    return createStringError("it has version " + Twine(unsigned{Found}) +
                             ", from another release of xpgo");
  Fingerprint Print;
  FlowGraph &Graph = Print.Graph;
  Print.RecordHash = In.read<uint32_t>();
  uint64_t NumBlocks = In.readVariable();
  uint64_t NumCounters = In.readVariable();
  bool Sound =
      NumBlocks && NumBlocks <= In.remaining() && NumCounters <= UINT32_MAX;
  Graph.NumBlocks = NumBlocks;
  Graph.NumEdgeCounters = NumCounters;
  Graph.Edges.push_back({Graph.outside(), 0});
  while (Sound && Print.Blocks.size() < NumBlocks)
    Sound = decodeBlock(In, Print);

  BitReader Bits(In);
  for (FlowEdge &Edge : Graph.Edges) {
    if (Bits.read(1))
      Edge.Kind = static_cast<EdgeKind>(Bits.read(2) + 1);
    if (Edge.hasCounter()) {
      Edge.Counter = Bits.read(Log2_32_Ceil(Graph.NumEdgeCounters));
      Sound &= Edge.Counter < NumCounters;
    }
  }
  if (!Sound || In.failed() || In.remaining())
    return createStringError("it is damaged");
  return Print;
}

std::vector<Expected<Fingerprint>>
Fingerprint::allIn(ArrayRef<NamedInstrProfRecord> Records) {
  std::vector<Expected<Fingerprint>> Prints;
  for (const StoredFingerprint &Stored : storedFingerprints(Records))
    Prints.push_back(Stored.isIntact() ? decode(Stored.Bytes)
                                       : createStringError("it is damaged"));
  return Prints;
}

} // namespace xpgo
