#include <google/protobuf/util/json_util.h>

#include <bit>
#include <random>

#include "absl/strings/str_cat.h"
#include "io/scenario/load.h"
#include "io/scenario/presets.h"
#include "io/text/text.h"
#include "support/status.h"

namespace rodasolo::test {
namespace {

v1::Scenario Read(const std::string& text) {
  v1::Scenario scenario;
  Must(ReadYaml(text, "", scenario, kNoLimits));
  return scenario;
}

TEST(Yaml, EveryWayOfSavingAFileGivesTheSameMessage) {
  v1::Scenario expected;
  expected.set_rate(30);
  expected.add_rovers()->set_name("Zoé");
  for (const std::string& text : std::vector<std::string>{
           "rate: 30\nrovers:\n  - name: Zoé",
           "\xEF\xBB\xBFrate: 30\r\nrovers:\r\n  - name: Zoé\r\n",
           "rate: 30\rrovers:\r  - name: Zoé\r",
           "rate: 30 # m/s\xB2\nrovers:\n  - name: Zo\xE9\n",
           "rate: 30\nrovers:\n  - name: \x93Zo\xE9\x94\n",
           "rate:\u00A030\nrovers:\n\u00A0\u00A0- name: “Zoé”\n",
           "rate:\t30\t# A tab.\n\t\nrovers:\n  - name: ‘Zoé’  \n\n",
           "rate: 30\t\nrovers:\t\n  - name:\tZoé\t\n",
           "rate: 30\nrovers: [\t{name:\t'Zoé'\t},\t]",
           "%YAML 1.2\n---\nrate: 30\nrovers:\n- name: 'Zoé'\n...\n",
           "---\nrate: 30\nrovers: [{name: Zoé},]\n---\n",
           "{\n\t\"rate\":30,\n\t\"rovers\":[{\"name\":\"Zo\\u00e9\"}]\n}\n",
           "{“rate”: 30, “rovers”: [{“name”: “Zoé”}]}",
       }) {
    EXPECT_EQ(Read(text).DebugString(), expected.DebugString()) << text;
  }
}

TEST(Yaml, AMapsValuesAreTakenAsTypedAndSurviveWriting) {
  const v1::Scenario scenario = Read(
      "rovers:\n  - xacro_args:\n      a: True\n      b: 0.10\n      c: None\n      d: null\n"
      "      e:\n      f g: 'x, y'");
  const auto is_right = testing::UnorderedElementsAre(
      testing::Pair("a", "True"), testing::Pair("b", "0.10"), testing::Pair("c", "None"),
      testing::Pair("d", "null"), testing::Pair("e", ""), testing::Pair("f g", "x, y"));
  EXPECT_THAT(scenario.rovers(0).xacro_args(), is_right);
  EXPECT_THAT(Read(ToYaml(scenario)).rovers(0).xacro_args(), is_right);
  for (const std::string bad : {"[a]", "a=1", "{a:=1}", "{a: [1]}", "{a: 1, a: 2}", "{a: 0,5}"}) {
    EXPECT_THAT(
        std::string(LoadText("rovers: [{urdf: a, xacro_args: " + bad + "}]").status().message()),
        testing::StartsWith("a.yaml:1: rovers[0].xacro_args"));
  }
}

TEST(Yaml, NumbersReadAsPeopleTypeThem) {
  for (const auto& [text, value] :
       std::vector<std::pair<std::string, double>>{{"1e5", 1e5},
                                                   {"1.5E+3", 1500},
                                                   {"+1", 1},
                                                   {".5", 0.5},
                                                   {"-.5", -0.5},
                                                   {"5.", 5},
                                                   {"010", 10},
                                                   {"1_000", 1000},
                                                   {"−2.5", -2.5},
                                                   {"\"0.25\"", 0.25}}) {
    EXPECT_EQ(Read("rovers: [{start: {x: " + text + "}}]").rovers(0).start().x(), value) << text;
  }
  EXPECT_EQ(Read("solver: {max_iterations: 1e3}").solver().max_iterations(), 1000);
  EXPECT_EQ(Read("terrain: {generated: {seed: 18446744073709551615}}").terrain().generated().seed(),
            UINT64_MAX);
}

TEST(Yaml, CommasWithNoSpaceStillSeparateAListsNumbers) {
  for (const std::string heights :
       {"0,1,-2,3,-4,5", "0,1,2, 3,4,5", "0,1,\n 2,3,\n 4,5", "0,0.5, 1,2, 3,4"}) {
    const std::string text = "terrain: {heightfield: {heights: [" + heights + "]}}";
    EXPECT_EQ(Read(text).terrain().heightfield().heights_size(), 6) << heights;
  }
  EXPECT_THAT(LoadText("terrain: {heightfield: {heights: [0,5, -1,5]}}"),
              FailsWith("terrain.heightfield.heights"));
}

TEST(Yaml, WordsStandForNumbersEnumsAndChoices) {
  EXPECT_EQ(Read("gravity: Moon").gravity(), 1.62);
  EXPECT_EQ(Read("coupling: explicit").coupling(), v1::COUPLING_EXPLICIT);
  EXPECT_EQ(Read("coupling: COUPLING_EXPLICIT").coupling(), v1::COUPLING_EXPLICIT);
  EXPECT_EQ(Read("rovers: [{links: [{joint: prismatic}]}]").rovers(0).links(0).joint(),
            v1::JOINT_KIND_PRISMATIC);
  EXPECT_TRUE(Read("soil:\n  bekker:\nrate: 5").soil().has_bekker());
  EXPECT_TRUE(Read("solver: {rovers_collide: on}").solver().rovers_collide());
  EXPECT_FALSE(Read("solver: {rovers_collide: No}").solver().rovers_collide());
  EXPECT_FALSE(Read("rate: null").has_rate());
  EXPECT_EQ(Read("rovers: [{name: none}]").rovers(0).name(), "none");
  EXPECT_EQ(Read("# Only a comment.\n").ByteSizeLong(), 0);
}

TEST(Yaml, OwnKeysWinOverMergedOnesAndEarlierMergesOverLater) {
  const v1::Rover rover = Read(R"(
rovers:
  - wheels:
      - &a {name: a, radius: 1, width: 2}
      - &b {name: b, width: 3, mass: 4}
      - {radius: 5, <<: [*a, *b], name: c}
      - *b
)")
                              .rovers(0);
  EXPECT_EQ(ToYaml(rover.wheels(2)), "name: c\nradius: 5\nwidth: 2\nmass: 4\n");
  EXPECT_EQ(rover.wheels(3).mass(), 4);
}

TEST(Yaml, ProtobufsOwnJsonReadsBackTheSame) {
  v1::Scenario scenario = Must(LoadText("rovers: [{preset: buggy}, {preset: curiosity}]")).scenario;
  scenario.mutable_terrain()->mutable_generated()->set_seed(1ULL << 60);
  std::string json;
  ASSERT_TRUE(google::protobuf::util::MessageToJsonString(scenario, &json).ok());
  EXPECT_EQ(Read(json).DebugString(), scenario.DebugString());
}

TEST(Yaml, EachFaultNamesItsLineAndItsCause) {
  struct Case {
    std::string text;
    int line;           // 0 if the error is about the whole file.
    std::string named;  // The field, the fix, or a word for the cause.
  };
  for (const auto& [text, line, named] : std::vector<Case>{
           {"rovers:\n  - wheels:\n      - {}\n      - radius: -0.1", 4,
            "rovers[0].wheels[1].radius"},
           {"rate: 1\ngravty: 2", 2, "gravity"},
           {"terrain:\n  plane: {slope: 2}", 2, "slope_deg"},
           {"zzz: 1", 1, "rate, duration"},
           {"soil:\nrigid: {}", 2, "under soil"},
           {"terrain:\n  soil: {}", 2, "level"},
           {"rate: 1\nduration: 2\nrate: 3", 3, "line 1"},
           {"solver: {floor_depth: 1, floorDepth: 2}", 1, "solver.floor_depth"},
           {"soil:\n  rigid:\n  bekker:", 3, "rigid and bekker"},
           {"rate: 1\n---\nrate: 2", 2, "document"},
           {"rate: .nan", 1, "finite"},
           {"rate: -inf", 1, "finite"},
           {"rate: 1e999", 1, "finite"},
           {"gravity: 9,81", 1, "decimal point"},
           {"soil: {rigid: {friction: 0,6}}", 1, "soil.rigid.friction"},
           {"terrain: {bodies: [{box: [1, 4, 0,1]}]}", 1, "decimal point"},
           {"rovers: [{chassis: {inertia: [1,5, 2,5, 3,5]}}]", 1, "decimal point"},
           {"duration: 10 s", 1, "seconds"},
           {"terrain: {plane: {slope_deg: 15°}}", 1, "degrees"},
           {"rate: 1/60", 1, "arithmetic"},
           {"rate: 60#fast", 1, "comment"},
           {"gravity: venus", 1, "earth, moon, mars"},
           {"coupling: fast", 1, "implicit, explicit"},
           {"solver: {max_iterations: 2.5}", 1, "solver.max_iterations"},
           {"solver: {max_iterations: -1}", 1, "solver.max_iterations"},
           {"solver: {rovers_collide: maybe}", 1, "solver.rovers_collide"},
           {"rate:\nduration: 1", 1, "rate"},
           {"rate: [1]", 1, "rate"},
           {"soil: rigid", 1, "{rigid: {}}"},
           {"soil: dry_sand", 1, "{bekker: {preset: dry_sand}}"},
           {"terrain: yard.tif", 1, "{heightfield: {file: yard.tif}}"},
           {"rovers: [viper]", 1, "{preset: viper}"},
           {"rovers: {preset: viper}", 1, "list"},
           {"terrain: {bodies: [{box: 1}]}", 1, "[x, y, z]"},
           {"terrain: {bodies: [{box: [1 2 3]}]}", 1, "commas"},
           {"terrain:\n  bodies:\n    - box:\n      - 1\n      - 0\n      - 1", 5,
            "terrain.bodies[0].box.y"},
           {"soil:\n\trigid: {}", 2, "tab"},
           {"rovers:\n  -\tname: a", 2, "tab"},
           {"rate = 60", 1, "colon"},
           {"soil: {rigid: {friction:1}}", 1, "colon"},
           {"rate: 1\n  duration: 2", 2, "indentation"},
           {"rate: 1\nsoil: {rigid: {}\nduration: 2\n", 2, "bracket"},
           {"rovers:\n  - name: \"a\n    preset: leo\n", 3, "quote"},
           {"rovers: [{urdf: \"C:\\data\\a.urdf\"}]", 1, "backslash"},
           {"rovers: [{urdf: \"robots\\new\"}]", 1, "backslash"},
           {"rovers: [{name: \"\\_\"}]", 1, "rovers[0].name"},
           {R"({"rovers": [{"name": "\ud83d\ude99"}]})", 1, "surrogate"},
           {"rovers: *others", 1, "anchor"},
           {"rovers: &a [*a]", 1, "anchor"},
           {"{\n  // Fast.\n  \"rate\": 1}", 2, "comment"},
           {"```yaml\nrate: 1\n```", 1, "`"},
           {"<<<<<<< HEAD\nrate: 1", 2, "key"},
           {"<?xml version=\"1.0\"?>\n<robot/>", 1, "<?xml"},
           {"{\"rate\": 1},", 0, "comma"},
           {"- rate: 1", 1, "list"},
           {std::string("II*\0\x08\0\0\0", 8), 0, "binary"},
           {"rovers: " + std::string(100000, '['), 1, "nested"},
       }) {
    const auto loaded = LoadText(text);
    const std::string place = line > 0 ? absl::StrCat("a.yaml:", line, ": ") : "a.yaml: ";
    EXPECT_THAT(loaded, FailsWith(place)) << text.substr(0, 100);
    EXPECT_THAT(loaded, FailsWith(named)) << text.substr(0, 100);
  }
}

TEST(Yaml, AliasesThatMultiplyAreRefusedBeforeTheyExpand) {
  std::string text = "a0: &a0 [1, 1]\n";
  for (int i = 1; i < 80; ++i) {
    absl::StrAppend(&text, "a", i, ": &a", i, " [*a", i - 1, ", *a", i - 1, "]\n");
  }
  EXPECT_THAT(LoadText(text), FailsWith("aliases"));
}

TEST(Yaml, AFileThatCannotBeReadIsNamedWithTheCause) {
  const auto folder = WriteTempFile("folder/a.yaml", "").parent_path();
  EXPECT_THAT(LoadScenarioFile(folder, kNoLimits), FailsWith("folder: "));
  EXPECT_THAT(LoadScenarioFile(folder / "b.yaml", kNoLimits), FailsWith("b.yaml: "));
}

TEST(Yaml, AFailedReadLeavesTheMessageAsItWas) {
  v1::Scenario scenario = Read("rate: 5");
  EXPECT_THAT(ReadYaml("rate: 7\nduration: -1", "", scenario, kNoLimits),
              FailsWith("line 2: duration"));
  EXPECT_EQ(scenario.rate(), 5);
}

TEST(Yaml, PathsStartAtTheFilesFolder) {
  const auto file = WriteTempFile("site/runs/a.yaml", R"(
terrain:
  heightfield: {file: ../yard.tif}
  bodies: [{mesh: rocks\a.obj}, {mesh: /data/b.obj}]
)");
  const auto site = std::filesystem::canonical(file.parent_path().parent_path());
  const v1::Terrain terrain = Must(LoadScenarioFile(file, kNoLimits)).scenario.terrain();
  EXPECT_EQ(terrain.heightfield().file(), site / "yard.tif");
  EXPECT_EQ(terrain.bodies(0).mesh(), site / "runs/rocks/a.obj");
  EXPECT_EQ(terrain.bodies(1).mesh(), "/data/b.obj");

  v1::ScenarioSource message;
  message.mutable_scenario()->mutable_terrain()->mutable_heightfield()->set_file("yard.tif");
  EXPECT_EQ(Must(LoadScenario(message, kNoLimits)).scenario.terrain().heightfield().file(),
            std::filesystem::current_path() / "yard.tif");
}

TEST(Yaml, WritingUsesTheFormsThatPeopleWrite) {
  const std::string text = R"(gravity: moon
coupling: explicit
terrain:
  bodies:
    - {box: [1, 4, 0.1], name: "a: b"}
soil:
  bekker: {preset: dry_sand, kphi: 1528430, shear_modulus: 1.0e-05}
)";
  EXPECT_EQ(ToYaml(Read(text)), text);
}

TEST(Yaml, WritingThenReadingKeepsEveryBit) {
  v1::Scenario scenario;
  for (const std::string& name : RoverPresetNames())
    *scenario.add_rovers() = *FindRoverPreset(name);
  for (const char* name : {"null", "none", "1e5", "a #b", "“q”", "\\\"", "é\u00A0", "- a", "*a"}) {
    scenario.mutable_rovers(0)->add_wheels()->set_parent(name);
  }
  std::mt19937_64 random(1);
  while (scenario.rovers(0).commands_size() < 1000) {
    const auto value = std::bit_cast<double>(random());
    if (!(std::abs(value) < 1e15)) continue;
    v1::Command& command = *scenario.mutable_rovers(0)->add_commands();
    command.set_torque(value);
    command.set_time(
        std::ldexp(static_cast<double>(random()), -50 - static_cast<int>(random() % 40)));
  }
  EXPECT_TRUE(Read(ToYaml(scenario)).SerializeAsString() == scenario.SerializeAsString());
}

TEST(Yaml, ADamagedFileLoadsOrIsRefusedInValidUtf8WithItsName) {
  const std::string valid = ToYaml(Must(LoadText("rovers: [{name: Zoé}]")).scenario);
  const std::string marks = ":,-[]{}&*!|>'\"%@`#?\\ \n\t\xE9\xC3";
  std::mt19937 random(2);
  for (int trial = 0; trial < 1500; ++trial) {
    std::string text = valid;
    for (int edit = 0; edit < 2; ++edit) {
      text.replace(random() % text.size(), random() % 3, 1, marks[random() % marks.size()]);
    }
    const auto loaded = LoadText(text);
    if (loaded.ok()) {
      EXPECT_TRUE(IsUtf8(ToYaml(loaded->scenario))) << text;
    } else {
      EXPECT_THAT(loaded, FailsWith("a.yaml:")) << text;
      EXPECT_TRUE(IsUtf8(std::string(loaded.status().message()))) << text;
    }
  }
}

}  // namespace
}  // namespace rodasolo::test
