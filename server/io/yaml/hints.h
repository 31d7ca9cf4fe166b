// Hints that end an error message by showing the correct syntax.
#pragma once

#include <string>

#include "io/wire/fields.h"

namespace rodasolo {

// Shows how to write `type`, where the file has the scalar `word` or another wrong kind of value.
std::string SuggestSyntax(const Descriptor& type, const std::string& word = "");

// For a key that `type` lacks. `outer` is the enclosing message, or null.
std::string SuggestKey(const std::string& key, const Descriptor& type, const Descriptor* outer);

}  // namespace rodasolo
