#include "net/state_note.h"

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/error.h"
#include "io/snapshot/paths.h"
#include "io/wire/rules.h"
#include "io/yaml/yaml.h"

namespace rodasolo {
namespace {

// Takes one line if it is not for ReadYaml: SimulationInfo lacks its key, or it is a name in
// quotes, which may hold characters that a scenario's text may not.
absl::StatusOr<bool> TakeOwnLine(absl::string_view line, StateNote& note) {
  const auto origin = [&]() -> ScenarioOrigin& {
    return note.origin ? *note.origin : note.origin.emplace();
  };
  absl::string_view value = absl::StripSuffix(line, "\r");
  bool valid = false;
  if (absl::ConsumePrefix(&value, "name: \"")) {
    valid = absl::ConsumeSuffix(&value, "\"") && absl::CUnescape(value, &note.name);
  } else if (absl::ConsumePrefix(&value, "created: ")) {
    valid = absl::SimpleAtoi(value, &note.created);
  } else if (absl::ConsumePrefix(&value, "stopped: ")) {
    valid = absl::SimpleAtob(value, &note.stopped);
  } else if (absl::ConsumePrefix(&value, "scenario_speed: ")) {
    valid = absl::SimpleAtod(value, &origin().speed.emplace());
  } else if (absl::ConsumePrefix(&value, "scenario_files: \"")) {
    valid = absl::ConsumeSuffix(&value, "\"");
    for (const absl::string_view item : absl::StrSplit(value, '/')) {
      const std::pair<std::string, std::string> words =
          absl::StrSplit(item, absl::MaxSplits(' ', 1));
      ScenarioOrigin::File file{.sha256 = words.first};
      valid = valid && absl::CUnescape(words.second, &file.name) && !file.name.empty();
      origin().files.insert(file);
    }
  } else {
    return false;
  }
  if (valid) return true;
  return Invalid("its line \"", absl::CHexEscape(line.substr(0, 60)), "\" cannot be read");
}

}  // namespace

void StateNote::Follow(const v1::SimulationInfo& info) {
  pacing = info.has_pacing() ? std::optional(info.pacing()) : std::nullopt;
  stopped = false;
  if (epoch < info.epoch() + kReservedEpochs / 2) epoch = info.epoch() + kReservedEpochs;
}

std::string ToText(const StateNote& note) {
  v1::SimulationInfo info;
  info.set_name(note.name);
  info.set_epoch(note.epoch);
  if (note.pacing) *info.mutable_pacing() = *note.pacing;
  std::string text = info.ByteSizeLong() == 0 ? "" : ToYaml(info);
  absl::StrAppend(&text, "created: ", note.created, "\n");
  absl::StrAppend(&text, "stopped: ", note.stopped ? "true" : "false", "\n");
  if (!note.origin) return text;
  if (note.origin->speed)
    absl::StrAppendFormat(&text, "scenario_speed: %.17g\n", *note.origin->speed);
  // No file's name has a slash, so slashes part them.
  const auto item = [](std::string* out, const ScenarioOrigin::File& file) {
    absl::StrAppend(out, file.sha256, " ", absl::CHexEscape(file.name));
  };
  return absl::StrCat(text, "scenario_files: \"", absl::StrJoin(note.origin->files, "/", item),
                      "\"\n");
}

absl::StatusOr<StateNote> ParseStateNote(const std::string& text) {
  if (!text.ends_with('\n')) return Invalid("it is cut short");
  StateNote note;
  std::string rest;
  for (const absl::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    RODASOLO_ASSIGN_OR_RETURN(const bool taken, TakeOwnLine(line, note));
    if (!taken) absl::StrAppend(&rest, line, "\n");
  }
  v1::SimulationInfo info;
  if (!rest.empty())
    RODASOLO_RETURN_IF_ERROR(ReadYaml(rest, "", info, ResourceLimits::Unlimited()).status());
  if (note.name.empty()) note.name = info.name();
  EscapeNonUtf8(note.name);
  note.epoch = info.epoch();
  if (info.has_pacing()) FillDefaults(note.pacing.emplace(info.pacing()));
  return note;
}

}  // namespace rodasolo
