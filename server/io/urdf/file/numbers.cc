#include "io/urdf/file/numbers.h"

#include <cmath>
#include <map>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/error.h"
#include "io/text/text.h"
#include "io/urdf/file/xml.h"

namespace rodasolo {
namespace {

// How many numbers the attribute holds; 0 if it is text, or is not used.
size_t CountOfNumbers(const std::string& tag, const std::string& attribute) {
  static const std::map<std::string, size_t> kCounts = {
      {"origin xyz", 3},       {"origin rpy", 3},       {"axis xyz", 3},
      {"box size", 3},         {"mesh scale", 3},       {"mass value", 1},
      {"inertia ixx", 1},      {"inertia iyy", 1},      {"inertia izz", 1},
      {"inertia ixy", 1},      {"inertia ixz", 1},      {"inertia iyz", 1},
      {"cylinder radius", 1},  {"cylinder length", 1},  {"sphere radius", 1},
      {"limit lower", 1},      {"limit upper", 1},      {"limit effort", 1},
      {"limit velocity", 1},   {"dynamics damping", 1}, {"dynamics friction", 1},
      {"mimic multiplier", 1}, {"mimic offset", 1}};
  const auto found = kCounts.find(tag + " " + attribute);
  return found == kCounts.end() ? 0 : found->second;
}

// The numbers with one space between them, or nothing if the text is not `count` numbers.
std::optional<std::string> TidyNumbers(const std::string& text, size_t count, bool is_limit) {
  std::vector<std::string> words =
      absl::StrSplit(text, absl::ByAnyChar(" \t\n"), absl::SkipEmpty());
  if (words.size() != count) return std::nullopt;
  for (std::string& word : words) {
    double value = 0;
    if (!absl::SimpleAtod(word, &value) || std::isnan(value)) return std::nullopt;
    if (!std::isinf(value)) continue;
    if (!is_limit) return std::nullopt;
    word = value > 0 ? "1e300" : "-1e300";
  }
  return absl::StrJoin(words, " ");
}

std::string FixForNumbers(const std::string& text, size_t count) {
  if (const auto spaced = TidyNumbers(absl::StrReplaceAll(text, {{",", " "}}), count, false)) {
    return absl::StrCat("write it without commas, as ", Quoted(*spaced));
  }
  if (const auto pointed = TidyNumbers(absl::StrReplaceAll(text, {{",", "."}}), count, false)) {
    return absl::StrCat("write it with a decimal point, as ", Quoted(*pointed));
  }
  return count == 1 ? "it must be one number with no unit, such as \"0.25\""
                    : "it must be three numbers with no unit, such as \"0.25 0 -1\"";
}

}  // namespace

absl::StatusOr<std::optional<std::string>> CheckUrdfNumbers(const std::string& xml) {
  XmlElement document = ReadXmlTree(xml);
  const auto robot = document.get_child_optional("robot");
  if (!robot) return std::nullopt;
  absl::Status status;
  bool is_changed = false;
  for (auto& entry : *robot) {
    if (entry.first != "link" && entry.first != "joint") continue;
    const bool is_fixed = XmlAttribute(entry.second, "type") == "fixed";
    VisitXml(entry.second, [&](const std::string& tag, XmlElement& element) {
      const auto attributes = element.get_child_optional("<xmlattr>");
      if (!attributes || !status.ok() || (is_fixed && tag == "axis")) return;
      for (auto& [name, value] : *attributes) {
        const size_t count = CountOfNumbers(tag, name);
        if (count == 0) continue;
        const std::optional<std::string> tidy = TidyNumbers(value.data(), count, tag == "limit");
        if (!tidy) {
          status = Invalid(entry.first, " ", Quoted(XmlAttribute(entry.second, "name")), " has <",
                           tag, " ", name, "=", Quoted(value.data()), ">; ",
                           FixForNumbers(value.data(), count));
          return;
        }
        is_changed |= *tidy != value.data();
        value.data() = *tidy;
      }
    });
  }
  RODASOLO_RETURN_IF_ERROR(status);
  if (!is_changed) return std::nullopt;
  std::ostringstream corrected;
  boost::property_tree::write_xml(corrected, document);
  return corrected.str();
}

}  // namespace rodasolo
