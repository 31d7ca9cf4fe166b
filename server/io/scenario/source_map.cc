#include "io/scenario/source_map.h"

#include "absl/strings/str_cat.h"

namespace rodasolo {
namespace {

// The entry for the path that `text` starts with, or else for the nearest path above it.
template <typename Map>
typename Map::const_iterator FindEnclosing(const Map& map, const std::string& text) {
  std::string path = text.substr(0, text.find_first_of(" :;,"));
  while (true) {
    if (const auto entry = map.find(path); entry != map.end()) return entry;
    const size_t cut = path.find_last_of(".[");
    if (cut == std::string::npos) return map.end();
    path.resize(cut);
  }
}

}  // namespace

std::string SourceMap::Place(int line) const {
  if (line <= 0) return file.empty() ? "" : absl::StrCat(file, ": ");
  return file.empty() ? absl::StrCat("line ", line, ": ") : absl::StrCat(file, ":", line, ": ");
}

absl::Status SourceMap::Locate(const absl::Status& error) const {
  if (error.ok()) return error;
  std::string text(error.message());
  if (const auto entry = FindEnclosing(written_as, text); entry != written_as.end()) {
    text.replace(0, entry->first.size(), entry->second);
  }
  const auto entry = FindEnclosing(lines, text);
  return {error.code(), Place(entry == lines.end() ? 0 : entry->second) + text};
}

}  // namespace rodasolo
