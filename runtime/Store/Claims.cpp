//===- Claims.cpp - Keep other processes out of a shard -------------------===//

#include "Claims.h"
#include "../Platform/Memory.h"
#include "../Platform/SystemCall.h"
#include "../Platform/Thread.h"

using xpgo::format::ClaimDevice;

namespace xpgo::runtime {

/// Claims lie below this byte, and probes above it.
static constexpr uint64_t FirstProbe = uint64_t{1} << 62;

/// Negative if the file cannot be opened.
static int mappingKeepsLock(const char *Path) {
  constexpr unsigned DoNotWait = 1;
  uint64_t Random = processId(); // Another container may have the same.
  systemCall(SYS_getrandom, &Random, sizeof(Random), DoNotWait);
  uint64_t Byte = FirstProbe + Random % (FirstProbe / 2);
  char *Pin = nullptr;
  if (File Locked(Path, File::Existing); !Locked.isOpen())
    return -1;
  else if (Locked.tryLock(Byte))
    Pin = Locked.pin();
  File Again(Path, File::Existing);
  int IsKept = Again.isOpen() ? Again.isLocked(Byte, 1) : -1;
  release(Pin, pageSize());
  return IsKept;
}

void Claims::probe(const char *Path) {
  if (Place != Unknown)
    return;
  if (int IsKept = mappingKeepsLock(Path))
    Place = IsKept > 0 ? InFile : Unknown;
  else
    Place = mappingKeepsLock(ClaimDevice::Path) > 0 ? InDevice : Nowhere;
}

static uint64_t rangeInDevice(const PieceFile &Open) {
  FileIdentity Id = Open.about().Identity;
  return ClaimDevice::rangeOf(Id.Major, Id.Minor, Id.Inode);
}

Claims::Outcome Claims::take(const PieceFile &Open, uint64_t Offset,
                             char *&Pin) const {
  auto Refusal = [] { return errno == EAGAIN ? Busy : Impossible; };
  Pin = nullptr;
  if (Place != InFile && Place != InDevice)
    return Impossible;
  if (Place == InFile && !Open.tryLock(Offset + 1))
    return Refusal();
  if (Place == InFile && !Open.isBorrowed())
    return Taken;
  File Device(ClaimDevice::Path, File::Existing);
  if (!Device.tryLock(rangeInDevice(Open) + Offset / 4096))
    return Refusal();
  Pin = Device.pin();
  return Pin ? Taken : Impossible;
}

bool Claims::isAnyHeld(const PieceFile &Open) const {
  return Open.isLocked(1, FirstProbe - 1) ||
         (Place == InDevice &&
          File(ClaimDevice::Path, File::Existing)
              .isLocked(rangeInDevice(Open), ClaimDevice::RangeSize));
}

} // namespace xpgo::runtime
