#include "io/urdf/file/format.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "base/error.h"
#include "io/text/text.h"
#include "io/urdf/ros/xml_text.h"

namespace rodasolo {
namespace {

// The XML parsers recurse on nesting, and a model's destructor on a chain of links.
constexpr int kMaxXmlDepth = 100;
constexpr int kMaxUrdfLinks = 2000;
constexpr int kMaxUrdfShapes = 10000;  // Each may be a mesh to look for, and a hull to copy.

// Whether the text starts with an element's opening tag.
bool IsOpeningTag(std::string_view text) {
  return text.size() > 1 &&
         (absl::ascii_isalpha(text[1]) || text[1] == '_' || !absl::ascii_isascii(text[1]));
}

// The position of the ">" that ends the tag at `start`, or npos.
size_t EndOfXmlTag(std::string_view xml, size_t start) {
  const std::string_view rest = xml.substr(start);
  if (rest.starts_with("<![CDATA[")) return xml.find('>', xml.find("]]>", start));
  if (!IsOpeningTag(rest)) return xml.find('>', start);
  size_t at = xml.find_first_of("\"'>", start);
  while (at != std::string_view::npos && xml[at] != '>') {
    at = xml.find(xml[at], at + 1);
    if (at != std::string_view::npos) at = xml.find_first_of("\"'>", at + 1);
  }
  return at;
}

struct XmlOutline {
  std::string_view root;  // The first element's name.
  bool has_robot = false;
  int depth = 0;  // Of the deepest element.
  int links = 0;
  int shapes = 0;
};

// It also blanks all markup other than elements. The parsers disagree on where that ends, so it
// could hide elements from this count.
XmlOutline OutlineOfXml(std::string& text) {
  const std::string_view xml = text;
  XmlOutline outline;
  int depth = 0;
  for (size_t at = xml.find('<'); at < xml.size(); at = xml.find('<', at)) {
    const size_t end = std::min(EndOfXmlTag(xml, at), xml.size());
    const std::string_view tag = xml.substr(at + 1, end - at - 1);
    const size_t start = std::exchange(at, end);
    if (!tag.starts_with('/') && !IsOpeningTag(xml.substr(start))) {
      std::fill(text.data() + start, text.data() + std::min(end + 1, text.size()), ' ');
      continue;
    }
    if (tag.starts_with('/')) {
      depth = std::max(depth - 1, 0);
      continue;
    }
    const std::string_view name = tag.substr(0, tag.find_first_of(" \t\n/"));
    if (outline.root.empty()) outline.root = name;
    outline.has_robot |= name == "robot";
    outline.links += name == "link" ? 1 : 0;
    outline.shapes += name == "geometry" ? 1 : 0;
    if (!tag.ends_with('/')) outline.depth = std::max(outline.depth, ++depth);
  }
  return outline;
}

// As text, as a binary crate, or as a zip archive whose first entry is one of those.
bool IsUsdFile(std::string_view bytes) {
  return bytes.starts_with("#usda") || bytes.starts_with("PXR-USDC") ||
         (bytes.starts_with("PK") && bytes.substr(0, 256).find(".usd") != std::string_view::npos);
}

}  // namespace

absl::StatusOr<std::string> UrdfTextOf(const std::string& bytes) {
  if (IsUsdFile(bytes)) {
    return Invalid("it is USD, not URDF; convert it with Isaac Sim's File > URDF Exporter");
  }
  RODASOLO_ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes));
  std::string xml = StripXmlComments(text);
  const XmlOutline outline = OutlineOfXml(xml);
  if (outline.root == "sdf" || (outline.root == "gazebo" && !outline.has_robot)) {
    return Invalid("it is Gazebo's SDF, not URDF; name the URDF or xacro file that it was made ",
                   "from, or convert it with sdf2urdf.py model.sdf model.urdf, from ",
                   "github.com/andreasBihlmaier/pysdf");
  }
  if (outline.root.starts_with("mujoco")) {
    return Invalid(
        "it is MuJoCo's MJCF, not URDF; to convert it, run pip install ",
        "mjcf-urdf-simple-converter, and then python -c \"from ",
        "mjcf_urdf_simple_converter import convert; convert('model.xml', 'model.urdf')\"");
  }
  if (!outline.has_robot) return Invalid("it has no <robot> element, so it is not URDF");
  if (outline.depth > kMaxXmlDepth) {
    return Invalid("its elements are nested over ", kMaxXmlDepth, " deep");
  }
  if (outline.links > kMaxUrdfLinks) return Invalid("it has over ", kMaxUrdfLinks, " links");
  if (outline.shapes > kMaxUrdfShapes) return Invalid("it has over ", kMaxUrdfShapes, " shapes");
  return R"(<?xml version="1.0" encoding="UTF-8"?>)" + xml;
}

}  // namespace rodasolo
