#include "service/saving/state_note.h"

#include <gtest/gtest.h>

#include "support/status.h"

namespace rodasolo::test {
namespace {

TEST(StateNote, EveryFieldAndAnyNameRoundTrip) {
  std::string ascii;
  for (int c = 0; c < 0x80; ++c) ascii += static_cast<char>(c);
  for (const std::string& name :
       std::vector<std::string>{"", "null", ascii, R"(\xc3\\xa9)", "\u0085\u2028\ufeffé"}) {
    StateNote note{.name = name, .epoch = uint64_t{1} << 60, .created = 7, .stopped = true};
    note.pacing.emplace().set_speed(0.1);
    note.origin = {.files = {{"it's \"é\".yaml", "ab"}, {"a b\n.asc", "cd"}}, .speed = 1.0 / 3};
    const StateNote read = Must(ParseStateNote(ToText(note)));
    EXPECT_EQ(read.name, name);
    EXPECT_EQ(read.epoch, note.epoch);
    EXPECT_EQ(read.created, 7);
    EXPECT_TRUE(read.stopped);
    EXPECT_EQ(read.pacing.value_or(v1::Pacing()).speed(), 0.1);
    EXPECT_TRUE(read.origin.value_or(ScenarioOrigin()).files == note.origin->files);
    EXPECT_EQ(read.origin.value_or(ScenarioOrigin()).speed, 1.0 / 3);
  }
  EXPECT_FALSE(Must(ParseStateNote(ToText({}))).origin);
}

TEST(StateNote, NotesOfTheFirstReleaseOpen) {
  const StateNote plain =
      Must(ParseStateNote("name: yard\r\npacing: {speed: 2, paused: true}\r\n"));
  EXPECT_EQ(plain.name, "yard");
  EXPECT_EQ(plain.pacing.value_or(v1::Pacing()).speed(), 2);
  EXPECT_EQ(plain.created, 0);
  EXPECT_EQ(Must(ParseStateNote("name: \"two\\nlines\t\r\x01\x04\"\n")).name,
            "two\nlines\t\r\x01\x04");
  EXPECT_EQ(Must(ParseStateNote("{}\n")).name, "");
}

TEST(StateNote, ADamagedNoteIsRefused) {
  for (const std::string& text : std::vector<std::string>{
           "", "name: \"cut", "name: [\n", "name: [a]\n", std::string(4, '\0') + "\n",
           "created: soon\n", "nmae: a\n", "scenario_files: \"ab\"\n"}) {
    EXPECT_TRUE(absl::IsInvalidArgument(ParseStateNote(text).status())) << text;
  }
}

}  // namespace
}  // namespace rodasolo::test
