// glTF 2.0, as .gltf or .glb.
#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "absl/strings/match.h"
#include "io/terrain_files/mesh_formats/gltf_data.h"
#include "io/terrain_files/mesh_formats/tokens.h"
#include "io/text/text.h"

namespace rodasolo {
namespace {

// An empty list if the key is absent.
const nlohmann::json::array_t& GltfList(const nlohmann::json& owner, const char* key) {
  static const nlohmann::json::array_t kNone;
  return owner.contains(key) ? owner.at(key).get_ref<const nlohmann::json::array_t&>() : kNone;
}

absl::Status CheckGltfExtension(const std::string& name) {
  constexpr std::array kRead = {"KHR_mesh_quantization", "EXT_mesh_gpu_instancing",
                                "KHR_draco_mesh_compression", "EXT_meshopt_compression"};
  // An extension's name has its topic after the vendor. These leave the shape as it is.
  constexpr std::array kIgnored = {"_material",  "_texture",   "_image", "_light",
                                   "_technique", "_animation", "_audio", "_xmp"};
  const auto is_topic = [&](const char* topic) { return absl::StrContains(name, topic); };
  if (std::ranges::count(kRead, name) > 0 || std::ranges::any_of(kIgnored, is_topic)) {
    return absl::OkStatus();
  }
  return Invalid("requires the glTF extension ", Quoted(name), ", which is not read; export it ",
                 "without that extension, or open it in Blender and export it as OBJ");
}

// A rotation is stored as x, y, z and w.
Eigen::Affine3d GltfPose(const double* translation, const double* rotation, const double* scale) {
  Eigen::Affine3d pose = Eigen::Affine3d::Identity();
  pose.translate(Vec3(translation)).rotate(Quat(rotation).normalized()).scale(Vec3(scale));
  return pose;
}

Eigen::Affine3d GltfNodeTransform(const nlohmann::json& node) {
  if (node.contains("matrix")) {
    return Eigen::Affine3d(Eigen::Matrix4d(node.at("matrix").get<std::array<double, 16>>().data()));
  }
  return GltfPose(node.value("translation", std::array{0.0, 0.0, 0.0}).data(),
                  node.value("rotation", std::array{0.0, 0.0, 0.0, 1.0}).data(),
                  node.value("scale", std::array{1.0, 1.0, 1.0}).data());
}

class GltfParser {
 public:
  GltfParser(const nlohmann::json& root, absl::string_view chunk, const MeshSource& source)
      : root_(root), data_(root, chunk, source) {}

  absl::StatusOr<MeshScene> Parse() {
    scene_.up_axis = 1;
    std::vector<std::pair<size_t, Eigen::Affine3d>> pending;  // Each with its parent's transform.
    const auto push = [&](const std::vector<size_t>& nodes, const Eigen::Affine3d& transform) {
      for (size_t i = nodes.size(); i-- > 0;) pending.emplace_back(nodes[i], transform);
    };
    push(RootNodes(), Eigen::Affine3d::Identity());
    std::set<size_t> visited;
    while (!pending.empty()) {
      const auto [index, parent] = pending.back();
      pending.pop_back();
      if (!visited.insert(index).second) return DamagedMesh("node ", index, " has two parents");
      const nlohmann::json& node = root_.at("nodes").at(index);
      const Eigen::Affine3d transform = parent * GltfNodeTransform(node);
      if (node.contains("mesh")) RODASOLO_RETURN_IF_ERROR(AddMesh(node, transform));
      push(node.value("children", std::vector<size_t>()), transform);
    }
    return std::move(scene_);
  }

 private:
  // Those of the default scene or, in a file with no scene, those with no parent.
  std::vector<size_t> RootNodes() const {
    if (!GltfList(root_, "scenes").empty()) {
      return root_.at("scenes").at(root_.value("scene", 0U)).value("nodes", std::vector<size_t>());
    }
    std::set<size_t> roots;
    for (size_t i = 0; i < GltfList(root_, "nodes").size(); ++i) roots.insert(i);
    for (const nlohmann::json& node : GltfList(root_, "nodes")) {
      for (const nlohmann::json& child : GltfList(node, "children")) {
        roots.erase(child.get<size_t>());
      }
    }
    return {roots.begin(), roots.end()};
  }

  absl::Status AddMesh(const nlohmann::json& node, const Eigen::Affine3d& transform) {
    const size_t index = node.at("mesh");
    const nlohmann::json& mesh = root_.at("meshes").at(index);
    const auto weights =
        (node.contains("weights") ? node : mesh).value("weights", std::vector<double>());
    const auto& primitives = GltfList(mesh, "primitives");
    const auto [first, is_new] = first_parts_.try_emplace({index, weights}, scene_.parts.size());
    for (size_t i = 0; is_new && i < primitives.size(); ++i) {
      RODASOLO_ASSIGN_OR_RETURN(scene_.parts.emplace_back(), ReadPrimitive(primitives[i], weights));
    }
    RODASOLO_ASSIGN_OR_RETURN(const auto copies, CopiesOf(node));
    for (const Eigen::Affine3d& copy : copies) {
      for (size_t i = 0; i < primitives.size(); ++i) {
        scene_.instances.push_back({first->second + i, transform * copy});
      }
    }
    return absl::OkStatus();
  }

  // In the node's frame.
  absl::StatusOr<std::vector<Eigen::Affine3d>> CopiesOf(const nlohmann::json& node) {
    const nlohmann::json* instancing = GltfExtension(node, "EXT_mesh_gpu_instancing");
    if (instancing == nullptr) return std::vector{Eigen::Affine3d::Identity()};
    const nlohmann::json& attributes = instancing->at("attributes");
    size_t count = 1;
    for (const nlohmann::json& accessor : attributes) {
      count = root_.at("accessors").at(accessor.get<size_t>()).at("count").get<uint32_t>();
    }
    const auto read =
        [&](const char* name,
            const std::vector<double>& absent) -> absl::StatusOr<std::vector<double>> {
      std::vector<double> all;
      if (attributes.contains(name)) {
        RODASOLO_ASSIGN_OR_RETURN(all, data_.Accessor(attributes.at(name), absent.size()));
        if (all.size() == count * absent.size()) return all;
        return DamagedMesh("the lists of its EXT_mesh_gpu_instancing differ in length");
      }
      for (size_t i = 0; i < count; ++i) all.insert(all.end(), absent.begin(), absent.end());
      return all;
    };
    RODASOLO_ASSIGN_OR_RETURN(const auto translations, read("TRANSLATION", {0, 0, 0}));
    RODASOLO_ASSIGN_OR_RETURN(const auto rotations, read("ROTATION", {0, 0, 0, 1}));
    RODASOLO_ASSIGN_OR_RETURN(const auto scales, read("SCALE", {1, 1, 1}));
    std::vector<Eigen::Affine3d> copies;
    copies.reserve(count);
    for (size_t i = 0; i < count; ++i) {
      copies.push_back(GltfPose(&translations[3 * i], &rotations[4 * i], &scales[3 * i]));
    }
    return copies;
  }

  absl::StatusOr<MeshPart> ReadPrimitive(const nlohmann::json& primitive,
                                         const std::vector<double>& weights) {
    MeshPart part;
    if (!primitive.at("attributes").contains("POSITION")) return part;
    const size_t positions = primitive.at("attributes").at("POSITION");
    if (const nlohmann::json* draco = GltfExtension(primitive, "KHR_draco_mesh_compression")) {
      RODASOLO_ASSIGN_OR_RETURN(part, data_.DracoMesh(*draco));
    } else {
      RODASOLO_ASSIGN_OR_RETURN(const auto numbers, data_.Accessor(positions, 3));
      for (size_t i = 0; i < numbers.size(); i += 3) part.vertices.emplace_back(&numbers[i]);
      RODASOLO_RETURN_IF_ERROR(ReadFaces(primitive, part));
    }
    part.is_single_precision = root_.at("accessors").at(positions).at("componentType") == 5126;

    const auto& targets = GltfList(primitive, "targets");
    for (size_t i = 0; i < std::min(targets.size(), weights.size()); ++i) {
      if (weights[i] == 0 || !targets[i].contains("POSITION")) continue;
      RODASOLO_ASSIGN_OR_RETURN(const auto moves, data_.Accessor(targets[i].at("POSITION"), 3));
      if (moves.size() != 3 * part.vertices.size()) {
        return DamagedMesh("a morph target does not fit its mesh");
      }
      for (size_t j = 0; j < part.vertices.size(); ++j) {
        part.vertices[j] += weights[i] * Vec3(&moves[3 * j]);
      }
    }
    return part;
  }

  absl::Status ReadFaces(const nlohmann::json& primitive, MeshPart& part) {
    constexpr int kTriangles = 4;
    constexpr int kStrip = 5;
    constexpr int kFan = 6;
    std::vector<uint32_t> corners(part.vertices.size());
    std::iota(corners.begin(), corners.end(), 0);
    if (primitive.contains("indices")) {
      RODASOLO_ASSIGN_OR_RETURN(const auto numbers, data_.Accessor(primitive.at("indices"), 1));
      corners.resize(numbers.size());
      std::ranges::transform(numbers, corners.begin(), VertexIndexOf);
    }
    const int mode = primitive.value("mode", kTriangles);
    if (mode == kStrip) part.AddStrip(corners);
    if (mode == kFan) part.AddFan(corners);
    for (size_t i = 0; mode == kTriangles && i + 3 <= corners.size(); i += 3) {
      part.AddFace(std::span(corners).subspan(i, 3));
    }
    return absl::OkStatus();
  }

  const nlohmann::json& root_;
  GltfData data_;
  // For each mesh and its morph weights, the part of its first primitive.
  std::map<std::pair<size_t, std::vector<double>>, size_t> first_parts_;
  MeshScene scene_;
};

// A chunk of a .glb file is its length, its type and its data.
absl::string_view TakeGlbChunk(absl::string_view& bytes) {
  if (bytes.size() < 8) return {};
  const absl::string_view chunk =
      bytes.substr(8, static_cast<size_t>(StoredNumberAt<uint32_t>(bytes.data())));
  bytes.remove_prefix(8 + chunk.size());
  return chunk;
}

}  // namespace

absl::StatusOr<MeshScene> ParseGltf(const MeshSource& source) {
  absl::string_view text = source.bytes;
  absl::string_view chunk;
  if (absl::StartsWith(text, "glTF")) {
    absl::string_view chunks = absl::ClippedSubstr(text, 12);
    text = TakeGlbChunk(chunks);
    chunk = TakeGlbChunk(chunks);
  }
  const nlohmann::json root = nlohmann::json::parse(text.begin(), text.end());
  if (!absl::StartsWith(root.at("asset").at("version").get<std::string>(), "2")) {
    return Invalid("is not glTF 2.0; convert it with gltf-pipeline, or export it again");
  }
  for (const nlohmann::json& name : GltfList(root, "extensionsRequired")) {
    RODASOLO_RETURN_IF_ERROR(CheckGltfExtension(name));
  }
  return GltfParser(root, chunk, source).Parse();
}

}  // namespace rodasolo
