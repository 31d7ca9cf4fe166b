#include "tools/check/report.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace rodasolo::check {
namespace {

constexpr std::array kTopicNames = {
    "answers",       "normal force", "in the air",    "wheel ids", "repeats",    "ripple, noise",
    "partial query", "frames",       "traction",      "torque",    "resistance", "side force",
    "energy",        "slopes",       "save, restore", "drive",     "bodies",     "latency"};
static_assert(kTopicNames.size() == static_cast<size_t>(Topic::kLatency) + 1);
constexpr std::array kVerdictNames = {"ok", "note", "FAULT"};
constexpr size_t kColumns = 100;

// Columns that UTF-8 text takes.
size_t WidthOf(const std::string& text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

// Wraps the text, with a hanging indent under the label.
void AppendWrapped(std::string& out, const std::string& label, const std::string& text) {
  std::string line = label;
  const std::vector<std::string> words = absl::StrSplit(text, ' ', absl::SkipEmpty());
  for (const std::string& word : words) {
    if (line.size() > label.size() && WidthOf(line) + 1 + WidthOf(word) > kColumns) {
      absl::StrAppend(&out, line, "\n");
      line.assign(label.size(), ' ');
    }
    absl::StrAppend(&line, " ", word);
  }
  absl::StrAppend(&out, line, "\n");
}

std::string Counted(int count, const char* noun) {
  return absl::StrCat(count == 0 ? "no" : absl::StrCat(count), " ", noun, count == 1 ? "" : "s");
}

std::string WithPrefix(double value, const char* unit) {
  for (const auto& [size, prefix] : {std::pair{1.0, ""}, {1e-3, "m"}, {1e-6, "µ"}}) {
    if (std::abs(value) >= 0.9995 * size || value == 0) {
      return absl::StrCat(Digits(value / size), " ", prefix, unit);
    }
  }
  return absl::StrCat(Digits(value / 1e-9), " n", unit);
}

}  // namespace

bool Report::HasFault(Topic topic) const {
  return std::ranges::any_of(findings, [topic](const Finding& finding) {
    return finding.topic == topic && finding.verdict == Verdict::kFault;
  });
}

int Report::Count(Verdict verdict) const {
  return static_cast<int>(std::ranges::count(findings, verdict, &Finding::verdict));
}

std::string Report::ToText() const {
  std::string out;
  const auto heading = [&out](const char* label, const std::string& text) {
    if (!text.empty()) AppendWrapped(out, absl::StrFormat("%-12s", label), text);
  };
  heading("Soil", soil);
  heading("Declares", declares);
  heading("Offers", absl::StrJoin(offered, ", "));
  heading("Not offered", absl::StrJoin(not_offered, ", "));
  heading("Probed with", probed_with);
  out += "\n";

  std::vector<std::string> unchecked;
  for (size_t i = 0; i < kTopicNames.size(); ++i) {
    const auto topic = static_cast<Topic>(i);
    if (std::ranges::count(findings, topic, &Finding::topic) == 0) {
      unchecked.emplace_back(kTopicNames[i]);
    }
    for (const Finding& finding : findings) {
      if (finding.topic != topic || (finding.verdict == Verdict::kPass && HasFault(topic)))
        continue;
      const std::string label = absl::StrFormat(
          "%-6s %-14s", kVerdictNames[static_cast<size_t>(finding.verdict)], kTopicNames[i]);
      AppendWrapped(out, label, finding.text);
      if (!finding.fix.empty()) {
        AppendWrapped(out, std::string(label.size(), ' ') + " Fix:", finding.fix);
      }
    }
  }
  out += "\n";
  if (!unchecked.empty()) {
    AppendWrapped(out, "Not checked,",
                  absl::StrCat("since the findings above would distort them:  ",
                               absl::StrJoin(unchecked, "; "), "."));
  }
  const int faults = Count(Verdict::kFault);
  absl::StrAppend(&out, faults == 0 ? "Passed: " : "Failed: ", Counted(faults, "fault"), ", ",
                  Counted(Count(Verdict::kNote), "note"), ".\n");
  return out;
}

std::string Digits(double number) {
  const double size = std::abs(number);
  if (size >= 999.5 && size < 1e6) return absl::StrFormat("%.0f", number);
  return absl::StrFormat("%.3g", number + 0.0);  // The sum turns -0 into 0.
}

std::string Metres(double length) { return WithPrefix(length, "m"); }
std::string Seconds(double time) { return WithPrefix(time, "s"); }
std::string Newtons(double force) { return Digits(force) + " N"; }
std::string Percent(double share) { return Digits(100 * share) + "%"; }

}  // namespace rodasolo::check
