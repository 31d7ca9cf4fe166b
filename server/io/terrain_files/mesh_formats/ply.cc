// Stanford PLY, as text or as binary in either byte order.
#include <string_view>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "io/terrain_files/mesh_formats/formats.h"
#include "io/terrain_files/mesh_formats/tokens.h"
#include "io/text/text.h"

namespace rodasolo {
namespace {

struct PlyType {
  template <typename Stored>
  static constexpr PlyType Of(const char* name, const char* alias) {
    return {name, alias, sizeof(Stored), StoredNumberAt<Stored>,
            StoredNumberAt<Stored, std::endian::big>};
  }

  const char* name;
  const char* alias;
  size_t size;
  double (*little_endian)(const char*);
  double (*big_endian)(const char*);
};

// Null for an unknown name.
const PlyType* PlyTypeNamed(absl::string_view name) {
  static constexpr std::array kTypes = {
      PlyType::Of<int8_t>("char", "int8"),    PlyType::Of<uint8_t>("uchar", "uint8"),
      PlyType::Of<int16_t>("short", "int16"), PlyType::Of<uint16_t>("ushort", "uint16"),
      PlyType::Of<int32_t>("int", "int32"),   PlyType::Of<uint32_t>("uint", "uint32"),
      PlyType::Of<float>("float", "float32"), PlyType::Of<double>("double", "float64")};
  for (const PlyType& type : kTypes) {
    if (name == type.name || name == type.alias) return &type;
  }
  return nullptr;
}

struct PlyProperty {
  const PlyType* length = nullptr;  // Only a list has one.
  const PlyType* type = nullptr;
  int axis = -1;  // Of a coordinate.
  bool is_corners = false;
};

struct PlyElement {
  absl::string_view name;
  uint64_t count = 0;
  std::vector<PlyProperty> properties;
};

class PlyParser {
 public:
  explicit PlyParser(absl::string_view bytes) : rest_(absl::StripPrefix(bytes, "\xEF\xBB\xBF")) {}

  absl::StatusOr<MeshScene> Parse() {
    RODASOLO_RETURN_IF_ERROR(ParseHeader());
    for (const PlyElement& element : elements_) {
      for (uint64_t i = 0; i < element.count && !element.properties.empty(); ++i) {
        if (ParseRecord(element)) continue;
        return DamagedMesh(Quoted(std::string(element.name)), " ", i + 1, " of ", element.count,
                           " is cut short, or is not numbers");
      }
    }
    return MeshScene::Of(std::move(part_));
  }

 private:
  absl::Status ParseHeader() {
    if (!absl::EqualsIgnoreCase(TakeMeshWord(rest_), "ply")) {
      return DamagedMesh("it does not start with \"ply\"");
    }
    for (size_t end = rest_.find('\n'); end != std::string_view::npos; end = rest_.find('\n')) {
      const std::string line(rest_.substr(0, end));
      absl::string_view words = rest_.substr(0, end);
      rest_.remove_prefix(end + 1);
      const absl::string_view keyword = TakeMeshWord(words);
      bool is_valid = true;
      if (keyword == "format") {
        const absl::string_view format = TakeMeshWord(words);
        is_text_ = format == "ascii";
        is_big_endian_ = format == "binary_big_endian";
        is_valid = is_text_ || is_big_endian_ || format == "binary_little_endian";
      } else if (keyword == "element") {
        elements_.push_back({.name = TakeMeshWord(words)});
        is_valid = absl::SimpleAtoi(TakeMeshWord(words), &elements_.back().count);
      } else if (keyword == "property") {
        is_valid = !elements_.empty() && ParseProperty(words, elements_.back());
      } else if (keyword == "end_header") {
        return axes_ == 0b111 ? absl::OkStatus() : DamagedMesh("its vertices lack x, y or z");
      }
      if (!is_valid) return DamagedMesh("its header has the line ", Quoted(line));
    }
    return DamagedMesh("its header has no end");
  }

  bool ParseProperty(absl::string_view words, PlyElement& element) {
    PlyProperty& property = element.properties.emplace_back();
    absl::string_view type = TakeMeshWord(words);
    if (type == "list") {
      property.length = PlyTypeNamed(TakeMeshWord(words));
      if (property.length == nullptr) return false;
      type = TakeMeshWord(words);
    }
    property.type = PlyTypeNamed(type);
    const std::string name = absl::AsciiStrToLower(TakeMeshWord(words));
    property.is_corners = name == "vertex_indices" || name == "vertex_index";
    if (element.name == "vertex" && (name == "x" || name == "y" || name == "z")) {
      property.axis = name[0] - 'x';
      axes_ |= 1 << property.axis;
      if (!is_text_ && absl::StartsWith(type, "float") && type != "float64") {
        part_.is_single_precision = true;
      }
    }
    return property.type != nullptr;
  }

  bool ParseRecord(const PlyElement& element) {
    Vec3 point = Vec3::Zero();
    corners_.clear();
    for (const PlyProperty& property : element.properties) {
      const std::optional<double> length = property.length ? Take(*property.length) : 1.0;
      if (!length) return false;
      for (uint32_t left = VertexIndexOf(*length); left > 0; --left) {
        const std::optional<double> number = Take(*property.type);
        if (!number) return false;
        if (property.axis >= 0) point[property.axis] = *number;
        if (!property.is_corners) continue;
        if (element.name == "tristrips" && *number == -1) {  // It starts the next strip.
          part_.AddStrip(std::exchange(corners_, {}));
        } else {
          corners_.push_back(VertexIndexOf(*number));
        }
      }
    }
    if (element.name == "vertex") part_.vertices.push_back(point);
    if (element.name == "face") part_.AddFace(corners_);
    if (element.name == "tristrips") part_.AddStrip(corners_);
    return true;
  }

  std::optional<double> Take(const PlyType& type) {
    if (is_text_) return TakeMeshNumber(rest_);
    if (rest_.size() < type.size) return std::nullopt;
    const double number = (is_big_endian_ ? type.big_endian : type.little_endian)(rest_.data());
    rest_.remove_prefix(type.size);
    return number;
  }

  absl::string_view rest_;
  bool is_text_ = true;
  bool is_big_endian_ = false;
  int axes_ = 0;  // A bit for each coordinate that the header lists.
  std::vector<PlyElement> elements_;
  std::vector<uint32_t> corners_;
  MeshPart part_;
};

}  // namespace

absl::StatusOr<MeshScene> ParsePly(const MeshSource& source) {
  return PlyParser(source.bytes).Parse();
}

}  // namespace rodasolo
