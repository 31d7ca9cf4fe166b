#include "io/text/text.h"

#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "support/status.h"

namespace rodasolo::test {
namespace {

std::string Utf16(const std::u16string& text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit & 0xFF);
    bytes += static_cast<char>(big_endian ? unit & 0xFF : unit >> 8);
  }
  return bytes;
}

TEST(DecodeText, Utf8IsUnchangedHoweverShort) {
  for (const std::string word :
       {"", "a", "15°", "µm", "Zoé", "Müller", "señor", "m/s²", "“a”", "φ", "火星", "🚙"}) {
    for (const std::string& text : {word, "rate: 30\t# " + word, "slip,z (" + word + ")\n0,1\n"}) {
      EXPECT_EQ(Must(DecodeText(text)), text);
      EXPECT_EQ(Must(DecodeText("\xEF\xBB\xBF" + text)), text);
    }
  }
}

TEST(DecodeText, Utf8IsUnchangedWhereverItsFirstAccentFalls) {
  for (const size_t boundary : {size_t{1} << 14, size_t{1} << 16, size_t{1} << 20}) {
    for (size_t before = boundary - 4; before <= boundary + 1; ++before) {
      const std::string text = std::string(before, 'a') + "🚙é";
      EXPECT_TRUE(Must(DecodeText(text)) == text) << before;
    }
  }
}

TEST(DecodeText, Windows1252BecomesUtf8) {
  for (const auto& [bytes, text] :
       std::vector<std::pair<std::string, std::string>>{{"15\xB0", "15°"},
                                                        {"\xB5m", "µm"},
                                                        {"m/s\xB2", "m/s²"},
                                                        {"Zo\xE9", "Zoé"},
                                                        {"\x93q\x94 \x80", "“q” €"}}) {
    EXPECT_EQ(Must(DecodeText(bytes)), text);
    EXPECT_EQ(Must(DecodeText("slip,z (" + bytes + ")\r\n")), "slip,z (" + text + ")\n");
  }
}

TEST(DecodeText, Utf16WithAByteOrderMarkBecomesUtf8) {
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(Must(DecodeText(Utf16(u"\uFEFFa: Zoé # 🚙\r\n", big_endian))), "a: Zoé # 🚙\n");
  }
}

TEST(DecodeText, LineEndsAndSpacesBecomePlain) {
  EXPECT_EQ(Must(DecodeText("a\r\nb\rc\n1\u00A02\u202F3\u200B")), "a\nb\nc\n1 2 3");
}

TEST(DecodeText, WhatItCannotReadIsRefusedWithTheEncodingToUse) {
  for (const std::string& bytes :
       {std::string("II*\0\x08\0\0\0", 8), std::string("\x89PNG\r\n\x1A\n"), std::string("a\x7F"),
        Utf16(u"rate: 30\n", false), Utf16(u"rate: 30\n", true),
        std::string(2 << 20, 'a') + "\xE9 "}) {
    EXPECT_THAT(DecodeText(bytes), FailsWith("UTF-8")) << bytes.substr(0, 20);
  }
}

TEST(Quoted, IsAlwaysValidUtf8) {
  EXPECT_EQ(Quoted("Zoé"), "\"Zoé\"");
  EXPECT_TRUE(IsUtf8(Quoted("Zo\xE9")));
  EXPECT_TRUE(IsUtf8(Quoted(std::string(59, 'a') + "é")));
  EXPECT_FALSE(IsUtf8("Zo\xE9"));
}

}  // namespace
}  // namespace rodasolo::test
