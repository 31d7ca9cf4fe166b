// Small pieces of a summary's text.
#pragma once

#include <cmath>
#include <string>

#include "absl/strings/str_format.h"

namespace rodasolo::cli {

// Never "-0.000".
inline std::string Fixed(double value, int digits) {
  return absl::StrFormat("%.*f", digits, std::abs(value) < 0.5 * std::pow(10, -digits) ? 0 : value);
}

}  // namespace rodasolo::cli
