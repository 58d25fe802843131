//===- File.h - An open file, its locks and its mappings ------------------===//
//
// Everything here needs a SignalGuard, and sets errno when it fails.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_PLATFORM_FILE_H
#define XPGO_RUNTIME_PLATFORM_FILE_H

#include "Text.h"

namespace xpgo::runtime {

struct FileIdentity {
  uint32_t Major = 0, Minor = 0; ///< Of its device.
  uint64_t Inode = 0;

  bool operator==(const FileIdentity &) const = default;
};

struct FileStatus {
  static FileStatus of(const char *Path);

  bool Exists = false;
  /// It may exist all the same, as in a folder that this user cannot enter.
  bool IsOutOfReach = false;
  /// All zero before Linux 4.11, which lacks statx. Then no file seems to move.
  FileIdentity Identity;
  uint64_t Size = 0;
  uint64_t ChangedAt = 0; ///< In nanoseconds.
  uint32_t NumLinks = 0;
  uint32_t User = 0, Group = 0;
  uint16_t Mode = 0;
  bool IsRegular = false;
  /// False if the user who started a privileged program could write to it.
  bool IsTrusted = false;
  /// It is another user's, or more than its owner may write to it.
  bool IsForOthers = false;
};

/// The name by which an open file can be reached again.
ShortText pathOfDescriptor(int Descriptor);
/// It is left empty if that has no name.
void findCurrentFolder(PathText &Folder);

/// Folders are made with these rights, less the umask.
extern unsigned FolderRights;
/// Those that lead to the file \p Path, which is changed and restored.
void makeFolders(char *Path);

/// Keeps a file within reach after the process has lost the right to open it.
/// The program may close the descriptor at any time, and use its number again.
class KeptDescriptor {
public:
  KeptDescriptor() = default;
  ~KeptDescriptor() { close(); }
  KeptDescriptor(const KeptDescriptor &) = delete;

  void open(const char *Path);
  void close();
  bool isOpen() const;
  FileIdentity identity() const { return Identity; }

private:
  friend class File;
  int Descriptor = -1;
  FileIdentity Identity;
};

class File {
public:
  enum Mode : uint8_t {
    Read,
    Existing, ///< To update, if it is there.
    Update,   ///< It is made if need be, with its folders.
    Append,   ///< The same.
    New,      ///< To update, unless the name is taken, even by a link.
    Draft,    ///< A new file to update, which has no name until publish().
  };

  /// \p Path is changed and restored if folders have to be made. If
  /// \p Instead is given, the file borrows that and ignores the other two.
  File(const char *Path, Mode Use, const KeptDescriptor *Instead = nullptr);
  ~File();
  File(const File &) = delete;

  bool isOpen() const { return Descriptor >= 0; }
  /// If so, forks have the same description, and all hold what tryLock() takes.
  bool isBorrowed() const { return IsBorrowed; }
  FileStatus status() const;
  /// Of its file system, in bytes.
  uint64_t freeSpace() const;
  /// Gives a Draft its name, unless that is taken.
  void publish(char *Path) const;
  /// Its owner, group and mode, as far as this user may set them.
  void takeRightsOf(const FileStatus &Model) const;
  /// Removes the name that it was opened by, or that a symbolic link led to.
  bool unlink(const char *Path) const;

  /// Returns how much it read, from where the last call ended.
  size_t readOn(void *Bytes, size_t Size) const;
  bool read(uint64_t Offset, void *Bytes, size_t Size) const;
  bool write(uint64_t Offset, const void *Bytes, size_t Size) const;
  bool append(const void *Bytes, size_t Size) const;
  bool resize(uint64_t Size) const;
  /// Writing through a mapping does not update the time on every file system.
  void touch() const;

  /// Fails only if the disk is full, when a mapped write would be a SIGBUS.
  bool reserve(uint64_t Offset, uint64_t Size) const;
  /// Turns a part into a hole, which reads as zeros.
  bool punch(uint64_t Offset, uint64_t Size) const;
  /// The first offset from \p From on that may not be in a hole, and the first
  /// that surely is. Either is UINT64_MAX if there is none.
  uint64_t nextData(uint64_t From) const;
  uint64_t nextHole(uint64_t From) const;

  /// The lock lasts until this file is closed and, on most file systems,
  /// unmapped.
  bool tryLock(uint64_t Byte) const;
  /// For a lock that ends with unlock(). Fails with ETIMEDOUT if the holder
  /// seems to be stopped.
  bool waitForLock(uint64_t Byte) const;
  void unlock(uint64_t Byte) const;
  /// Whether another has locked any of those bytes.
  bool isLocked(uint64_t First, uint64_t Count) const;

  /// These two return null if they cannot.
  char *map(uint64_t Offset, size_t Size, bool IsSparse) const;
  /// One page that cannot be used, and only keeps the file open.
  char *pin() const;

private:
  friend class KeptDescriptor;
  bool setBriefLock(uint64_t Byte, short Type) const;

  int Descriptor;
  bool IsBorrowed;
};

} // namespace xpgo::runtime

#endif
