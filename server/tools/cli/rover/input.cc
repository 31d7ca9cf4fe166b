#include "tools/cli/rover/input.h"

#include <filesystem>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "io/scenario/presets.h"
#include "io/scenario/scenario.h"
#include "io/text/text.h"
#include "io/yaml/yaml.h"
#include "sim/builders/world_builder.h"

namespace rodasolo::inspection {
namespace {

constexpr const char* kOnlyRover = "rovers[0]";

// The rovers are built on a plane of their own, and identical ones share a model.
absl::StatusOr<Inspection> BuildAndDescribe(LoadedScenario& loaded, const ResourceLimits& limits) {
  const Terrain plane(GroundPlane{});
  RODASOLO_ASSIGN_OR_RETURN(const auto world, BuildWorld(loaded, limits, &plane));
  Inspection out{.warnings = loaded.warnings};
  std::map<const RoverModel*, size_t> described;
  int index = 0;
  for (const Rover& rover : world->rovers()) {
    const v1::Rover& keys = loaded.scenario.rovers(index++);
    const auto [entry, is_new] = described.emplace(rover.model.get(), out.rovers.size());
    if (is_new) out.rovers.push_back(Describe(rover, keys));
    out.rovers[entry->second].names.push_back(rover.name);
  }
  return out;
}

absl::StatusOr<Inspection> InspectScenario(const RoverInput& input, const std::string& bytes,
                                           const ResourceLimits& limits) {
  v1::ScenarioSource source;
  source.set_path(input.file);
  source.set_text(bytes);
  RODASOLO_ASSIGN_OR_RETURN(LoadedScenario loaded, LoadScenario(source, limits));
  if (!input.xacro_args.empty() || !input.package_paths.empty() || !input.skip_packages.empty() ||
      !input.keys.empty()) {
    return Invalid(input.file, " is a scenario, so write its rovers' keys in it; --set, ",
                   "--package-path, --skip-package and NAME:=VALUE are for a URDF or xacro file");
  }
  if (!loaded.source.lines.contains(kOnlyRover)) {
    loaded.warnings.push_back(input.file + " lists no `rovers`, so it has the default one");
  }
  absl::StatusOr<Inspection> inspection = BuildAndDescribe(loaded, limits);
  RODASOLO_RETURN_IF_ERROR(loaded.source.Locate(inspection.status()));
  return inspection;
}

// Reads --set as the scenario's only rover. The source map tells the loader which keys are set to
// none or to 0, which the message cannot. It has no lines, since there is no file.
absl::Status ReadRoverKeys(const std::string& keys, const ResourceLimits& limits,
                           LoadedScenario& loaded) {
  v1::Rover& rover = *loaded.scenario.add_rovers();
  // One line may leave out the braces around its keys.
  const bool is_bare = !absl::StrContains(keys, '\n') &&
                       !absl::StartsWith(absl::StripLeadingAsciiWhitespace(keys), "{");
  const absl::StatusOr<SourceMap> source =
      ReadYaml(is_bare ? absl::StrCat("{", keys, "}") : keys, "", rover, limits);
  if (!source.ok()) {
    return Invalid("--set: ", absl::StripPrefix(source.status().message(), SourceMap().Place(1)));
  }
  if (source->lines.contains("urdf") || source->lines.contains("preset")) {
    return Invalid("--set cannot have `urdf` or `preset`; give the file or the preset as FILE");
  }
  for (const auto& [path, line] : source->lines)
    loaded.source.lines[JoinPath(kOnlyRover, path)] = 0;
  for (const std::string& path : source->removed) {
    loaded.source.removed.insert(JoinPath(kOnlyRover, path));
  }
  return absl::OkStatus();
}

absl::Status AddXacroFlags(const RoverInput& input, v1::Rover& rover) {
  for (const std::string& argument : input.xacro_args) {
    const size_t cut = argument.find(":=");
    if (cut == 0 || cut == std::string::npos) {
      return Invalid(Quoted(argument), " is not a xacro argument; give one FILE, and then each ",
                     "argument as NAME:=VALUE");
    }
    (*rover.mutable_xacro_args())[argument.substr(0, cut)] = argument.substr(cut + 2);
  }
  for (const std::string& path : input.package_paths) rover.add_package_paths(path);
  for (const std::string& names : input.skip_packages) {
    for (const auto name : absl::StrSplit(names, absl::ByAnyChar(", "), absl::SkipEmpty())) {
      rover.add_skip_packages(std::string(name));
    }
  }
  return absl::OkStatus();
}

// The user wrote no scenario, so messages name the keys as --set takes them.
std::string WithoutScenarioPath(absl::string_view text) {
  return absl::StrReplaceAll(text, {{absl::StrCat(kOnlyRover, ".urdf: "), ""},
                                    {absl::StrCat(kOnlyRover, "."), ""},
                                    {kOnlyRover, "the rover"}});
}

// `text` is that of a robot description; it is absent for a preset.
absl::StatusOr<Inspection> InspectOneRover(const RoverInput& input,
                                           const std::optional<std::string>& text,
                                           const ResourceLimits& limits) {
  LoadedScenario loaded;
  RODASOLO_RETURN_IF_ERROR(ReadRoverKeys(input.keys, limits, loaded));
  v1::Rover& rover = *loaded.scenario.mutable_rovers(0);
  RODASOLO_RETURN_IF_ERROR(AddXacroFlags(input, rover));
  const std::string file_name = std::filesystem::path(input.file).filename().string();
  if (text) {
    rover.set_urdf(input.file);
    if (rover.name().empty()) rover.set_name(file_name);
    EscapeNonUtf8(*rover.mutable_name());
  } else {
    rover.set_preset(input.file);
  }
  MakePathsAbsolute("", rover, limits);

  const absl::Status status = CompleteScenario(loaded, limits);
  absl::StatusOr<Inspection> inspection = status.ok() ? BuildAndDescribe(loaded, limits) : status;
  if (inspection.ok()) {
    const std::string label = file_name + ": ";
    for (std::string& warning : inspection->warnings) {
      warning = WithoutScenarioPath(absl::StripPrefix(warning, label));
    }
    return inspection;
  }
  // The importer's errors name the file already. They may ask for keys, unless it is not a URDF.
  const bool is_from_importer =
      FieldError::From(inspection.status()).path == JoinPath(kOnlyRover, "urdf");
  std::string message = WithoutScenarioPath(loaded.source.Locate(inspection.status()).message());
  if (is_from_importer && text && absl::StrContains(*text, "<robot")) {
    absl::StrAppend(&message, absl::StrContains(message, '\n') ? "\n" : " ",
                    "(this command takes a rover's keys as --set 'KEY: VALUE, KEY: VALUE')");
  }
  return Invalid(is_from_importer ? "" : input.file + ": ", message);
}

bool IsXml(const std::filesystem::path& file, absl::string_view text) {
  const std::string extension = absl::AsciiStrToLower(file.extension().string());
  text = absl::StripLeadingAsciiWhitespace(text);
  // YAML's merge key is <<.
  return (absl::StartsWith(text, "<") && !absl::StartsWith(text, "<<")) || extension == ".urdf" ||
         extension == ".xacro" || extension == ".xml" || extension == ".sdf";
}

}  // namespace

absl::StatusOr<Inspection> Inspect(const RoverInput& input, const ResourceLimits& limits) {
  const std::filesystem::path file = input.file;
  // A file takes precedence over a preset of the same name, but a folder does not.
  if (std::error_code error;
      !std::filesystem::is_regular_file(file, error) && FindRoverPreset(input.file) != nullptr) {
    return InspectOneRover(input, std::nullopt, limits);
  }
  const absl::StatusOr<std::string> bytes = ReadFileBytes(file, limits);
  if (absl::IsNotFound(bytes.status()) && !file.has_extension() && !file.has_parent_path()) {
    return Invalid(Quoted(input.file), " is neither a file nor a preset; ",
                   Suggest(input.file, RoverPresetNames()));
  }
  RODASOLO_RETURN_IF_ERROR(Prefixed(bytes.status(), input.file, ": "));
  const std::string text = DecodeText(*bytes).value_or(*bytes);
  return IsXml(file, text) ? InspectOneRover(input, text, limits)
                           : InspectScenario(input, *bytes, limits);
}

}  // namespace rodasolo::inspection
