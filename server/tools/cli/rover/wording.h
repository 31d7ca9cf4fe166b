// Names and numbers as a person reads them, in the terminal and in the drawing.
#pragma once

#include <string>

#include "tools/cli/rover/description.h"

namespace rodasolo::inspection {

// Valid UTF-8, in which each character that could steer a terminal or break XML is written as an
// escape, such as \u001B.
std::string Printable(std::string text);

// The number of columns that printable text takes, roughly.
size_t ColumnsOf(const std::string& text);

// Four significant digits, with no exponent unless it is very large or very small.
std::string Rounded(double value);

// Metres, to the millimetre, or to a tenth of one for a small rover. It has no unit.
std::string Length(const RoverDescription& rover, double metres);

// Such as "scout" or "a, b, c and 7 more (identical)". It is printable.
std::string TitleOf(const RoverDescription& rover);

}  // namespace rodasolo::inspection
