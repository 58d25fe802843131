//===- System.h - Everything that the runtime asks of the system ----------===//
//
// The runtime is a guest: it needs libc alone, never calls malloc, installs no
// signal handler and keeps no descriptor open.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_SYSTEM_H
#define XPGO_RUNTIME_SYSTEM_H

#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

namespace xpgo::runtime {

constexpr uint64_t alignTo(uint64_t Value, uint64_t Alignment) {
  return (Value + Alignment - 1) & ~(Alignment - 1);
}

size_t pageSize();

/// Zeroed pages, or null. These three leave errno alone.
void *allocate(size_t Size);
void release(void *Memory, size_t Size);
/// Puts zeroed pages in the place of a mapping that code may still write to.
void replaceWithZeros(void *Memory, size_t Size);

/// False if it cannot be known, as inside a chroot.
bool mapsDeletedFile(const void *Mapping);

template <typename T> T *allocate(size_t Count = 1) {
  return static_cast<T *>(allocate(Count * sizeof(T)));
}

pid_t threadId();
bool threadIsAlive(pid_t Thread);
/// Differs between any two processes, and before and after exec.
uint64_t processIdentity();
/// Set-user-ID and the like: the environment is not to be trusted.
bool isPrivileged();
/// Null if it is unset, empty, or not to be trusted.
const char *environment(const char *Name);

/// Writes one line to standard error. Null parts are skipped.
void warn(const char *Before, const char *Path, const char *After, int Error);

/// While one exists, the thread is not cancelled and runs no signal handler.
/// At its end, errno is as it was.
class Undisturbed {
public:
  Undisturbed();
  ~Undisturbed();
  Undisturbed(const Undisturbed &) = delete;

private:
  sigset_t Signals;
  int CancelState;
  int Errno;
};

/// Recursive, for the handlers that run while fork holds it.
class Lock {
public:
  void acquire();
  void release();
  /// In the child of a fork.
  void reset() { *this = Lock(); }
  bool isHeldByCaller() const;

private:
  pthread_mutex_t Mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_t Owner = {};
  unsigned Depth = 0;
};

struct FileIdentity {
  uint64_t Device = 0;
  uint64_t Inode = 0;

  /// All zero if there is no such file.
  static FileIdentity of(const char *Path);
  bool operator==(const FileIdentity &) const = default;
};

/// An open file. Its methods set errno when they fail, and must be called
/// Undisturbed.
class File {
public:
  enum Mode : uint8_t { Update, Append };

  /// Creates the file and its folders if need be. \p Path is restored.
  File(char *Path, Mode Use);
  ~File();
  File(const File &) = delete;

  struct Status {
    FileIdentity Identity;
    uint64_t Size = 0;
    bool IsRegular = false;
    bool IsDeleted = false;
  };

  bool isOpen() const { return Descriptor >= 0; }
  Status status() const;
  bool read(uint64_t Offset, void *Bytes, size_t Size) const;
  bool write(uint64_t Offset, const void *Bytes, size_t Size) const;
  bool append(const void *Bytes, size_t Size) const;
  bool resize(uint64_t Size) const;
  /// Fails only if the disk is full, when a mapped write would be a SIGBUS.
  bool reserve(uint64_t Offset, uint64_t Size) const;

  /// A lock lasts while this file or a mapping of it does, or until unlock().
  bool tryLock(uint64_t Byte) const;
  bool waitForLock(uint64_t Byte) const;
  void unlock(uint64_t Byte) const;

  /// Maps at \p Address unless it is null. Returns null if it cannot.
  char *map(uint64_t Offset, size_t Size, char *Address) const;
  /// Atomically turns a mapping into memory that no longer follows the file.
  bool mapPrivateCopy(uint64_t Offset, size_t Size, char *Address) const;

private:
  int Descriptor;
};

} // namespace xpgo::runtime

#endif
