// Where yaml-cpp would misread a text, or refuse it without saying why.
#pragma once

#include <string>

#include "absl/status/status.h"
#include "io/scenario/source_map.h"

namespace rodasolo {

// Mends what has one meaning, and refuses the rest with its line. Lines keep their numbers.
absl::Status PrepareYamlText(std::string& text, const SourceMap& source);

// One of the parser's messages, in a user's terms.
std::string ExplainSyntax(const std::string& fault);

}  // namespace rodasolo
