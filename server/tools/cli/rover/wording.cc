#include "tools/cli/rover/wording.h"

#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "io/text/text.h"

namespace rodasolo::inspection {
namespace {

// Calls `take` with each code point of valid UTF-8, and its bytes.
template <typename Take>
void ForEachCharacter(const std::string& text, const Take& take) {
  for (size_t i = 0; i < text.size();) {
    const uint32_t first = static_cast<unsigned char>(text[i]);
    const size_t size = first < 0x80 ? 1 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
    uint32_t code = size == 1 ? first : first & (0x7FU >> size);
    for (size_t k = 1; k < size; ++k) code = (code << 6) | (text[i + k] & 0x3F);
    take(code, text.substr(i, size));
    i += size;
  }
}

// Control characters, line separators, overrides of the writing direction, and non-characters.
bool IsUnprintable(uint32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069) || code == 0xFFFE || code == 0xFFFF;
}

}  // namespace

std::string Printable(std::string text) {
  EscapeNonUtf8(text);
  std::string out;
  ForEachCharacter(text, [&](uint32_t code, const std::string& bytes) {
    out += IsUnprintable(code) ? absl::StrFormat("\\u%04X", code) : bytes;
  });
  return out;
}

size_t ColumnsOf(const std::string& text) {
  constexpr uint32_t kFirstWide = 0x2E80;  // The East Asian scripts start here.
  size_t columns = 0;
  ForEachCharacter(text, [&](uint32_t code, const std::string& /*bytes*/) {
    columns += code < kFirstWide ? 1 : 2;
  });
  return columns;
}

std::string Rounded(double value) {
  const double size = std::abs(value);
  if (size >= 1000 && size < 1e9) return absl::StrFormat("%.0f", value);
  return absl::StrFormat("%.4g", size < 1e-12 ? 0 : value);
}

std::string Length(const RoverDescription& rover, double metres) {
  const int digits = rover.bounds.sizes().maxCoeff() < 0.5 ? 4 : 3;
  const bool is_zero = std::abs(metres) < 0.5 * std::pow(10, -digits);
  return absl::StrFormat("%.*f", digits, is_zero ? 0 : metres);
}

std::string TitleOf(const RoverDescription& rover) {
  const std::vector<std::string>& names = rover.names;
  const size_t shown = names.size() > 4 ? 3 : names.size();
  std::string title = absl::StrJoin(names.begin(), names.begin() + shown, ", ");
  if (shown < names.size()) absl::StrAppend(&title, " and ", names.size() - shown, " more");
  return Printable(names.size() > 1 ? title + " (identical)" : title);
}

}  // namespace rodasolo::inspection
