#include "tests/sim/rig.hpp"
#include "tests/support/catch.hpp"

namespace highwater::sim::test {
namespace {

// A disk of 1 MB/s with 1 MB of page cache.
struct DiskRig : Rig {
  DiskRig() : Rig({}, {.fsync = 2ms, .bandwidth = {1'000'000}, .page_cache = 1'000'000}) {}

  Disk& disk() { return world.disk(server); }
  const FileExtent& extent() { return disk().extent(file); }
  Waiter waiter() { return world.waiter(server, {}); }
  WriteResult append(Bytes bytes) { return disk().append(world.agenda(), file, bytes); }
  void fsync() { disk().fsync(world.agenda(), file, extent().written, waiter()); }

  FileId file = disk().create_file();
};

}  // namespace

TEST_CASE_METHOD(DiskRig, "the page cache outlives a process, but not the power") {
  append(1000);
  fsync();
  run_for(1s);
  append(500);
  world.end_process(server);
  CHECK(extent().written == 1500);
  world.power_off(server);
  CHECK(extent().written == 1000);
}

TEST_CASE_METHOD(DiskRig, "the kernel writes a file back 30 to 35 seconds after it got dirty") {
  append(1000);
  run_for(29s);
  append(1000);
  run_for(1s);
  CHECK(extent().durable == 0);
  run_for(5s + 2ms);
  CHECK(extent().durable == 2000);
}

TEST_CASE_METHOD(DiskRig, "an fsync waits its turn, and covers only what came before it") {
  append(10'000);
  fsync();
  append(5000);
  disk().fsync_small_file(world.agenda(), waiter());
  run_for(1s);
  CHECK(heard.at(0).at == 12ms);
  CHECK(heard.at(1).at == 14ms);
  CHECK(extent().durable == 10'000);
}

TEST_CASE_METHOD(DiskRig, "an fsync that the power interrupts has made nothing durable") {
  append(1000);
  fsync();
  run_for(1ms);
  world.power_off(server);
  run_for(1s);
  CHECK(extent().written == 0);
  CHECK(heard.empty());
}

TEST_CASE_METHOD(DiskRig, "an fsync does not vouch for what replaced a truncated tail") {
  append(1000);
  fsync();
  disk().truncate(file, 400);
  append(600);
  run_for(1s);
  CHECK(extent().durable == 400);
  CHECK(disk().dirty_bytes() == 600);
}

TEST_CASE_METHOD(DiskRig, "a writer that outruns the disk is held to its speed") {
  CHECK(append(100'000) == WriteResult::done);
  run_for(1s);
  CHECK(extent().durable == 0);
  CHECK(append(150'000) == WriteResult::throttled);
  disk().await_writeback(world.agenda(), waiter());
  run_for(1s);
  CHECK(heard.at(0).at == 1100ms);
  CHECK(disk().dirty_bytes() == 100'000);
}

TEST_CASE_METHOD(DiskRig, "old data falls out of the cache, and costs a disk read") {
  for (int round = 0; round < 30; ++round) {
    append(50'000);
    run_for(100ms);
  }
  CHECK(disk().cold_bytes(file, 0, 100'000) == 100'000);
  CHECK(disk().cold_bytes(file, 600'000, 900'000) == 0);
  disk().read_cold(world.agenda(), 100'000, waiter());
  run_for(1s);
  CHECK(heard.at(0).at == 3100ms);
}

TEST_CASE_METHOD(DiskRig, "healing a slow disk frees the operation that it held") {
  disk().set_slowness(world.agenda(), 1h);
  fsync();
  run_for(1s);
  CHECK(heard.empty());
  disk().set_slowness(world.agenda(), 0s);
  run_for(0s);
  CHECK(heard.size() == 1);
}

TEST_CASE_METHOD(DiskRig, "a failed disk fails writes, and writes back once healed") {
  append(1000);
  fsync();
  disk().set_failed(world.agenda(), true);
  CHECK(append(1) == WriteResult::failed);
  run_for(1min);
  CHECK(heard.at(0).cause == Cause::disk_failed);
  CHECK(extent().durable == 0);
  disk().set_failed(world.agenda(), false);
  run_for(36s);
  CHECK(extent().durable == 1000);
}

}  // namespace highwater::sim::test
