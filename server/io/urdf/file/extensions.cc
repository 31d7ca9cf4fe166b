#include "io/urdf/file/extensions.h"

#include <algorithm>
#include <array>
#include <pugixml.hpp>
#include <sstream>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace rodasolo {
namespace {

// A transmission whose only interface is JointStateInterface reads an encoder.
void ReadTransmission(pugi::xml_node transmission, UrdfExtensions& out) {
  for (const pugi::xml_node joint : transmission.children("joint")) {
    const pugi::xml_node first = joint.child("hardwareInterface");
    const bool only_senses = absl::StrContains(first.child_value(), "JointState") &&
                             first.next_sibling("hardwareInterface").empty();
    if (!only_senses) out.actuated.insert(joint.attribute("name").value());
  }
}

void ReadRos2Control(pugi::xml_node control, UrdfExtensions& out) {
  for (const pugi::xml_node joint : control.children("joint")) {
    if (joint.child("command_interface").empty()) continue;
    out.actuated.insert(joint.attribute("name").value());
  }
}

// Each plugin has its own tags for its joints, so every word in a drive plugin may be one.
void ReadGazeboPlugin(pugi::xml_node plugin, UrdfExtensions& out) {
  const std::string kind = absl::AsciiStrToLower(
      absl::StrCat(plugin.attribute("filename").value(), plugin.attribute("name").value()));
  const auto mentions = [&kind](const char* word) { return absl::StrContains(kind, word); };
  if (mentions("state") ||
      std::ranges::none_of(std::array{"drive", "steer", "ackermann", "mecanum", "controller"},
                           mentions)) {
    return;
  }
  for (const pugi::xml_node setting : plugin.children()) {
    if (absl::StrContains(absl::AsciiStrToLower(setting.name()), "encoder")) continue;
    for (const absl::string_view word :
         absl::StrSplit(setting.child_value(), absl::ByAnyChar(", \t\n"), absl::SkipEmpty())) {
      out.actuated.emplace(word);
      if (mentions("mecanum")) out.mecanum.emplace(word);
    }
  }
}

// Gazebo takes these directly, or in <collision><surface><friction><ode>, and as text or as value=.
void ReadGazeboFriction(pugi::xml_node parent, const std::string& link, UrdfExtensions& out) {
  for (const pugi::xml_node element : parent.children()) {
    ReadGazeboFriction(element, link, out);
    const std::string tag = element.name();
    if (tag != "mu" && tag != "mu1" && tag != "mu2" && tag != "fdir1") continue;
    std::istringstream text(
        absl::StrCat(element.child_value(), " ", element.attribute("value").value()));
    text.imbue(std::locale::classic());
    Vec3 value = Vec3::Zero();
    if (!(text >> value.x())) continue;
    GazeboFriction& friction = out.friction[link];
    if (tag != "fdir1") {
      (tag == "mu2" ? friction.across : friction.along) = value.x();
    } else if (text >> value.y() >> value.z()) {
      friction.direction = value.normalized();
      for (const pugi::xml_attribute attribute : element.attributes()) {
        if (absl::EndsWith(attribute.name(), ":expressed_in")) friction.frame = attribute.value();
      }
    }
  }
}

}  // namespace

UrdfExtensions ReadUrdfExtensions(const std::string& xml) {
  UrdfExtensions out;
  pugi::xml_document document;
  if (!document.load_string(xml.c_str())) return out;
  const pugi::xml_node robot = document.child("robot");
  for (const pugi::xml_node each : robot.children("transmission")) ReadTransmission(each, out);
  for (const pugi::xml_node each : robot.children("ros2_control")) ReadRos2Control(each, out);
  for (const pugi::xml_node gazebo : robot.children("gazebo")) {
    if (const pugi::xml_attribute link = gazebo.attribute("reference")) {
      ReadGazeboFriction(gazebo, link.value(), out);
    }
    for (const pugi::xml_node plugin : gazebo.children("plugin")) ReadGazeboPlugin(plugin, out);
  }
  return out;
}

}  // namespace rodasolo
