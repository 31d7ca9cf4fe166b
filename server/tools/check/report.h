// The findings of a soil check, and their text for a terminal.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace rodasolo::check {

// In the report's order.
enum class Topic : uint8_t {
  kAnswers,
  kNormal,
  kAir,
  kWheelIds,
  kRepeats,
  kVariation,
  kPartialQueries,
  kFrames,
  kTraction,
  kTorque,
  kResistance,
  kSide,
  kEnergy,
  kSlopes,
  kSaving,
  kDrive,
  kBodies,
  kLatency,
};

enum class Verdict : uint8_t { kPass, kNote, kFault };

struct Finding {
  Topic topic;
  Verdict verdict;
  std::string text;  // Whole sentences.
  std::string fix;   // The likely one. Every fault has one.
};

struct Report {
  std::string soil;                   // As Soil::Name gives it.
  std::string declares;               // Its traits, in words.
  std::set<std::string> offered;      // Optional calls.
  std::set<std::string> not_offered;  // A call in neither list was not tried.
  std::string probed_with;            // The wheel, and how much was asked.
  std::vector<Finding> findings;      // A topic that has none was not checked.

  void Pass(Topic topic, const std::string& text) {
    findings.push_back({topic, Verdict::kPass, text});
  }
  void Note(Topic topic, const std::string& text, const std::string& fix = "") {
    findings.push_back({topic, Verdict::kNote, text, fix});
  }
  void Fault(Topic topic, const std::string& text, const std::string& fix) {
    findings.push_back({topic, Verdict::kFault, text, fix});
  }
  void Offer(const std::string& call, bool offers) {
    (offers ? offered : not_offered).insert(call);
  }

  bool HasFault(Topic topic) const;
  int Count(Verdict verdict) const;
  std::string ToText() const;
};

// Three digits, with a unit that suits them: "5.89 mm".
std::string Metres(double length);
std::string Seconds(double time);
std::string Newtons(double force);
std::string Percent(double share);
std::string Digits(double number);

}  // namespace rodasolo::check
