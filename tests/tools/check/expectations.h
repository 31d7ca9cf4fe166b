// What the tests expect of a report.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "tools/check/report.h"

namespace rodasolo::test {

inline void ExpectPasses(const check::Report& report) {
  EXPECT_EQ(report.Count(check::Verdict::kFault), 0) << report.ToText();
  EXPECT_THAT(report.ToText(), ::testing::Not(::testing::HasSubstr("Not checked")));
}

// Returns the finding of that topic and verdict whose text has the words. There must be one.
inline check::Finding ExpectFinding(const check::Report& report, check::Topic topic,
                                    check::Verdict verdict, const std::string& words) {
  const auto found = std::ranges::find_if(report.findings, [&](const check::Finding& finding) {
    return finding.topic == topic && finding.verdict == verdict &&
           finding.text.find(words) != std::string::npos;
  });
  if (found != report.findings.end()) return *found;
  ADD_FAILURE() << "wanted \"" << words << "\" in\n" << report.ToText();
  return {};
}

// The report has this one fault. Returns its fix.
inline std::string ExpectOnly(const check::Report& report, check::Topic topic,
                              const std::string& words) {
  EXPECT_EQ(report.Count(check::Verdict::kFault), 1) << report.ToText();
  const std::string fix = ExpectFinding(report, topic, check::Verdict::kFault, words).fix;
  EXPECT_FALSE(fix.empty());
  return fix;
}

// The number that follows `words` in `text`, as a reader of the report would take it.
inline double NumberAfter(const std::string& text, const std::string& words) {
  const size_t at = text.find(words);
  EXPECT_NE(at, std::string::npos) << "wanted \"" << words << "\" in: " << text;
  return at == std::string::npos ? 0 : std::strtod(&text[at + words.size()], nullptr);
}

}  // namespace rodasolo::test
