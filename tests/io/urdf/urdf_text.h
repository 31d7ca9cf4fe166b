// Writes small URDFs.
#pragma once

#include <string>
#include <vector>

#include "absl/strings/substitute.h"

namespace rodasolo::test {

inline constexpr const char* kTyre = R"(<collision><origin rpy="1.5707963267948966 0 0"/>
  <geometry><cylinder radius="0.1" length="0.06"/></geometry></collision>)";

inline std::string Inertial(double mass, const std::string& origin = "", double xx = 1,
                            double yy = 1, double zz = 1) {
  return absl::Substitute(R"(<inertial><origin $0/><mass value="$1"/>
    <inertia ixx="$2" iyy="$3" izz="$4" ixy="0" ixz="0" iyz="0"/></inertial>)",
                          origin, mass, xx, yy, zz);
}

// A link, and the joint NAME_joint that holds it.
struct Part {
  std::string name;
  std::string parent = "base";
  std::string type = "continuous";
  std::string xyz = "0 0 0";
  std::string axis = "0 1 0";
  std::string joint;  // More of the joint's elements.
  std::string link = Inertial(1);
  std::string rpy = "0 0 0";
};

inline Part WheelPart(const std::string& name, const std::string& parent, const std::string& xyz) {
  return {.name = name,
          .parent = parent,
          .xyz = xyz,
          .link = Inertial(1, "", 3e-3, 5e-3, 3e-3) + kTyre};
}

inline std::string Limit(double lower, double upper) {
  return absl::Substitute(R"(<limit lower="$0" upper="$1" effort="7" velocity="3"/>)", lower,
                          upper);
}

inline std::string Urdf(const std::vector<Part>& parts, const std::string& base = Inertial(10)) {
  std::string xml = R"(<robot name="r"><link name="base">)" + base + "</link>";
  for (const Part& p : parts) {
    xml += absl::Substitute(R"(<link name="$0">$6</link><joint name="$0_joint" type="$2">
      <parent link="$1"/><child link="$0"/><origin xyz="$3" rpy="$7"/><axis xyz="$4"/>$5</joint>)",
                            p.name, p.parent, p.type, p.xyz, p.axis, p.joint, p.link, p.rpy);
  }
  return xml + "</robot>";
}

// With a pair of wheels behind the origin.
inline std::vector<Part> WithRearAxle(std::vector<Part> parts) {
  parts.push_back(WheelPart("b", "base", "-0.5 0.3 0"));
  parts.push_back(WheelPart("a", "base", "-0.5 -0.3 0"));
  return parts;
}

inline std::vector<Part> Rockers(const std::string& right_joint) {
  return {{.name = "left", .type = "revolute", .xyz = "0 0.3 0.2", .joint = Limit(-0.3, 0.4)},
          {.name = "right", .xyz = "0 -0.3 0.2", .joint = right_joint},
          WheelPart("fl", "left", "0.4 0 -0.2"),
          WheelPart("rl", "left", "-0.4 0 -0.2"),
          WheelPart("fr", "right", "0.4 0 -0.2"),
          WheelPart("rr", "right", "-0.4 0 -0.2")};
}

inline std::string Collision(const std::string& geometry, const std::string& origin = "") {
  return "<collision><origin " + origin + "/><geometry>" + geometry + "</geometry></collision>";
}

inline std::string Sphere(double radius) {
  return Collision(absl::Substitute(R"(<sphere radius="$0"/>)", radius));
}

inline std::string Box(const std::string& size, const std::string& xyz = "0 0 0") {
  return Collision("<box size='" + size + "'/>", "xyz='" + xyz + "'");
}

// Wheels of radius 0.1 at (±0.3, ±0.25, 0).
inline std::vector<Part> FourWheels() {
  return {WheelPart("fl", "base", "0.3 0.25 0"), WheelPart("fr", "base", "0.3 -0.25 0"),
          WheelPart("rl", "base", "-0.3 0.25 0"), WheelPart("rr", "base", "-0.3 -0.25 0")};
}

// Adds elements to the robot, such as <gazebo>.
inline std::string WithElements(std::string xml, const std::string& elements) {
  return xml.insert(xml.rfind("</robot>"), elements);
}

}  // namespace rodasolo::test
