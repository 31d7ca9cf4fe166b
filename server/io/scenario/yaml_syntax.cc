#include "io/scenario/yaml_syntax.h"

#include <yaml-cpp/exceptions.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "base/error.h"
#include "io/scenario/text.h"

namespace rodasolo {
namespace {

// The parser reads some tab-indented files wrongly, and gives the rest an obscure error.
absl::Status CheckLineStarts(const std::string& text, const SourceMap& source) {
  const bool is_json = absl::StartsWith(absl::StripLeadingAsciiWhitespace(text), "{");
  int number = 0;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    const size_t start = line.find_first_not_of(" \t");
    if (start == std::string::npos || line[start] == '#') continue;
    if (!is_json && line.find('\t') < start) {
      return Invalid(source.Place(number), "this line is indented with a tab; use spaces");
    }
    if (line.substr(start, 2) == "//" || line.substr(start, 2) == "/*") {
      return Invalid(source.Place(number), "a comment starts with #, not with a slash");
    }
    if (line.substr(start, 3) == "```") {
      return Invalid(source.Place(number), "this line is a Markdown fence; remove it");
    }
    if (absl::StartsWith(line, "<<<<<<<")) {
      return Invalid(source.Place(number), "a merge conflict is still marked here; resolve it");
    }
  }
  return absl::OkStatus();
}

// JSON escapes a character past U+FFFF in two halves, which the parser refuses.
std::string JoinSurrogateEscapes(const std::string& text) {
  const auto half_at = [&](size_t at, uint32_t first) -> std::optional<uint32_t> {
    uint32_t code = 0;
    if (at + 6 > text.size() || text[at] != '\\' || text[at + 1] != 'u') return std::nullopt;
    std::from_chars(&text[at + 2], &text[at + 6], code, 16);
    return code - first < 0x400 ? std::optional(code - first) : std::nullopt;
  };
  std::string out;
  for (size_t i = 0; i < text.size(); ++i) {
    if (const auto high = half_at(i, 0xD800), low = half_at(i + 6, 0xDC00); high && low) {
      absl::StrAppend(&out, "\\U", absl::Hex(0x10000 + (*high << 10 | *low), absl::kZeroPad8));
      i += 11;
    } else {
      out += text[i];
    }
  }
  return out;
}

}  // namespace

absl::Status PrepareYamlText(std::string& text, const SourceMap& source) {
  const absl::string_view content = absl::StripLeadingAsciiWhitespace(text);
  if (absl::StartsWith(content, "<?xml") || absl::StartsWith(content, "<robot")) {
    return Invalid(source.Place(0),
                   "it is XML, not YAML or JSON; a scenario names a URDF file "
                   "as in rovers: [{urdf: FILE}]");
  }
  RODASOLO_RETURN_IF_ERROR(CheckLineStarts(text, source));
  text = JoinSurrogateEscapes(text);
  std::replace(text.begin(), text.end(), '\t', ' ');
  // With a final line end, the parser would close an open quote in silence.
  absl::StripTrailingAsciiWhitespace(&text);
  return absl::OkStatus();
}

std::string ExplainSyntax(const std::string& fault) {
  if (fault == YAML::ErrorMsg::MAP_VALUE) {
    return "a key cannot stand here; check the indentation, and that each key on this line and the "
           "one above has a colon and a space after it";
  }
  if (fault == YAML::ErrorMsg::END_OF_MAP || fault == YAML::ErrorMsg::END_OF_SEQ ||
      fault == YAML::ErrorMsg::BLOCK_ENTRY) {
    return "this line does not fit those above it; check its indentation, dashes and quotes";
  }
  if (fault == YAML::ErrorMsg::FLOW_END) return "this bracket matches none that is open";
  if (fault == YAML::ErrorMsg::EOF_IN_SCALAR) return "a quote is never closed";
  if (absl::StartsWith(fault, YAML::ErrorMsg::INVALID_ESCAPE) ||
      fault == YAML::ErrorMsg::INVALID_HEX) {
    return "a backslash in double quotes starts an escape; use / in a path, or single quotes";
  }
  return absl::StrCat("it is not valid YAML or JSON: ", Quoted(fault));
}

}  // namespace rodasolo
