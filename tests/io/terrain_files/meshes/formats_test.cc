// OBJ, STL, PLY and DAE files, and the warnings about any mesh.
#include <gtest/gtest.h>

#include <random>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "io/terrain_files/meshes/mesh_files.h"

namespace rodasolo::test {
namespace {

std::string TextStl(const Triangle& corners) {
  std::string text = "solid a vertex in a name\n facet normal 0 0 1\n  outer loop\n";
  for (const Vec3& corner : corners) absl::StrAppend(&text, "   vertex ", PointText(corner), "\n");
  return text + "  endloop\n endfacet\nendsolid\n";
}

std::string PlyFile(const Triangle& corners, const std::string& format) {
  std::string out = "ply\nformat " + format + R"( 1.0
comment TextureFile absent.png
element vertex 3
property double x
property uchar red
property double y
property double z
element face 1
property list uchar int vertex_indices
property list uchar float texcoord
end_header
)";
  const bool big = format == "binary_big_endian";
  for (const Vec3& at : corners) {
    out += format == "ascii" ? absl::StrFormat("%.17g 10 %.17g %.17g\n", at.x(), at.y(), at.z())
                             : BytesOf({at.x()}, big) + "\n" + BytesOf({at.y(), at.z()}, big);
  }
  if (format == "ascii") return out + "3 0 1 2 1 0.5\n";
  return out + "\3" + BytesOf({0, 1, 2}, big) + "\1" + BytesOf({0.5F}, big);
}

constexpr const char* kDaeInstance = R"(<instance_geometry url="#a"><bind_material>
  <technique_common><instance_material symbol="paint" target="#absent"/></technique_common>
  </bind_material></instance_geometry>)";

// Each corner has a normal's index and then a vertex's.
std::string DaeFile(const std::string& points, const std::string& asset = "",
                    const std::string& node = kDaeInstance, const std::string& kind = "triangles",
                    const std::string& lists = "<p>9 0 9 1 9 2</p>") {
  return absl::StrFormat(R"(<?xml version="1.0"?><COLLADA version="1.4.1"><asset>%s</asset>
    <library_geometries><geometry id="a"><mesh><source id="p"><float_array>%s</float_array>
      <technique_common><accessor stride="3"/></technique_common></source>
      <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
      <%s><input semantic="NORMAL" offset="0"/><input semantic="VERTEX" offset="1"/>%s</%s>
    </mesh></geometry></library_geometries>
    <library_nodes><node id="raised"><translate>0 0 5</translate>%s</node></library_nodes>
    <library_visual_scenes><visual_scene id="unused"/>
      <visual_scene id="s"><node id="a">%s</node></visual_scene></library_visual_scenes>
    <scene><instance_visual_scene url="#s"/></scene></COLLADA>)",
                         asset, points, kind, lists, kind, kDaeInstance, node);
}

std::vector<std::pair<std::string, std::string>> InEachFormat(const Triangle& corners) {
  const std::string points =
      absl::StrCat(PointText(corners[0]), " ", PointText(corners[1]), "\n", PointText(corners[2]));
  return {{"a.OBJ", ObjText({corners})},
          {"a.Stl", TextStl(corners)},
          {"a.DAE", DaeFile(points)},
          {"text.ply", PlyFile(corners, "ascii")},
          {"little.ply", PlyFile(corners, "binary_little_endian")},
          {"big.PLY", PlyFile(corners, "binary_big_endian")}};
}

const Triangle kInMapCoordinates = {Vec3(431000.001, 4250000.002, 1.5),
                                    Vec3(431000.103, 4250000.004, 1.6),
                                    Vec3(431000.005, 4250000.106, 1.7)};

TEST(MeshFormats, MapCoordinatesKeepEveryBit) {
  for (const auto& [name, bytes] : InEachFormat(kInMapCoordinates)) {
    EXPECT_EQ(Must(TrianglesIn(name, bytes)), Triangles{kInMapCoordinates}) << name;
  }
}

TEST(MeshFormats, TextIsReadHoweverItWasSaved) {
  const Triangle corners = {Vec3(0.5, 0, 0), Vec3(1.25, 0, 0), Vec3(0, 2.5, 1)};
  const auto files = InEachFormat(corners);
  for (const auto& [name, text] : std::span(files).first(4)) {
    for (const std::string& saved :
         {"\xEF\xBB\xBF" + text, absl::StrReplaceAll(text, {{"\n", "\r\n"}}),
          absl::StrReplaceAll(text, {{" ", " \t"}}), absl::StrReplaceAll(text, {{".5", ",5"}})}) {
      EXPECT_EQ(Must(TrianglesIn(name, saved)), Triangles{corners}) << saved;
    }
  }
  EXPECT_EQ(Must(TrianglesIn("loud.stl", absl::AsciiStrToUpper(TextStl(corners)))),
            Triangles{corners});
  EXPECT_EQ(Must(TrianglesIn("binary.stl", BinaryStl({corners}))), Triangles{corners});
  EXPECT_EQ(Must(TrianglesIn("padded.stl", BinaryStl({corners}) + "\n")), Triangles{corners});
  EXPECT_EQ(Must(TrianglesIn("full.obj",
                             "g \x81\x8D\nv .5 0 0 1 0 0\nv 1.25 0 0 # a\nv 0 25e-1 +1\n"
                             "vn 0 0 1\nf 1/1/1 2//1 \\\n3/1\n")),
            Triangles{corners});
}

TEST(MeshFormats, ADamagedFileIsRefusedByName) {
  auto files = InEachFormat(kInMapCoordinates);
  files.emplace_back("binary.stl", BinaryStl({kInMapCoordinates}));
  for (const auto& [name, bytes] : files) {
    EXPECT_THAT(TrianglesIn(name, bytes.substr(0, bytes.size() * 3 / 4)), FailsWith(name));
  }
  for (const char* text : {"v 0 0 0\nv 1 0 0\nv 0 1 x\nf 1 2 3", "v 0 0 0\nv 1 0 0\nf 1 2 3",
                           "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 0 1 2"}) {
    EXPECT_THAT(TrianglesIn("bad.obj", text), FailsWith("bad.obj"));
  }
  EXPECT_THAT(TrianglesIn("loop.dae", DaeFile("", "", R"(<instance_node url="#a"/>)")),
              FailsWith("loop.dae"));
}

TEST(MeshFormats, APointCloudIsCalledOne) {
  EXPECT_THAT(TrianglesIn("scan.ply",
                          "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\n"
                          "property float y\nproperty float z\nend_header\n0 0 0\n1 2 3\n"),
              FailsWith("point cloud"));
}

// The shoelace formula gives the area of each random star.
TEST(MeshFormats, AConcavePolygonIsCoveredOnceWithItsOwnWinding) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> radius(0.1, 1);
  std::string text;
  double area = 0;
  size_t count = 0;
  for (int sides = 4; sides < 60; ++sides) {
    std::vector<Vec3> star;
    std::string face = "f";
    for (int i = 0; i < sides; ++i) {
      const double angle = 2 * kPi * i / sides;
      star.emplace_back(radius(random) * Vec3(std::cos(angle), 0, std::sin(angle)));
      absl::StrAppend(&text, "v ", PointText(star.back()), "\n");
      absl::StrAppend(&face, " ", i - sides);
    }
    for (int i = 0; i < sides; ++i) area += star[i].cross(star[(i + 1) % sides]).norm() / 2;
    text += face + "\n";
    count += sides - 2;
  }
  const Triangles triangles = Must(TrianglesIn("stars.obj", text));
  EXPECT_EQ(triangles.size(), count);
  for (const Triangle& corners : triangles) {
    EXPECT_LT(AreaVectorOf(corners).y(), 0);
    area -= AreaVectorOf(corners).norm();
  }
  EXPECT_NEAR(area, 0, 1e-12);
}

TEST(Collada, ItsUnitAlwaysAppliesAndItsUpAxisUnlessOneIsGiven) {
  const auto first_corner = [](const std::string& up, const MeshOptions& options) {
    const std::string asset = R"(<unit meter="0.5"/><up_axis>)" + up + "</up_axis>";
    return Must(TrianglesIn("up.dae", DaeFile("2 4 6 0 0 0 1 0 0", asset), options))[0][0];
  };
  EXPECT_EQ(first_corner("Z_UP", {}), Vec3(1, 2, 3));
  EXPECT_EQ(first_corner("Y_UP", {}), Vec3(1, -3, 2));
  EXPECT_EQ(first_corner("X_UP", {}), Vec3(-2, -3, 1));
  EXPECT_EQ(first_corner("Y_UP", {.scale = 10, .y_is_up = false}), Vec3(10, 20, 30));
  EXPECT_EQ(first_corner("Z_UP", {.y_is_up = true}), Vec3(1, -3, 2));
}

TEST(Collada, NodesComposeTheirTransformsInDoublePrecision) {
  const Triangles triangles = Must(TrianglesIn("nodes.dae", DaeFile("1 0 0 0 1 0 0 0 0", "", R"(
    <matrix>1 0 0 431000.001  0 1 0 4250000.002  0 0 1 0  0 0 0 1</matrix>
    <node><rotate>0 0 1 90</rotate><scale>2 2 2</scale><instance_node url="#raised"/></node>)")));
  ASSERT_EQ(triangles.size(), 1);
  EXPECT_LT((triangles[0][0] - Vec3(431000.001, 4250002.002, 10)).norm(), 1e-8);
}

TEST(Collada, EachKindOfFaceGivesTheSameSquare) {
  for (const auto& [kind, lists] :
       {std::pair{"polylist", "<vcount>4</vcount><p>9 0 9 1 9 2 9 3</p>"},
        std::pair{"polygons", "<p>9 0 9 1 9 2</p><p>9 0 9 2 9 3</p>"},
        std::pair{"trifans", "<p>9 0 9 1 9 2 9 3</p>"},
        std::pair{"tristrips", "<p>9 0 9 1 9 3 9 2</p>"}}) {
    const Triangles square = Must(TrianglesIn(
        "faces.dae", DaeFile("0 0 0 1 0 0 1 1 0 0 1 0", "", kDaeInstance, kind, lists)));
    ASSERT_EQ(square.size(), 2) << kind;
    EXPECT_EQ(AreaVectorOf(square[0]) + AreaVectorOf(square[1]), Vec3::UnitZ()) << kind;
  }
}

std::vector<std::string> MeshWarnings(const std::string& name, const std::string& bytes,
                                      const MeshOptions& options = {}, double height = 0) {
  MeshReader reader;
  const std::string path = WriteTempFile(name, bytes);
  Must(reader.Read(path, options, kNoLimits));
  return reader.TakeWarnings(path, options, height);
}

TEST(MeshWarnings, OnlyAFileThatHasLostItsPrecisionSaysSo) {
  const Vec3 site(431000, 4250000, 0);
  const Triangles far = CuboidMesh(site, site + Vec3(9, 9, 1));
  EXPECT_THAT(MeshWarnings("far.stl", BinaryStl(far)),
              testing::ElementsAre(testing::HasSubstr("0.5 m")));
  EXPECT_THAT(MeshWarnings("far.obj", ObjText(far)), testing::IsEmpty());
  EXPECT_THAT(MeshWarnings("wide.stl", BinaryStl(CuboidMesh({0, 0, 0}, {2e4, 2e4, 9}))),
              testing::IsEmpty());
}

TEST(MeshWarnings, GroundWithYUpIsNamedButWallsRocksAndRampsAreNot) {
  const auto sheet = [](int nodes, const std::function<Vec3(int, int)>& point) {
    return ObjText(GriddedMesh(nodes, nodes, point));
  };
  const std::string plane = sheet(2, [](int i, int j) { return Vec3(10 * i - 5, 0, 10 * j - 5); });
  const std::string hills = sheet(20, [](int i, int j) { return Vec3(i, std::sin(i + j) / 3, j); });
  for (const std::string& ground : {plane, hills}) {
    EXPECT_THAT(MeshWarnings("ground.obj", ground),
                testing::ElementsAre(testing::HasSubstr("mesh_up: y")));
    EXPECT_THAT(MeshWarnings("ground.obj", ground, {.y_is_up = true}), testing::IsEmpty());
    EXPECT_THAT(MeshWarnings("ground.obj", ground, {.y_is_up = false}), testing::IsEmpty());
  }
  EXPECT_THAT(MeshWarnings("raised wall.obj", plane, {}, 5), testing::IsEmpty());
  const std::string slab = sheet(13, [](int i, int j) {
    const double ring = std::sin(kPi * j / 12);
    return Vec3(2 * ring * std::cos(kPi * i / 6), 0.4 * ring * std::sin(kPi * i / 6),
                2 * std::cos(kPi * j / 12));
  });
  for (const std::string& other :
       {slab, ObjText(CuboidMesh({-5, 0, -5}, {5, 0.2, 5})),
        sheet(2, [](int i, int j) { return Vec3(10 * i, 0, 10 * j); }),
        sheet(2, [](int i, int j) { return Vec3(20 * i, 0, 2 * j - 1); }),
        sheet(2, [](int i, int j) { return Vec3(20 * i, 20 * j, 15 * j - 7); })}) {
    EXPECT_THAT(MeshWarnings("other.obj", other), testing::IsEmpty()) << other;
  }
}

}  // namespace
}  // namespace rodasolo::test
