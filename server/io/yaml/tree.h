// Parses YAML or JSON into a tree with line numbers, and resolves aliases and merge keys.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "io/yaml/source_map.h"

namespace rodasolo {

struct YamlNode;
using YamlNodePtr = std::shared_ptr<const YamlNode>;  // An alias shares its anchor's node.

struct YamlEntry {
  YamlNodePtr key;  // A scalar; absent in a list.
  YamlNodePtr value;
};

enum class NodeKind : uint8_t { kBlank, kNull, kScalar, kList, kMap };

struct YamlNode {
  NodeKind kind = NodeKind::kBlank;
  int line = 0;                    // From 1; 0 in one line of JSON that is in no file.
  std::string text;                // Of a scalar, or of a null as it was written.
  bool quoted = false;             // A quoted "none" is ordinary text.
  bool after_digit_comma = false;  // Like the 5 of "1,5", which YAML reads as a second item.
  bool after_space = false;        // Like the 5 of "1, 5".
  std::vector<YamlEntry> entries;  // Of a list or a map.
  size_t expanded_size = 1;        // In nodes, with aliases expanded; long text counts extra.
};

// `text` comes from DecodeText. Errors include `source`'s file and a line.
absl::StatusOr<YamlNodePtr> ParseYamlTree(std::string text, const SourceMap& source,
                                          const ResourceLimits& limits);

}  // namespace rodasolo
