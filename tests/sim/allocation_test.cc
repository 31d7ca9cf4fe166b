// Counts this program's allocations.
#include <gtest/gtest.h>

#include <cstdlib>
#include <new>

#include "support/test_run.h"

namespace {
size_t allocations = 0;
}  // namespace

// Out of line, or the compiler takes the inlined pair for a mismatch of new and free.
[[gnu::noinline]] void* operator new(size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
// A sanitizer's own does not call the one above, and its memory must not go to free.
[[gnu::noinline]] void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(size);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t /*size*/) noexcept {
  std::free(memory);
}

namespace rodasolo::test {
namespace {

TEST(Simulation, AStepAllocatesNothingOnceItHasSeenItsGround) {
  for (const char* rover : {"cart", "curiosity", "buggy"}) {
    TestRun run(
        absl::Substitute("{terrain: {generated: {craters: 0}}, rovers: [{preset: $0, commands: "
                         "[{speed: 1, yaw_rate: 0.2}]}]}",
                         rover));
    run.Run(10);
    Must(run.simulation().Reset());
    const size_t before = allocations;
    run.Run(10);
    EXPECT_EQ(allocations - before, 0) << rover;
  }
}

}  // namespace
}  // namespace rodasolo::test
