// COLLADA 1.4 and 1.5 (.dae).
#include <cmath>
#include <map>
#include <pugixml.hpp>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "io/terrain_files/mesh_formats/formats.h"
#include "io/terrain_files/mesh_formats/tokens.h"
#include "io/text/text.h"

namespace rodasolo {
namespace {

absl::StatusOr<std::vector<double>> ColladaNumbers(pugi::xml_node element, size_t at_least = 0) {
  std::vector<double> numbers;
  for (const pugi::xml_node piece : element.children()) {  // A comment splits the text.
    for (auto text = absl::StripAsciiWhitespace(piece.value()); !text.empty();) {
      const std::optional<double> number = TakeMeshNumber(text);
      if (!number) return DamagedMesh("a <", element.name(), "> holds more than numbers");
      numbers.push_back(*number);
    }
  }
  if (numbers.size() < at_least) return DamagedMesh("a <", element.name(), "> is cut short");
  return numbers;
}

std::string ColladaIdIn(pugi::xml_attribute url) {
  return std::string(absl::StripPrefix(url.value(), "#"));
}

// The identity for an element that is not a transform.
absl::StatusOr<Eigen::Affine3d> ColladaTransform(pugi::xml_node element) {
  const absl::string_view kind = element.name();
  Eigen::Affine3d out = Eigen::Affine3d::Identity();
  if (kind == "matrix" || kind == "bind_shape_matrix") {
    RODASOLO_ASSIGN_OR_RETURN(const auto numbers, ColladaNumbers(element, 16));
    out.affine() = Eigen::Matrix<double, 3, 4, Eigen::RowMajor>(numbers.data());
  } else if (kind == "rotate") {
    RODASOLO_ASSIGN_OR_RETURN(const auto numbers, ColladaNumbers(element, 4));
    out.rotate(Eigen::AngleAxisd(Radians(numbers[3]), Vec3(numbers.data()).normalized()));
  } else if (kind == "translate" || kind == "scale") {
    RODASOLO_ASSIGN_OR_RETURN(const auto numbers, ColladaNumbers(element, 3));
    if (kind == "translate") out.translate(Vec3(numbers.data()));
    if (kind == "scale") out.scale(Vec3(numbers.data()));
  } else if ((kind == "lookat" || kind == "skew") &&
             element.parent().select_node(".//instance_geometry | .//instance_node")) {
    return Invalid("places a mesh with <", kind, ">, which is not read; export it with matrices");
  }
  return out;
}

absl::Status ReadColladaVertices(pugi::xml_node mesh, MeshPart& part) {
  const pugi::xml_node input =
      mesh.child("vertices").find_child_by_attribute("input", "semantic", "POSITION");
  const pugi::xml_node source =
      mesh.find_child_by_attribute("source", "id", ColladaIdIn(input.attribute("source")).c_str());
  const pugi::xml_node accessor = source.child("technique_common").child("accessor");
  RODASOLO_ASSIGN_OR_RETURN(const auto numbers, ColladaNumbers(source.child("float_array")));
  const size_t stride = std::max(accessor.attribute("stride").as_uint(3), 3U);
  for (size_t i = accessor.attribute("offset").as_uint(); i + 3 <= numbers.size(); i += stride) {
    part.vertices.emplace_back(&numbers[i]);
  }
  return absl::OkStatus();
}

absl::Status ReadColladaFaces(pugi::xml_node faces, MeshPart& part) {
  const absl::string_view kind = faces.name();
  if (faces.child("ph")) return Invalid("has polygons with holes; export it as triangles");
  // Each corner has an index for each input, such as its normal.
  size_t stride = 1;
  size_t offset = 0;
  for (const pugi::xml_node input : faces.children("input")) {
    const size_t place = input.attribute("offset").as_uint();
    stride = std::max(stride, place + 1);
    if (absl::string_view(input.attribute("semantic").value()) == "VERTEX") offset = place;
  }
  RODASOLO_ASSIGN_OR_RETURN(const auto sizes, ColladaNumbers(faces.child("vcount")));
  size_t face = 0;
  for (const pugi::xml_node list : faces.children("p")) {
    RODASOLO_ASSIGN_OR_RETURN(const auto numbers, ColladaNumbers(list));
    std::vector<uint32_t> corners;
    for (size_t i = offset; i < numbers.size(); i += stride) {
      corners.push_back(VertexIndexOf(numbers[i]));
    }
    if (kind == "polygons") part.AddFace(corners);
    if (kind == "tristrips") part.AddStrip(corners);
    if (kind == "trifans") part.AddFan(corners);
    if (kind != "triangles" && kind != "polylist") continue;
    for (std::span<const uint32_t> rest = corners; !rest.empty(); ++face) {
      size_t size = 3;
      if (kind == "polylist") size = face < sizes.size() ? VertexIndexOf(sizes[face]) : SIZE_MAX;
      if (size > rest.size()) return DamagedMesh("the indices of a <", kind, "> do not add up");
      part.AddFace(rest.first(size));
      rest = rest.subspan(size);
    }
  }
  return absl::OkStatus();
}

class ColladaParser {
 public:
  explicit ColladaParser(pugi::xml_node root) : root_(root) {
    for (const pugi::xpath_node& found : root.select_nodes(".//*[@id]")) {
      const pugi::xml_node element = found.node();
      by_id_.try_emplace({element.name(), element.attribute("id").value()}, element);
    }
  }

  absl::StatusOr<MeshScene> Parse() {
    const pugi::xml_node asset = root_.child("asset");
    absl::string_view unit = asset.child("unit").attribute("meter").as_string("1");
    const double metres = TakeMeshNumber(unit).value_or(0);
    if (!(metres > 0)) return DamagedMesh("its <unit> is not a length above 0");
    const Eigen::Affine3d to_metres(Eigen::Scaling(metres));
    const std::string up = absl::AsciiStrToUpper(asset.child_value("up_axis"));
    scene_.up_axis = 1;  // The standard's default.
    if (absl::StrContains(up, "X_UP")) scene_.up_axis = 0;
    if (absl::StrContains(up, "Z_UP")) scene_.up_axis = 2;

    pugi::xml_node top =
        Find("visual_scene", root_.child("scene").child("instance_visual_scene").attribute("url"));
    if (!top) top = root_.child("library_visual_scenes").child("visual_scene");
    if (top) {
      RODASOLO_RETURN_IF_ERROR(AddNode(top, to_metres, 0));
      return std::move(scene_);
    }
    for (const pugi::xml_node geometry : root_.child("library_geometries").children("geometry")) {
      RODASOLO_RETURN_IF_ERROR(AddGeometry(geometry, to_metres));
    }
    return std::move(scene_);
  }

 private:
  // Exporters often give one id to elements of different kinds.
  pugi::xml_node Find(const std::string& kind, pugi::xml_attribute url) const {
    const auto found = by_id_.find({kind, ColladaIdIn(url)});
    return found == by_id_.end() ? pugi::xml_node() : found->second;
  }

  absl::StatusOr<pugi::xml_node> Follow(const std::string& kind, pugi::xml_attribute url) const {
    if (const pugi::xml_node element = Find(kind, url)) return element;
    return DamagedMesh("it uses the ", kind, " ", Quoted(url.value()), ", which is not in it");
  }

  absl::Status AddNode(pugi::xml_node node, Eigen::Affine3d transform, int depth) {
    constexpr int kMaxDepth = 256;
    constexpr int kMaxVisits = 1'000'000;
    if (depth > kMaxDepth || ++visits_ > kMaxVisits) {
      return DamagedMesh("its nodes form a loop, or nest more than ", kMaxDepth,
                         " deep, or number more than ", kMaxVisits);
    }
    for (const pugi::xml_node child : node.children()) {
      RODASOLO_ASSIGN_OR_RETURN(const Eigen::Affine3d step, ColladaTransform(child));
      transform = transform * step;
    }
    for (const pugi::xml_node child : node.children()) {
      const absl::string_view kind = child.name();
      const pugi::xml_attribute url = child.attribute("url");
      if (kind == "node") {
        RODASOLO_RETURN_IF_ERROR(AddNode(child, transform, depth + 1));
      } else if (kind == "instance_node") {
        RODASOLO_ASSIGN_OR_RETURN(const pugi::xml_node other, Follow("node", url));
        RODASOLO_RETURN_IF_ERROR(AddNode(other, transform, depth + 1));
      } else if (kind == "instance_geometry") {
        RODASOLO_ASSIGN_OR_RETURN(const pugi::xml_node geometry, Follow("geometry", url));
        RODASOLO_RETURN_IF_ERROR(AddGeometry(geometry, transform));
      } else if (kind == "instance_controller") {
        RODASOLO_ASSIGN_OR_RETURN(const pugi::xml_node controller, Follow("controller", url));
        RODASOLO_RETURN_IF_ERROR(AddController(controller, transform));
      }
    }
    return absl::OkStatus();
  }

  // Takes a skin in its bind pose, and a morph's base shape. A skin's source may be a morph.
  absl::Status AddController(pugi::xml_node controller, const Eigen::Affine3d& transform) {
    const pugi::xml_node skin = controller.child("skin");
    pugi::xml_attribute url = skin.attribute("source");
    const pugi::xml_node morph = (skin ? Find("controller", url) : controller).child("morph");
    if (morph) url = morph.attribute("source");
    RODASOLO_ASSIGN_OR_RETURN(const pugi::xml_node geometry, Follow("geometry", url));
    RODASOLO_ASSIGN_OR_RETURN(const auto bind, ColladaTransform(skin.child("bind_shape_matrix")));
    return AddGeometry(geometry, transform * bind);
  }

  absl::Status AddGeometry(pugi::xml_node geometry, const Eigen::Affine3d& transform) {
    const auto [entry, is_new] = parts_.try_emplace(geometry, scene_.parts.size());
    scene_.instances.push_back({entry->second, transform});
    if (!is_new) return absl::OkStatus();
    MeshPart& part = scene_.parts.emplace_back();
    const pugi::xml_node mesh = geometry.child("mesh");
    RODASOLO_RETURN_IF_ERROR(ReadColladaVertices(mesh, part));
    for (const pugi::xml_node faces : mesh.children()) {
      RODASOLO_RETURN_IF_ERROR(ReadColladaFaces(faces, part));
    }
    return absl::OkStatus();
  }

  pugi::xml_node root_;
  std::map<std::pair<std::string, std::string>, pugi::xml_node> by_id_;
  std::map<pugi::xml_node, size_t> parts_;
  int visits_ = 0;
  MeshScene scene_;
};

}  // namespace

absl::StatusOr<MeshScene> ParseCollada(const MeshSource& source) {
  pugi::xml_document document;
  const pugi::xml_parse_result result =
      document.load_buffer(source.bytes.data(), source.bytes.size());
  if (!result) return DamagedMesh(result.description(), " at byte ", result.offset);
  if (!document.child("COLLADA")) return DamagedMesh("it has no <COLLADA> element");
  return ColladaParser(document.child("COLLADA")).Parse();
}

}  // namespace rodasolo
