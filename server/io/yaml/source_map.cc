#include "io/yaml/source_map.h"

namespace rodasolo {
namespace {

// The entry for the path, or else for its nearest ancestor.
template <typename Map>
typename Map::const_iterator FindEnclosing(const Map& map, std::string path) {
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
  auto [code, path, detail] = FieldError::From(error);
  if (const auto entry = FindEnclosing(written_as, path); entry != written_as.end()) {
    path.replace(0, entry->first.size(), entry->second);
  }
  const auto entry = FindEnclosing(lines, path);
  return {code, Place(entry == lines.end() ? 0 : entry->second) + path + detail};
}

}  // namespace rodasolo
