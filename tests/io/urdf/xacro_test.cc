#include <sys/wait.h>

#include <thread>

#include "io/scenario/load.h"

namespace rodasolo::test {
namespace {

TEST(Xacro, CancellingEndsAnEndlessExpansionAndItsProcess) {
  const auto programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  if (!std::filesystem::exists(programs / "../share/rodasolo/python")) {
    GTEST_SKIP() << "xacro is not beside this build; ./dev build installs it";
  }
  const std::filesystem::path file = WriteTempFile(
      "endless.xacro", R"(<robot name="${python.sum(python.range(10**15))}"></robot>)");
  v1::ScenarioSource source;
  source.mutable_scenario()->add_rovers()->set_urdf(file.string());
  std::stop_source stop;
  ResourceLimits limits = ResourceLimits::Unlimited(stop.get_token());
  limits.allows_code = true;
  const std::jthread canceller([&stop] {
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    stop.request_stop();
  });
  EXPECT_EQ(LoadScenario(source, limits).status().code(), absl::StatusCode::kCancelled);
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);  // No child is left.
}

}  // namespace
}  // namespace rodasolo::test
