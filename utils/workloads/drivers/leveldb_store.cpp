//===- leveldb_store.cpp - Write, read and scan a LevelDB store -----------===//
//
// usage: leveldb_store OPERATIONS SEED
//
// The store is in memory and compacts on the main thread, so that runs repeat.
//
//===----------------------------------------------------------------------===//

#include "helpers/memenv/memenv.h"
#include "leveldb/db.h"
#include "leveldb/env.h"
#include "leveldb/filter_policy.h"
#include "leveldb/write_batch.h"
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <memory>
#include <random>

namespace {

class ForegroundEnv : public leveldb::EnvWrapper {
public:
  using EnvWrapper::EnvWrapper;

  void Schedule(void (*Job)(void *), void *Argument) override {
    Jobs.emplace_back(Job, Argument);
  }

  void runJobs() {
    for (; !Jobs.empty(); Jobs.pop_front())
      Jobs.front().first(Jobs.front().second);
  }

private:
  std::deque<std::pair<void (*)(void *), void *>> Jobs;
};

void check(const leveldb::Status &Result) {
  if (Result.ok() || Result.IsNotFound())
    return;
  fprintf(stderr, "%s\n", Result.ToString().c_str());
  exit(1);
}

class Client {
public:
  Client(leveldb::DB &Store, unsigned NumKeys, unsigned Seed)
      : Store(Store), NumKeys(NumKeys), Random(Seed) {}

  void operate() {
    unsigned Percent = Random() % 100;
    if (Percent < 30)
      write();
    else if (Percent < 92)
      read();
    else
      scan(/*Forwards=*/Percent < 98);
  }

  unsigned long long checksum() const { return Checksum; }

private:
  std::string anyKey() { return "user/" + std::to_string(Random() % NumKeys); }

  void note(leveldb::Slice Value) {
    Checksum = Checksum * 31 + Value.size() + Value[0];
  }

  void write() {
    leveldb::WriteBatch Batch;
    for (unsigned Left = 1 + Random() % 4; Left; --Left) {
      std::string Key = anyKey();
      size_t Size = Random() % 120;
      if (Size < 12)
        Batch.Delete(Key);
      else
        Batch.Put(Key, std::string(Size, char('a' + Random() % 26)));
    }
    check(Store.Write({}, &Batch));
  }

  void read() {
    std::string Value;
    check(Store.Get({}, anyKey(), &Value));
    if (!Value.empty())
      note(Value);
  }

  void scan(bool Forwards) {
    std::unique_ptr<leveldb::Iterator> Entry(Store.NewIterator({}));
    Entry->Seek(anyKey());
    for (unsigned Left = Random() % 60; Left && Entry->Valid(); --Left) {
      note(Entry->value());
      Forwards ? Entry->Next() : Entry->Prev();
    }
    check(Entry->status());
  }

  leveldb::DB &Store;
  unsigned NumKeys;
  std::minstd_rand Random;
  unsigned long long Checksum = 0;
};

} // namespace

int main(int NumArguments, char **Arguments) {
  if (NumArguments != 3)
    return 2;
  unsigned Operations = std::stoul(Arguments[1]);
  std::unique_ptr<leveldb::Env> Memory(
      leveldb::NewMemEnv(leveldb::Env::Default()));
  std::unique_ptr<const leveldb::FilterPolicy> Filter(
      leveldb::NewBloomFilterPolicy(10));
  ForegroundEnv Env(Memory.get());

  leveldb::Options Settings;
  Settings.env = &Env;
  Settings.filter_policy = Filter.get();
  Settings.create_if_missing = true;
  Settings.write_buffer_size = 256 << 10;
  leveldb::DB *Opened = nullptr;
  check(leveldb::DB::Open(Settings, "/store", &Opened));
  std::unique_ptr<leveldb::DB> Store(Opened);

  Client User(*Store, Operations / 4 + 1, std::stoul(Arguments[2]));
  for (unsigned Done = 0; Done < Operations; ++Done) {
    User.operate();
    Env.runJobs();
  }
  printf("%llu\n", User.checksum());
}
