// rodasolo-gpu, as a real process.
#include <csignal>
#include <cstdlib>

#include "net/remote_soil/remote_soil.h"
#include "soil/sph/scenes.h"
#include "soil/sph/vulkan/backend.h"
#include "support/files.h"
#include "support/process.h"
#include "support/status.h"

namespace rodasolo::test {
namespace {

using ::testing::HasSubstr;

std::string SoilFile(const std::string& soil) {
  return WriteTempFile("soil.yaml", "soil: " + soil);
}

// The process's output passes through this one's, where the validation layer's messages are sought.
int Finish(Process& process) {
  const int code = process.Wait();
  std::printf("%s%s", process.out().c_str(), process.err().c_str());
  return code;
}

TEST(GpuProgram, ServesTheSameBitsAsTheBuiltInGpuSoil) {
  Process solver("rodasolo-gpu", {"soil", SoilFile("{hybrid: {}}"), "--listen", "127.0.0.1:0"});
  v1::RemoteSoil remote;
  remote.set_address(solver.Address());
  remote.set_timeout(120);
  remote.set_connect_timeout(120);
  PrescribedWheels built_in("device: gpu");
  PrescribedWheels served("");
  served.soil = Must(MakeRemoteSoil(remote, kNoLimits, {}, nullptr, {}));
  Must(served.soil->SetUp(
      {.simulation = "test", .dt = PrescribedWheels::kDt, .surface = GroundPlane{}}));
  for (PrescribedWheels* rig : {&built_in, &served})
    rig->wheels[0].linear_velocity = {0.5, 0, -0.2};
  Vec3 force;
  for (int step = 0; step < 10; ++step) {
    force = served.Step()[0].force;
    EXPECT_EQ(force, built_in.Step()[0].force);
  }
  EXPECT_GT(force.z(), 100);
  served.soil.reset();
  solver.Signal(SIGTERM);
  EXPECT_EQ(Finish(solver), 0);
  EXPECT_THAT(solver.err(), HasSubstr(Must(sph::VulkanDeviceName())));
}

TEST(GpuProgram, TheBenchmarkNamesItsDeviceAndTimesBothBackEnds) {
  Process bench("rodasolo-gpu",
                {"bench", "--spacing", "0.05", "--warm-up", "0.1", "--seconds", "0.1"});
  ASSERT_EQ(Finish(bench), 0);
  EXPECT_THAT(bench.out(), HasSubstr(Must(sph::VulkanDeviceName())));
  EXPECT_THAT(bench.out(), testing::ContainsRegex("0.05 +gpu +[0-9].*0.05 +cpu +[0-9]"));
}

TEST(GpuProgram, RefusesAnotherKindOfSoil) {
  Process solver("rodasolo-gpu", {"soil", SoilFile("{bekker: {}}"), "--listen", "127.0.0.1:0"});
  EXPECT_EQ(solver.Wait(), 1);
  EXPECT_THAT(solver.err(), HasSubstr("hybrid"));
}

// Sets a variable for the processes that start while it lives.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const char* value) : name_(name) {
    if (const char* before = std::getenv(name)) before_ = before;
    setenv(name, value, 1);
  }
  ~ScopedVariable() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> before_;
};

TEST(GpuProgram, WithNoDriverTheErrorNamesTheKeyAndTheProcessorStillWorks) {
  const ScopedVariable drivers("VK_DRIVER_FILES", WriteTempFile("no_driver.json", "{}").c_str());
  Process gpu("rodasolo-gpu", {"soil", SoilFile("{hybrid: {}}"), "--listen", "127.0.0.1:0"});
  EXPECT_EQ(gpu.Wait(), 1);
  EXPECT_THAT(gpu.err(), testing::AllOf(HasSubstr("soil.hybrid.device"), HasSubstr("Vulkan")));
  const Process cpu("rodasolo-gpu",
                    {"soil", SoilFile("{hybrid: {device: cpu}}"), "--listen", "127.0.0.1:0"});
  EXPECT_THAT(cpu.Address(), HasSubstr("127.0.0.1:"));
}

TEST(GpuProgram, LinksNeitherGdalNorDracoNorVulkan) {
  const ScopedVariable list_libraries("LD_TRACE_LOADED_OBJECTS", "1");
  Process program("rodasolo-gpu", {});
  EXPECT_EQ(program.Wait(), 0);
  EXPECT_THAT(program.out(), HasSubstr("libgrpc"));
  EXPECT_THAT(program.out(), testing::Not(testing::ContainsRegex("libgdal|libdraco|libvulkan")));
}

}  // namespace
}  // namespace rodasolo::test
