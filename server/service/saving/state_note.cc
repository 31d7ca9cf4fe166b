#include "service/saving/state_note.h"

#include <yaml-cpp/yaml.h>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/error.h"
#include "io/text/text.h"
#include "io/wire/rules.h"
#include "io/yaml/yaml.h"

namespace rodasolo {
namespace {

// A note differs from YAML in two ways: \xNN above 0x7f is a byte and not a code point, and release
// 0.1 did not escape the control characters of a name.
std::string NoteAsYaml(const std::string& text) {
  std::map<std::string, std::string> spellings = {{"\r\n", "\n"}, {R"(\\)", R"(\\)"}};
  for (int byte = 0; byte < 0x100; ++byte) {
    const std::string raw(1, static_cast<char>(byte));
    const std::string escaped = absl::StrFormat(R"(\x%02x)", byte);
    if (byte < ' ' && byte != '\n') spellings[raw] = escaped;
    if (byte > 0x7f) spellings[escaped] = raw;
  }
  return absl::StrReplaceAll(text, spellings);
}

// Removes a key from the mapping, and returns its value if it was there.
template <typename Value>
std::optional<Value> TakeKey(YAML::Node& mapping, const char* key) {
  const YAML::Node node = std::as_const(mapping)[key];
  auto value = node ? std::optional(node.as<Value>()) : std::nullopt;
  mapping.remove(key);
  return value;
}

}  // namespace

void StateNote::Follow(const v1::SimulationInfo& info) {
  pacing = info.has_pacing() ? std::optional(info.pacing()) : std::nullopt;
  stopped = false;
  if (epoch < info.epoch() + kReservedEpochs / 2) epoch = info.epoch() + kReservedEpochs;
}

std::string ToText(const StateNote& note) {
  v1::SimulationInfo info;
  info.set_epoch(note.epoch);
  if (note.pacing) *info.mutable_pacing() = *note.pacing;
  std::string text = absl::StrReplaceAll("name: \"" + absl::Utf8SafeCHexEscape(note.name) + "\"\n",
                                         {{"\\'", "'"}});
  if (info.ByteSizeLong() > 0) text += ToYaml(info);
  absl::StrAppend(&text, "created: ", note.created, "\n");
  absl::StrAppend(&text, "stopped: ", note.stopped ? "true" : "false", "\n");
  if (!note.origin) return text;
  if (note.origin->speed)
    absl::StrAppendFormat(&text, "scenario_speed: %.17g\n", *note.origin->speed);
  // A file name cannot contain a slash, so slashes separate the items.
  const auto item = [](std::string* out, const ScenarioOrigin::File& file) {
    absl::StrAppend(out, file.sha256, " ", absl::CHexEscape(file.name));
  };
  return absl::StrCat(text, "scenario_files: \"", absl::StrJoin(note.origin->files, "/", item),
                      "\"\n");
}

absl::StatusOr<StateNote> ParseStateNote(const std::string& text) {
  if (!text.ends_with('\n')) return Invalid("it is cut short");
  StateNote note;
  v1::SimulationInfo info;
  try {
    YAML::Node root = YAML::Load(NoteAsYaml(text));
    if (!root.IsMap()) return Invalid("it is not a YAML mapping");
    note.name = TakeKey<std::string>(root, "name").value_or("");
    note.created = TakeKey<int64_t>(root, "created").value_or(0);
    note.stopped = TakeKey<bool>(root, "stopped").value_or(false);
    if (const auto files = TakeKey<std::string>(root, "scenario_files")) {
      note.origin = {.speed = TakeKey<double>(root, "scenario_speed")};
      for (const absl::string_view item : absl::StrSplit(*files, '/')) {
        const std::pair<std::string, std::string> words =
            absl::StrSplit(item, absl::MaxSplits(' ', 1));
        if (words.second.empty()) return InvalidField("scenario_files", " has a file with no name");
        note.origin->files.insert({.name = words.second, .sha256 = words.first});
      }
    }
    // The remaining keys are fields of SimulationInfo.
    RODASOLO_RETURN_IF_ERROR(
        ReadYaml(YAML::Dump(root), "", info, ResourceLimits::Unlimited()).status());
  } catch (const YAML::Exception& error) {
    return Invalid(absl::CHexEscape(error.what()));
  }
  EscapeNonUtf8(note.name);
  note.epoch = info.epoch();
  if (info.has_pacing()) FillDefaults(note.pacing.emplace(info.pacing()));
  return note;
}

}  // namespace rodasolo
