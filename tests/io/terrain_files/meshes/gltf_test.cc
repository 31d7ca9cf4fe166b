// glTF's extensions, and its ways to list triangles.
#include <gtest/gtest.h>

#include "absl/strings/escaping.h"
#include "io/terrain_files/meshes/mesh_files.h"

namespace rodasolo::test {
namespace {

// Its first accessor is the corners of the unit square, in a strip's order.
struct GltfSample {
  // Adds an accessor, with a view of its own.
  void Add(const std::string& bytes, const std::string& keys, const std::string& view_keys = "") {
    absl::StrAppend(&views, R"(, {"buffer": 0, "byteOffset": )", data.size(), R"(, "byteLength": )",
                    bytes.size(), view_keys, "}");
    absl::StrAppend(&accessors, R"(, {"bufferView": )", ++last_view, ", ", keys, "}");
    data += bytes;
  }

  absl::StatusOr<Triangles> Read() const {
    return TrianglesIn("sample.gltf", absl::StrFormat(R"({"asset": {"version": "2.0"}, %s,
      "nodes": [%s], "meshes": [{"primitives": [{%s}]}], "accessors": [%s], "bufferViews": [%s],
      "images": [{"uri": "absent.ktx2"}], "buffers": [{"uri": "data:;base64,%s"}]})",
                                                      top, nodes, primitive, accessors, views,
                                                      absl::Base64Escape(data)));
  }

  std::string top = R"("scenes": [{"nodes": [0]}])";
  std::string nodes = R"({"mesh": 0})";
  std::string primitive = R"("attributes": {"POSITION": 0}, "mode": 5)";
  std::string accessors = R"({"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"})";
  std::string views = R"({"buffer": 0, "byteLength": 48})";
  std::string data = BytesOf<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0});
  int last_view = 0;
};

const Triangles kGltfSquare = {{Vec3(0, 0, 0), Vec3(1, 0, 0), Vec3(0, 1, 0)},
                               {Vec3(1, 0, 0), Vec3(1, 1, 0), Vec3(0, 1, 0)}};

TEST(GltfFile, StripsAndFansKeepOneWindingEvenInAMirror) {
  GltfSample file;
  EXPECT_EQ(Must(file.Read()), kGltfSquare);
  file.Add(BytesOf<uint8_t>({0, 1, 3, 2}),
           R"("componentType": 5121, "count": 4, "type": "SCALAR")");
  file.primitive = R"("attributes": {"POSITION": 0}, "indices": 1, "mode": 6)";
  file.nodes = R"({"mesh": 0, "scale": [-2, 1, 1]})";
  const Triangles fan = Must(file.Read());
  ASSERT_EQ(fan.size(), 2);
  for (const Triangle& corners : fan) EXPECT_EQ(AreaVectorOf(corners), Vec3::UnitZ());
}

TEST(GltfFile, QuantizedPositionsGiveThePlainShape) {
  GltfSample file;
  file.top += R"(, "extensionsRequired": ["KHR_mesh_quantization"])";
  file.Add(BytesOf<int8_t>({0, 0, 0, 9, -128, 0, 0, 9, 0, -127, 0, 9, -127, -127, 0, 9}),
           R"("componentType": 5120, "normalized": true, "count": 4, "type": "VEC3")",
           R"(, "byteStride": 4)");
  file.primitive = R"("attributes": {"POSITION": 1}, "mode": 5)";
  file.nodes = R"({"mesh": 0, "rotation": [0, 0, 1, 0]})";
  EXPECT_EQ(Must(file.Read()), kGltfSquare);
}

TEST(GltfFile, ASparseMorphTargetMovesItsVertexByItsWeight) {
  GltfSample file;
  file.Add(BytesOf<uint32_t>({3}) + BytesOf<float>({0, 0, 4}), R"("count": 1)");
  file.accessors += R"(, {"componentType": 5126, "count": 4, "type": "VEC3", "sparse": {"count": 1,
    "indices": {"bufferView": 1, "componentType": 5125},
    "values": {"bufferView": 1, "byteOffset": 4}}})";
  file.primitive += R"(, "targets": [{"POSITION": 2}])";
  file.nodes = R"({"mesh": 0, "weights": [0.5]})";
  Triangles expected = kGltfSquare;
  expected[1][1].z() = 2;
  EXPECT_EQ(Must(file.Read()), expected);
}

TEST(GltfFile, InstancesLieInTheirNodesFrameWhetherOrNotTheyAreRequired) {
  for (const char* list : {"extensionsUsed", "extensionsRequired"}) {
    GltfSample file;
    absl::StrAppend(&file.top, ", \"", list, R"(": ["EXT_mesh_gpu_instancing"])");
    file.Add(BytesOf<float>({5, 0, 0, 10, 0, 0, 15, 0, 1}),
             R"("componentType": 5126, "count": 3, "type": "VEC3")");
    file.nodes = R"({"mesh": 0, "scale": [2, 2, 2],
      "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}})";
    const Triangles copies = Must(file.Read());
    EXPECT_EQ(copies.size(), 6);
    EXPECT_EQ(BoxAround(copies).min(), Vec3(10, 0, 0));
    EXPECT_EQ(BoxAround(copies).max(), Vec3(32, 2, 2));
  }
}

TEST(GltfFile, OnlyTheDefaultSceneIsReadAndItsNodesKeepMapCoordinates) {
  GltfSample file;
  file.top = R"("scene": 1, "scenes": [{"nodes": [0]}, {"nodes": [1]}])";
  file.nodes = R"({"mesh": 0}, {"translation": [431000.001, 0, 0], "children": [2]},
    {"mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 4250000.002, 1]})";
  const Triangles triangles = Must(file.Read());
  EXPECT_EQ(triangles.size(), 2);
  EXPECT_EQ(BoxAround(triangles).min(), Vec3(431000.001, 0, 4250000.002));
}

TEST(GltfFile, ARequiredExtensionIsRefusedByNameUnlessItOnlyAffectsAppearance) {
  GltfSample file;
  file.top += R"(, "extensionsRequired": ["KHR_texture_basisu", "KHR_lights_punctual",
    "KHR_materials_pbrSpecularGlossiness"])";
  EXPECT_EQ(Must(file.Read()), kGltfSquare);
  file.top.insert(file.top.size() - 1, R"(, "CESIUM_RTC")");
  EXPECT_THAT(file.Read(), FailsWith("CESIUM_RTC"));
}

// Each is an icosphere of radius 0.5, with 320 faces. One is from gltfpack.
TEST(GltfFile, DracoAndMeshoptGiveTheirSphere) {
  for (const std::string name : {"sphere_draco.glb", "sphere_meshopt.glb"}) {
    const Triangles sphere = Must(MeshReader().ReadTriangles(
        SourcePath("tests/io/terrain_files/meshes/" + name), {}, kNoLimits));
    ASSERT_EQ(sphere.size(), 320);
    double volume = 0;
    for (const Triangle& corners : sphere) {
      for (const Vec3& corner : corners) EXPECT_NEAR(corner.norm(), 0.5, 1e-3) << name;
      volume += AreaVectorOf(corners).dot(corners[0]) / 3;
    }
    EXPECT_NEAR(volume / (kPi / 6), 0.97, 0.01) << name;
  }
}

TEST(GltfFile, ALoopOrAFalseCountIsRefusedAndTheNextFileIsRead) {
  GltfSample loop;
  loop.nodes = R"({"mesh": 0, "children": [0]})";
  EXPECT_THAT(loop.Read(), FailsWith("sample.gltf"));
  for (const char* view : {R"("bufferView": 0,)", ""}) {
    GltfSample huge;
    huge.accessors =
        absl::StrCat("{", view, R"("componentType": 5126, "count": 100000000, "type": "VEC3"})");
    EXPECT_THAT(huge.Read(), FailsWith("sample.gltf"));
  }
  EXPECT_EQ(Must(GltfSample().Read()), kGltfSquare);
}

}  // namespace
}  // namespace rodasolo::test
