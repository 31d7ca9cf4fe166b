#include "io/urdf/file/numbers.h"

#include <cmath>
#include <map>
#include <pugixml.hpp>
#include <sstream>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/error.h"
#include "io/text/text.h"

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

// Checks and tidies everything below `element`, which is in the link or joint `owner`.
absl::Status TidyElements(pugi::xml_node element, pugi::xml_node owner, bool& is_changed) {
  for (const pugi::xml_node child : element.children()) {
    const std::string tag = child.name();
    if (tag == "axis" && std::string(owner.attribute("type").value()) == "fixed") continue;
    for (pugi::xml_attribute attribute : child.attributes()) {
      const size_t count = CountOfNumbers(tag, attribute.name());
      if (count == 0) continue;
      const std::string text = attribute.value();
      const std::optional<std::string> tidy = TidyNumbers(text, count, tag == "limit");
      if (!tidy) {
        return Invalid(owner.name(), " ", Quoted(owner.attribute("name").value()), " has <", tag,
                       " ", attribute.name(), "=", Quoted(text), ">; ", FixForNumbers(text, count));
      }
      is_changed |= *tidy != text;
      attribute.set_value(tidy->c_str());
    }
    RODASOLO_RETURN_IF_ERROR(TidyElements(child, owner, is_changed));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::optional<std::string>> CheckUrdfNumbers(const std::string& xml) {
  pugi::xml_document document;
  if (!document.load_string(xml.c_str(), pugi::parse_cdata | pugi::parse_escapes)) {
    return std::nullopt;
  }
  bool is_changed = false;
  for (const char* tag : {"link", "joint"}) {
    for (const pugi::xml_node owner : document.child("robot").children(tag)) {
      RODASOLO_RETURN_IF_ERROR(TidyElements(owner, owner, is_changed));
    }
  }
  if (!is_changed) return std::nullopt;
  std::ostringstream corrected;
  document.save(corrected, "");
  return corrected.str();
}

}  // namespace rodasolo
