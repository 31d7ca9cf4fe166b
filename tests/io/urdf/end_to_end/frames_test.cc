// A URDF's frames are only a way to write it down, so they must not change the run.
#include <cmath>
#include <map>

#include "absl/strings/str_format.h"
#include "io/meshes/mesh_keys.h"
#include "io/scenario/mesh_files.h"
#include "support/files.h"
#include "support/readers.h"
#include "support/test_run.h"

namespace rodasolo::test {
namespace {

using Pose = Eigen::Isometry3d;

// A link and its joint, in the rover's own frame. Its shape and its mass are at `center`.
struct PlainLink {
  std::string name;
  std::string parent;
  std::string type;
  Vec3 pivot;
  Vec3 axis;
  Vec3 center;
  double mass;
  std::string geometry;
};

// Two rockers, each with a steered and a fixed wheel, and a caster that holds up the tail.
std::vector<PlainLink> PlainRover() {
  const std::string tyre = "<mesh filename='tyre.obj'/>";
  std::vector<PlainLink> links = {
      {"base", "", "", {0, 0, 0}, {0, 0, 1}, {-0.2, 0, 0.35}, 12, "<box size='0.8 0.3 0.1'/>"},
      {"mast",
       "base",
       "fixed",
       {0, 0, 0.4},
       {0, 0, 1},
       {0, 0, 0.4},
       1,
       "<mesh filename='tyre.obj' scale='0.5 1 2'/>"},
      {"fork", "base", "continuous", {-0.8, 0, 0.2}, {0, 0, 1}, {-0.82, 0, 0.15}, 0.2, ""},
      {"tail", "fork", "continuous", {-0.85, 0, 0.1}, {0, 1, 0}, {-0.85, 0, 0.1}, 0.3, tyre}};
  for (const double side : {1, -1}) {
    const std::string name = side > 0 ? "left" : "right";
    const Vec3 pivot(0, 0.25 * side, 0.3);
    const Vec3 front(0.3, 0.35 * side, 0.1);
    const Vec3 rear(-0.3, 0.35 * side, 0.1);
    const Vec3 kingpin = Vec3(0, -0.14 * side, 1).normalized();
    links.push_back({"rocker_" + name,
                     "base",
                     "revolute",
                     pivot,
                     {0, 1, 0},
                     pivot,
                     1,
                     "<box size='0.4 0.02 0.02'/>"});
    links.push_back(
        {"knuckle_" + name, "rocker_" + name, "revolute", front, kingpin, front, 0.2, ""});
    links.push_back(
        {"front_" + name, "knuckle_" + name, "continuous", front, {0, 1, 0}, front, 0.5, tyre});
    links.push_back(
        {"rear_" + name, "rocker_" + name, "continuous", rear, {0, 1, 0}, rear, 0.5, tyre});
  }
  return links;
}

std::string Words(const Vec3& v) {
  return absl::StrFormat("%.17g %.17g %.17g", v.x(), v.y(), v.z());
}

std::string OriginOf(const Pose& pose) {
  return absl::Substitute("<origin xyz='$0' rpy='$1'/>", Words(pose.translation()),
                          Words(Radians(1) * AnglesOfOrientation(pose.linear())));
}

// From -1 to 1, and the same with any standard library.
double Signed(std::mt19937& random) { return static_cast<double>(random()) / 2147483648.0 - 1; }

Mat3 RandomAxes(std::mt19937& random) {
  const Eigen::Vector4d parts{Signed(random), Signed(random), Signed(random), Signed(random)};
  return Quat(parts).normalized().toRotationMatrix();
}

// With `random`, each link's frame is turned at random and slid along its joint's axis, and that
// axis may be reversed.
std::string WriteInFrames(const Pose& root, std::mt19937* random) {
  std::map<std::string, Pose> frames;
  std::string xml = "<robot name='r'>";
  for (const PlainLink& link : PlainRover()) {
    Pose frame(Eigen::Translation3d(link.pivot));
    Vec3 axis = link.axis;
    if (random != nullptr) {
      frame.translation() += 0.1 * Signed(*random) * axis;
      frame.linear() = RandomAxes(*random);
      if (Signed(*random) < 0) axis = -axis;
    }
    if (link.parent.empty()) frame = root;
    frames[link.name] = frame;
    const std::string origin = OriginOf(frame.inverse() * Eigen::Translation3d(link.center));
    absl::StrAppendFormat(
        &xml,
        "<link name='%s'><inertial>%s<mass value='%g'/><inertia ixx='%g' iyy='%g' izz='%g' "
        "ixy='0' ixz='0' iyz='0'/></inertial>",
        link.name, origin, link.mass, 0.004 * link.mass, 0.006 * link.mass, 0.005 * link.mass);
    if (!link.geometry.empty()) {
      absl::StrAppend(&xml, "<collision>", origin, "<geometry>", link.geometry,
                      "</geometry></collision>");
    }
    xml += "</link>";
    if (link.parent.empty()) continue;
    absl::SubstituteAndAppend(
        &xml,
        "<joint name='$0_joint' type='$1'><parent link='$2'/><child link='$0'/>$3<axis xyz='$4'/>"
        "<limit lower='-0.6' upper='0.6' effort='9' velocity='9'/></joint>",
        link.name, link.type, link.parent, OriginOf(frames[link.parent].inverse() * frame),
        Words(frame.linear().transpose() * axis));
  }
  return xml + "</robot>";
}

Motion RunInFrames(const Pose& root, std::mt19937* random) {
  TestRun run(
      "rovers: [{urdf: " + WriteTempFile("frames.urdf", WriteInFrames(root, random)).string() +
      ", commands: [{speed: 0.5, yaw_rate: 0.3}]}]");
  run.Run(2);
  return {run.Position(), run.Orientation(), run.Velocity(), run.Spin()};
}

TEST(UrdfFrames, OneRoverInRandomFramesHasOneRun) {
  SKIP_WITHOUT_MESH_READERS();
  WriteTempFile("tyre.obj", PrismObj({.width = 0.05}));
  const Motion plain = RunInFrames(Pose::Identity(), nullptr);
  EXPECT_NEAR(plain.angular_velocity.z(), 0.3, 0.03);
  for (unsigned seed = 0; seed < 45; ++seed) {
    std::mt19937 random(seed);
    Pose root(Eigen::Translation3d(Vec3{Signed(random), Signed(random), Signed(random)}));
    // The root keeps its axes, has them exchanged, or is turned any way.
    for (int turn = 0; turn < 5 && seed % 3 == 1; ++turn) {
      root.rotate(Eigen::AngleAxisd(kPi / 2, Vec3::Unit(static_cast<int>(random() % 3))));
    }
    if (seed % 3 == 2) root.linear() = RandomAxes(random);
    const Motion motion = RunInFrames(root, &random);
    EXPECT_LT((motion.position - plain.position).norm(), 1e-5) << "seed " << seed;
    EXPECT_LT(motion.orientation.angularDistance(plain.orientation), 1e-5) << "seed " << seed;
  }
}

}  // namespace
}  // namespace rodasolo::test
