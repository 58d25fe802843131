//===- File.h - An open file, its locks and its mappings ------------------===//

#ifndef XPGO_RUNTIME_FILE_H
#define XPGO_RUNTIME_FILE_H

#include "System.h"

namespace xpgo::runtime {

struct FileIdentity {
  uint64_t Device = 0;
  uint64_t Inode = 0;

  /// All zero if there is no such file.
  static FileIdentity of(const char *Path);
  static FileIdentity of(int Descriptor);
  bool operator==(const FileIdentity &) const = default;
};

/// The name by which an open file can be reached again.
class DescriptorPath {
public:
  explicit DescriptorPath(int Descriptor);
  const char *text() const { return Text; }

private:
  char Text[32] = "/proc/thread-self/fd/";
};

/// An open file. Its methods set errno when they fail, and must be called
/// Undisturbed.
class File {
public:
  enum Mode : uint8_t {
    Update,
    Append,
    Existing, ///< To update, if it is there.
    Draft,    ///< A new file to update, which has no name until publish().
  };

  /// Creates the file and its folders if need be. \p Path is restored.
  File(char *Path, Mode Use);
  ~File();
  File(const File &) = delete;

  struct Status {
    FileIdentity Identity;
    uint64_t Size = 0;
    uint64_t ChangedAt = 0; ///< In nanoseconds.
    bool IsRegular = false;
    bool IsDeleted = false;
    /// False if the user who started a privileged program could write to it.
    bool IsTrusted = false;
  };

  bool isOpen() const { return Descriptor >= 0; }
  Status status() const;
  /// Gives a Draft its name, unless that is taken.
  void publish(char *Path) const;
  bool read(uint64_t Offset, void *Bytes, size_t Size) const;
  bool write(uint64_t Offset, const void *Bytes, size_t Size) const;
  bool append(const void *Bytes, size_t Size) const;
  bool resize(uint64_t Size) const;
  /// Fails only if the disk is full, when a mapped write would be a SIGBUS.
  bool reserve(uint64_t Offset, uint64_t Size) const;

  /// A lock lasts while this file or a mapping of it does, or until unlock().
  bool tryLock(uint64_t Byte) const;
  /// Fails with ETIMEDOUT if the holder seems to be stopped.
  bool waitForLock(uint64_t Byte) const;
  void unlock(uint64_t Byte) const;

  /// These two return null if they cannot.
  char *map(uint64_t Offset, size_t Size) const;
  /// One private page, which cannot be read or written.
  char *mapSealed(uint64_t Offset) const;

protected:
  int Descriptor;
};

} // namespace xpgo::runtime

#endif
