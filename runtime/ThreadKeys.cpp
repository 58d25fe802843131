//===- ThreadKeys.cpp - Hear that a thread is ending ----------------------===//

#include "ThreadKeys.h"
#include <limits.h>

namespace xpgo::runtime {

bool ThreadKey::create(Destructor OnExit) {
  __atomic_store_n(&Exists, pthread_key_create(&Key, OnExit) == 0,
                   __ATOMIC_RELEASE);
  return Exists;
}

void ThreadKey::destroy() {
  if (__atomic_exchange_n(&Exists, false, __ATOMIC_RELAXED))
    pthread_key_delete(Key);
}

void ThreadKey::flagUse() {
  void *Value = get();
  set(this);
  set(Value);
}

struct UnloadableKey::Passage {
  sem_t Entered;
  sem_t Left;
  pid_t Thread;
  Passage *Next;
};

using Passage = UnloadableKey::Passage;

template <typename Test> static Passage *find(Passage *List, Test Accept) {
  while (List && !Accept(*List))
    List = List->Next;
  return List;
}

/// Moves those that pass \p IsNeeded to \p Kept, and frees the others.
template <typename Test>
static void sift(Passage *List, Passage *&Kept, Test IsNeeded) {
  while (Passage *Each = List) {
    List = Each->Next;
    Each->Next = Kept;
    if (IsNeeded(*Each))
      Kept = Each;
    else
      release(Each, sizeof(*Each));
  }
}

void UnloadableKey::create(ThreadKey::Destructor OnExit) {
  auto Post = reinterpret_cast<ThreadKey::Destructor>(
      reinterpret_cast<void (*)()>(sem_post));
  // Another destructor in between could block, and dlclose with it. So keys
  // that are not in a row are held, to fill their gap, until three are. The
  // upper half of the keys is left to the program.
  constexpr pthread_key_t Limit = PTHREAD_KEYS_MAX / 2;
  bool IsHeld[Limit] = {};
  ThreadKey *const Keys[] = {&Before, &Middle, &After};
  for (unsigned InRow = 0; InRow < 3;) {
    ThreadKey &Next = *Keys[InRow];
    if (!Next.create(&Next == &Middle ? OnExit : Post) ||
        Next.index() >= Limit) {
      for (ThreadKey *Each : Keys)
        Each->destroy();
      break;
    }
    bool IsAfterGap = Next.index() != Before.index() + InRow;
    ++InRow;
    while (IsAfterGap && InRow) {
      ThreadKey &Stray = *Keys[--InRow];
      IsHeld[Stray.index()] = true;
      Stray = {};
    }
  }
  for (pthread_key_t Key = 0; Key < Limit; ++Key)
    if (IsHeld[Key])
      pthread_key_delete(Key);
}

Passage *UnloadableKey::admit(ThreadKey::Destructor OnExit) {
  if (MayCreate)
    create(OnExit);
  MayCreate = false;
  if (!Middle.exists())
    return nullptr;

  Passage *Own = find(Passages, [](Passage &Each) {
    return isPosted(Each.Left) && !threadIsAlive(Each.Thread);
  });
  if (!Own) {
    Own = allocate<Passage>();
    if (!Own)
      return nullptr;
    Own->Next = Passages;
    Passages = Own;
  }
  sem_init(&Own->Entered, /*pshared=*/0, 0);
  sem_init(&Own->Left, /*pshared=*/0, 0);
  Own->Thread = threadId();
  return Own;
}

void UnloadableKey::watch(Passage &Own) const {
  // In this order, a failure leaves no thread inside for good or unseen.
  if (After.set(&Own.Left) && Before.set(&Own.Entered))
    Middle.set(&Own);
}

void UnloadableKey::withdraw() {
  MayCreate = false;
  Middle.destroy();
}

void UnloadableKey::waitUntilUnused() {
  while (find(Passages, [](Passage &Each) {
    return isPosted(Each.Entered) && !isPosted(Each.Left) &&
           Each.Thread != threadId() && threadIsAlive(Each.Thread);
  }))
    letOthersRun();
  Before.destroy();
  After.destroy();
}

void UnloadableKey::inherit(UnloadableKey &Earlier) {
  // A thread that used a later load was not in the midst of a post.
  sift(Earlier.Inherited, Inherited, [&](Passage &Old) {
    return threadIsAlive(Old.Thread) &&
           !find(Earlier.Passages,
                 [&](Passage &New) { return New.Thread == Old.Thread; });
  });
  sift(Earlier.Passages, Inherited,
       [](Passage &Each) { return threadIsAlive(Each.Thread); });
}

void UnloadableKey::afterFork() {
  if (auto *Own = static_cast<Passage *>(Middle.get()))
    Own->Thread = threadId();
}

} // namespace xpgo::runtime
