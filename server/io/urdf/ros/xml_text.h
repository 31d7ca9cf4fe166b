// XML as plain text, for files that need not be well formed.
#pragma once

#include <algorithm>
#include <string>

namespace rodasolo {

inline std::string StripXmlComments(const std::string& xml) {
  std::string rest;
  for (size_t at = 0; at < xml.size();) {
    const size_t open = std::min(xml.find("<!--", at), xml.size());
    rest.append(xml, at, open - at);
    at = std::min(xml.find("-->", open), xml.size()) + 3;
  }
  return rest;
}

}  // namespace rodasolo
