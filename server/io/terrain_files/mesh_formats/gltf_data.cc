#include "io/terrain_files/mesh_formats/gltf_data.h"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <utility>

#include "absl/strings/escaping.h"
#include "io/terrain_files/mesh_formats/tokens.h"
#include "io/text/text.h"

namespace rodasolo {
namespace {

struct GltfComponent {
  template <typename Stored>
  static constexpr GltfComponent Of(int code) {
    return {code, sizeof(Stored), std::numeric_limits<Stored>::max(), StoredNumberAt<Stored>};
  }

  int code;
  size_t size;
  double largest;  // It stands for 1 in a normalized accessor.
  double (*read)(const char*);
};

constexpr std::array kGltfComponents = {
    GltfComponent::Of<int8_t>(5120),   GltfComponent::Of<uint8_t>(5121),
    GltfComponent::Of<int16_t>(5122),  GltfComponent::Of<uint16_t>(5123),
    GltfComponent::Of<uint32_t>(5125), GltfComponent::Of<float>(5126)};

// In 32 bits, so that products of two cannot overflow.
size_t GltfSize(const nlohmann::json& owner, const char* key, uint32_t absent = 0) {
  return owner.value(key, absent);
}

std::string PercentDecoded(std::string path) {
  for (size_t at = path.find('%'); at != std::string::npos && at + 2 < path.size();
       at = path.find('%', at + 1)) {
    if (!absl::ascii_isxdigit(path[at + 1]) || !absl::ascii_isxdigit(path[at + 2])) continue;
    path.replace(at, 3, 1, static_cast<char>(std::stoi(path.substr(at + 1, 2), nullptr, 16)));
  }
  return path;
}

// The library asserts the rules for sizes that are checked here.
absl::StatusOr<std::string> DecodeMeshopt(const nlohmann::json& view, absl::string_view packed) {
  const size_t count = GltfSize(view, "count");
  const size_t stride = GltfSize(view, "byteStride");
  const std::string mode = view.at("mode");
  const std::string filter = view.value("filter", "NONE");
  const bool is_index = stride == 2 || stride == 4;
  const bool is_vertex = stride > 0 && stride <= 256 && stride % 4 == 0;
  std::string out(is_index || is_vertex ? count * stride : 0, '\0');
  const auto* in = reinterpret_cast<const unsigned char*>(packed.data());
  int error = 1;
  if (mode == "TRIANGLES" && is_index && count % 3 == 0) {
    error = meshopt_decodeIndexBuffer(out.data(), count, stride, in, packed.size());
  } else if (mode == "INDICES" && is_index) {
    error = meshopt_decodeIndexSequence(out.data(), count, stride, in, packed.size());
  } else if (mode == "ATTRIBUTES" && is_vertex) {
    error = meshopt_decodeVertexBuffer(out.data(), count, stride, in, packed.size());
  }
  if (filter == "EXPONENTIAL" && is_vertex) {
    meshopt_decodeFilterExp(out.data(), count, stride);
  } else if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(out.data(), count, stride);
  } else if (filter != "NONE") {  // The octahedral filter is only for normals.
    error = 1;
  }
  if (error != 0) return DamagedMesh("its EXT_meshopt_compression data cannot be decoded");
  return out;
}

}  // namespace

const nlohmann::json* GltfExtension(const nlohmann::json& owner, const char* name) {
  const auto all = owner.find("extensions");
  return all != owner.end() && all->contains(name) ? &all->at(name) : nullptr;
}

absl::StatusOr<absl::string_view> GltfData::Buffer(size_t index) {
  if (const auto known = buffers_.find(index); known != buffers_.end()) return known->second;
  const nlohmann::json& buffer = root_.at("buffers").at(index);
  if (!buffer.contains("uri")) return index == 0 ? chunk_ : absl::string_view();
  const auto& uri = buffer.at("uri").get_ref<const std::string&>();
  if (uri.starts_with("data:")) {
    if (absl::Base64Unescape(absl::string_view(uri).substr(uri.find(',') + 1), &buffers_[index])) {
      return buffers_[index];
    }
    return DamagedMesh("buffer ", index, " is not Base64");
  }
  std::optional<std::string> bytes = source_.read_file(uri);
  if (!bytes) bytes = source_.read_file(PercentDecoded(uri));
  if (!bytes)
    return Invalid("needs ", Quoted(uri), ", which must be a file in or under its folder");
  return buffers_[index] = *std::move(bytes);
}

absl::StatusOr<absl::string_view> GltfData::Range(const nlohmann::json& view) {
  RODASOLO_ASSIGN_OR_RETURN(const absl::string_view bytes, Buffer(view.at("buffer")));
  const size_t offset = GltfSize(view, "byteOffset");
  const size_t length = GltfSize(view, "byteLength");
  if (offset + length > bytes.size()) return DamagedMesh("a buffer is cut short");
  return bytes.substr(offset, length);
}

absl::StatusOr<absl::string_view> GltfData::View(size_t index) {
  const nlohmann::json& view = root_.at("bufferViews").at(index);
  const nlohmann::json* meshopt = GltfExtension(view, "EXT_meshopt_compression");
  if (meshopt == nullptr) return Range(view);
  if (!decoded_views_.contains(index)) {
    RODASOLO_ASSIGN_OR_RETURN(const absl::string_view packed, Range(*meshopt));
    RODASOLO_ASSIGN_OR_RETURN(decoded_views_[index], DecodeMeshopt(*meshopt, packed));
  }
  return decoded_views_[index];
}

absl::StatusOr<std::vector<double>> GltfData::Elements(const nlohmann::json& place, int type,
                                                       size_t count, size_t width,
                                                       bool is_normalized) {
  const auto component = std::ranges::find(kGltfComponents, type, &GltfComponent::code);
  if (component == kGltfComponents.end()) return DamagedMesh("it has the componentType ", type);
  const size_t view = place.at("bufferView");
  RODASOLO_ASSIGN_OR_RETURN(const absl::string_view bytes, View(view));
  const size_t size = width * component->size;
  const size_t stride = std::max(GltfSize(root_.at("bufferViews").at(view), "byteStride"), size);
  const size_t offset = GltfSize(place, "byteOffset");
  if (count > 0 && offset + (count - 1) * stride + size > bytes.size()) {
    return DamagedMesh("an accessor runs past the end of its data");
  }
  std::vector<double> numbers;
  numbers.reserve(count * width);
  for (size_t element = 0; element < count; ++element) {
    for (size_t i = 0; i < width; ++i) {
      const double number =
          component->read(&bytes[offset + element * stride + i * component->size]);
      numbers.push_back(is_normalized ? std::max(number / component->largest, -1.0) : number);
    }
  }
  return numbers;
}

absl::StatusOr<std::vector<double>> GltfData::Accessor(size_t index, size_t width) {
  const nlohmann::json& accessor = root_.at("accessors").at(index);
  const std::string shape = width == 1 ? "SCALAR" : absl::StrCat("VEC", width);
  if (accessor.at("type") != shape) return DamagedMesh("accessor ", index, " is not a ", shape);
  const int type = accessor.at("componentType");
  const size_t count = GltfSize(accessor, "count");
  const bool is_normalized = type != 5126 && accessor.value("normalized", false);
  std::vector<double> numbers;
  if (accessor.contains("bufferView")) {
    RODASOLO_ASSIGN_OR_RETURN(numbers, Elements(accessor, type, count, width, is_normalized));
  }
  numbers.resize(count * width);  // With no view, they are all 0.
  if (!accessor.contains("sparse")) return numbers;

  const nlohmann::json& sparse = accessor.at("sparse");
  const nlohmann::json& indices = sparse.at("indices");
  const size_t changes = GltfSize(sparse, "count");
  RODASOLO_ASSIGN_OR_RETURN(const auto places,
                            Elements(indices, indices.at("componentType"), changes, 1, false));
  RODASOLO_ASSIGN_OR_RETURN(const auto values,
                            Elements(sparse.at("values"), type, changes, width, is_normalized));
  for (size_t i = 0; i < changes; ++i) {
    const size_t place = VertexIndexOf(places[i]);
    if (place >= count) return DamagedMesh("accessor ", index, " has a sparse index past its end");
    std::copy_n(&values[i * width], width, &numbers[place * width]);
  }
  return numbers;
}

absl::StatusOr<MeshPart> GltfData::DracoMesh(const nlohmann::json& extension) {
  RODASOLO_ASSIGN_OR_RETURN(const absl::string_view bytes, View(extension.at("bufferView")));
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  draco::Mesh mesh;
  const draco::PointAttribute* positions = nullptr;
  if (draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh).ok()) {
    positions = mesh.GetAttributeByUniqueId(extension.at("attributes").at("POSITION"));
  }
  if (positions == nullptr) {
    return DamagedMesh("its KHR_draco_mesh_compression data cannot be decoded");
  }
  MeshPart part;
  part.vertices.resize(mesh.num_points(), Vec3::Constant(kInfinity));
  for (uint32_t point = 0; point < mesh.num_points(); ++point) {
    positions->ConvertValue<double, 3>(positions->mapped_index(draco::PointIndex(point)),
                                       part.vertices[point].data());
  }
  for (uint32_t face = 0; face < mesh.num_faces(); ++face) {
    const draco::Mesh::Face& corners = mesh.face(draco::FaceIndex(face));
    part.AddFace(std::array{corners[0].value(), corners[1].value(), corners[2].value()});
  }
  return part;
}

}  // namespace rodasolo
