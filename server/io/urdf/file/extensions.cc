#include "io/urdf/file/extensions.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "io/urdf/file/xml.h"

namespace rodasolo {
namespace {

// A transmission whose only interface is JointStateInterface reads an encoder.
void ReadTransmission(const XmlElement& transmission, UrdfExtensions& out) {
  for (const auto& [tag, joint] : transmission) {
    if (tag != "joint") continue;
    const bool only_senses = joint.count("hardwareInterface") == 1 &&
                             absl::StrContains(joint.get("hardwareInterface", ""), "JointState");
    if (!only_senses) out.actuated.insert(XmlAttribute(joint, "name"));
  }
}

void ReadRos2Control(const XmlElement& control, UrdfExtensions& out) {
  for (const auto& [tag, joint] : control) {
    if (tag == "joint" && joint.count("command_interface") > 0) {
      out.actuated.insert(XmlAttribute(joint, "name"));
    }
  }
}

// Each plugin has its own tags for its joints, so every word in a drive plugin may be one.
void ReadGazeboPlugin(const XmlElement& plugin, UrdfExtensions& out) {
  const std::string kind =
      absl::AsciiStrToLower(XmlAttribute(plugin, "filename") + XmlAttribute(plugin, "name"));
  const auto mentions = [&kind](const char* word) { return absl::StrContains(kind, word); };
  if (mentions("state") ||
      std::ranges::none_of(std::array{"drive", "steer", "ackermann", "mecanum", "controller"},
                           mentions)) {
    return;
  }
  for (const auto& [tag, setting] : plugin) {
    if (absl::StrContains(absl::AsciiStrToLower(tag), "encoder")) continue;
    for (const absl::string_view word :
         absl::StrSplit(setting.data(), absl::ByAnyChar(", "), absl::SkipEmpty())) {
      out.actuated.emplace(word);
      if (mentions("mecanum")) out.mecanum.emplace(word);
    }
  }
}

// Gazebo takes these directly, or in <collision><surface><friction><ode>, and as text or as value=.
void ReadGazeboFriction(const XmlElement& gazebo, const std::string& link, UrdfExtensions& out) {
  VisitXml(gazebo, [&](const std::string& tag, const XmlElement& element) {
    if (tag != "mu" && tag != "mu1" && tag != "mu2" && tag != "fdir1") return;
    std::istringstream text(element.data() + " " + XmlAttribute(element, "value"));
    text.imbue(std::locale::classic());
    Vec3 value = Vec3::Zero();
    if (!(text >> value.x())) return;
    GazeboFriction& friction = out.friction[link];
    if (tag != "fdir1") {
      (tag == "mu2" ? friction.across : friction.along) = value.x();
    } else if (text >> value.y() >> value.z()) {
      friction.direction = value.stableNormalized();
      for (const char* name : {"gz:expressed_in", "ignition:expressed_in"}) {
        if (friction.frame.empty()) friction.frame = XmlAttribute(element, name);
      }
    }
  });
}

}  // namespace

UrdfExtensions ReadUrdfExtensions(const std::string& xml) {
  UrdfExtensions out;
  if (std::ranges::none_of(std::array{"<gazebo", "<transmission", "<ros2_control"},
                           [&xml](const char* tag) { return absl::StrContains(xml, tag); })) {
    return out;
  }
  const XmlElement document = ReadXmlTree(xml);
  const auto robot = document.get_child_optional("robot");
  if (!robot) return out;
  for (const auto& [tag, element] : *robot) {
    if (tag == "transmission") ReadTransmission(element, out);
    if (tag == "ros2_control") ReadRos2Control(element, out);
    if (tag != "gazebo") continue;
    if (const std::string link = XmlAttribute(element, "reference"); !link.empty()) {
      ReadGazeboFriction(element, link, out);
    }
    for (const auto& [inner, plugin] : element) {
      if (inner == "plugin") ReadGazeboPlugin(plugin, out);
    }
  }
  return out;
}

}  // namespace rodasolo
