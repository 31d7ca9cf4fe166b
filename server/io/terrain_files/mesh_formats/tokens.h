// Takes words and numbers from the front of a mesh file's text or bytes.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/string_view.h"
#include "base/math.h"

namespace rodasolo {

// Empty at the end of the text.
inline absl::string_view TakeMeshWord(absl::string_view& text) {
  text = absl::StripLeadingAsciiWhitespace(text);
  const absl::string_view word =
      text.substr(0, std::ranges::find_if(text, absl::ascii_isspace) - text.begin());
  text.remove_prefix(word.size());
  return word;
}

// Some exporters write their locale's decimal comma.
inline std::optional<double> TakeMeshNumber(absl::string_view& text) {
  const absl::string_view word = TakeMeshWord(text);
  double number = 0;
  if (absl::SimpleAtod(word, &number)) return number;
  if (absl::SimpleAtod(absl::StrReplaceAll(word, {{",", "."}}), &number)) return number;
  return std::nullopt;
}

inline std::optional<Vec3> TakeMeshPoint(absl::string_view& text) {
  Vec3 point;
  for (double& coordinate : point) {
    const std::optional<double> number = TakeMeshNumber(text);
    if (!number) return std::nullopt;
    coordinate = *number;
  }
  return point;
}

// The caller has checked that there are enough bytes.
template <typename Stored, std::endian kOrder = std::endian::little>
double StoredNumberAt(const char* bytes) {
  std::array<char, sizeof(Stored)> copy{};
  std::copy_n(bytes, copy.size(), copy.begin());
  if (kOrder != std::endian::native) std::ranges::reverse(copy);
  return std::bit_cast<Stored>(copy);
}

}  // namespace rodasolo
