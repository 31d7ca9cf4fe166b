// The C++ libraries' side of tokens and uploads. tests/python/service has the server's rules.
#include <gtest/gtest.h>

#include "net/remote_soil/solver.h"
#include "net/served.h"
#include "support/files.h"

namespace rodasolo::test {
namespace {

TEST(Access, ACppClientAndSolverShareTheServersToken) {
  const SoilMaker air = SoilFromLaw(
      "air", [](const WheelState& /*wheel*/, double /*dt*/) { return ContactResult(); });
  const auto same = Must(SoilServer::Start(kAnyPort, air, {.token = "shared"}));
  const auto other = Must(SoilServer::Start(kAnyPort, air, {.token = "other"}));
  const Process server("rodasolo", {"serve", "--listen", kAnyPort, "--token", "shared",
                                    "--allow-solver", same->address() + "," + other->address()});
  const Client stranger =
      Must(Client::Connect(server.Address(), {.security = SecurityOptions{.token = "other"}}));
  EXPECT_TRUE(absl::IsUnauthenticated(stranger.List().status()));

  const Client client =
      Must(Client::Connect(server.Address(), {.security = SecurityOptions{.token = "shared"}}));
  const auto create_on = [&](const SoilServer& solver) {
    return client.CreateFromText("soil: {remote: {address: '" + solver.address() + "'}}");
  };
  EXPECT_TRUE(create_on(*same).ok());
  EXPECT_THAT(create_on(*other), FailsAs(Code::kInternal, "token"));
}

TEST(Access, ASolverGetsTheTokenOnlyIfTheOperatorOrTheCallNamesIt) {
  const Security security{.token = "secret", .token_recipients = {"localhost:1"}};
  EXPECT_EQ(security.ForSolver({"localhost", 1}, {}).token, "secret");
  EXPECT_EQ(security.ForSolver({"localhost", 2}, {"LOCALHOST:2"}).token, "secret");
  EXPECT_EQ(security.ForSolver({"localhost", 2}, {"localhost:3"}).token, "");
}

TEST(Access, ATokenFileWithAByteOrderMarkIsRefusedByName) {
  EXPECT_THAT(Security::Load({.token_file = WriteTempFile("token", "\xEF\xBB\xBFsecret")}),
              FailsAs(Code::kInvalidArgument, "--token-file"));
}

TEST(Access, UploadedTerrainIsWhereTheRoverStands) {
  const std::filesystem::path file = WriteTempFile(
      "shelf.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n7 7\n7 7\n");
  const Process server("rodasolo", {"serve", "--listen", kAnyPort});
  const Client client = Must(Client::Connect(server.Address()));
  EXPECT_THAT(client.Upload(file.parent_path(), {"absent.asc"}), FailsWith("absent.asc"));

  v1::CreateSimulationRequest request;
  request.mutable_scenario()->set_text("terrain: {heightfield: {file: shelf.asc}}");
  request.mutable_scenario()->set_upload(Must(client.Upload(file.parent_path(), {"shelf.asc"})));
  // The cart's hubs are 0.13 m under its centre, and its wheels' radius is 0.1 m.
  EXPECT_NEAR(RoverOf(Must(client.Create(request))).chassis().position().z(), 7.23, 1e-6);
  Must(client.DeleteUpload(request.scenario().upload()));
  EXPECT_THAT(client.Create(request), FailsAs(Code::kNotFound, request.scenario().upload()));
}

}  // namespace
}  // namespace rodasolo::test
