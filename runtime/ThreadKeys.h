//===- ThreadKeys.h - Hear that a thread is ending ------------------------===//
//
// Deleting a key does not stop a thread that has just picked up its destructor,
// so a library's own destructor could be unloaded under that thread. Libraries
// therefore rely on the program's runtime. Where there is none, a library takes
// three keys in a row, whose destructors libc runs in that order:
//
//   sem_post(&Entered), the library's function, sem_post(&Left)
//
// The outer two run none of its code. Once the middle key is deleted, only a
// thread that has entered and not left can be in the library.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_THREADKEYS_H
#define XPGO_RUNTIME_THREADKEYS_H

#include "System.h"

namespace xpgo::runtime {

class ThreadKey {
public:
  using Destructor = void (*)(void *);

  bool create(Destructor OnExit);
  void destroy();
  bool exists() const { return __atomic_load_n(&Exists, __ATOMIC_ACQUIRE); }
  pthread_key_t index() const { return Key; }

  void *get() const { return exists() ? pthread_getspecific(Key) : nullptr; }
  /// It may call malloc, so no lock must be held.
  bool set(void *Value) const {
    return exists() && pthread_setspecific(Key, Value) == 0;
  }
  /// For a destructor. While those run, glibc takes the thread to have no
  /// values, and the child of a fork would pass the rest on to a new thread.
  void flagUse();

private:
  pthread_key_t Key = {};
  bool Exists = false;
};

/// admit(), withdraw() and afterFork() need the runtime's lock.
class UnloadableKey {
public:
  /// How far one thread has got with ending.
  struct Passage;

  /// The calling thread's, or null if it cannot be watched. The first call
  /// takes the keys.
  Passage *admit(ThreadKey::Destructor OnExit);
  /// It may call malloc.
  void watch(Passage &Own) const;
  void flagUse() { After.flagUse(); }

  /// After these two, no thread runs the destructor.
  void withdraw();
  void waitUntilUnused();

  /// Frees what an earlier load left, but for what libc may still post to.
  void inherit(UnloadableKey &Earlier);
  void afterFork();

private:
  void create(ThreadKey::Destructor OnExit);

  ThreadKey Before, Middle, After;
  bool MayCreate = true;
  Passage *Passages = nullptr;
  Passage *Inherited = nullptr;
};

} // namespace xpgo::runtime

#endif
