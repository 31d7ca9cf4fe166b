#include "io/scenario/text.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <numeric>
#include <string_view>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/error.h"
#include "base/resource_limits.h"

namespace rodasolo {
namespace {

constexpr size_t kLargestTextFile = size_t{32} << 20;  // Bytes.

void AppendUtf8(char32_t code, std::string& out) {
  const int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  constexpr std::array<char32_t, 4> kLead = {0x00, 0xC0, 0xE0, 0xF0};
  out += static_cast<char>(kLead[trailing] | (code >> (6 * trailing)));
  for (int i = trailing - 1; i >= 0; --i) out += static_cast<char>(0x80 | ((code >> 6 * i) & 0x3F));
}

// The length of the well-formed UTF-8 sequence at the start of `text`, or 0.
size_t Utf8Length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  const size_t length = 2 + (lead >= 0xE0) + (lead >= 0xF0);
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  char32_t code = lead & (0x7F >> length);
  for (size_t i = 1; i < length; ++i) {
    if ((text[i] & 0xC0) != 0x80) return 0;
    code = code << 6 | (text[i] & 0x3F);
  }
  constexpr std::array<char32_t, 5> kLeast = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code < 0xE000;
  return code < kLeast[length] || code > 0x10FFFF || surrogate ? 0 : length;
}

std::string FromUtf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](size_t i) -> char32_t {
    return static_cast<unsigned char>(bytes[i + !big_endian]) << 8 |
           static_cast<unsigned char>(bytes[i + big_endian]);
  };
  std::string out;
  for (size_t i = 0; i + 1 < bytes.size(); i += 2) {
    char32_t code = unit(i);
    if (code >> 10 == 0x36 && i + 3 < bytes.size() && unit(i + 2) >> 10 == 0x37) {
      i += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(i) & 0x3FF));
    }
    AppendUtf8(code >> 11 == 0x1B ? 0xFFFD : code, out);
  }
  return out;
}

// Keeps what is UTF-8, and reads any other byte as Windows-1252, which includes Latin-1.
std::string FromBytes(std::string_view bytes) {
  constexpr std::u16string_view kFrom0x80 = u"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
  std::string out;
  while (!bytes.empty()) {
    const size_t length = Utf8Length(bytes);
    const auto byte = static_cast<unsigned char>(bytes[0]);
    if (length > 0) {
      out += bytes.substr(0, length);
    } else {
      AppendUtf8(byte < 0xA0 ? kFrom0x80[byte - 0x80] : byte, out);
    }
    bytes.remove_prefix(std::max<size_t>(length, 1));
  }
  return out;
}

// Levenshtein's distance, in which two swapped letters are one edit.
size_t EditDistance(const std::string& a, const std::string& b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> last = row;
  std::vector<size_t> before_last = row;
  for (size_t i = 1; i <= a.size(); ++i) {
    before_last.swap(last);
    last = row;
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before_last[j - 2] + 1);
      }
    }
  }
  return row.back();
}

// 0 for the same word, 1 for one with nothing in common. "slope" is near "slope_deg".
double Unlikeness(const std::string& word, const std::string& name) {
  const std::string a = absl::AsciiStrToLower(word.substr(0, 100));
  const std::string b = absl::AsciiStrToLower(name.substr(0, 100));
  const double share = static_cast<double>(EditDistance(a, b)) /
                       static_cast<double>(std::max({a.size(), b.size(), size_t{1}}));
  const bool is_part =
      std::min(a.size(), b.size()) >= 3 && (absl::StrContains(a, b) || absl::StrContains(b, a));
  return is_part ? share / 2 : share;
}

}  // namespace

absl::StatusOr<std::string> ReadFileBytes(const std::filesystem::path& path,
                                          const ResourceLimits& limits) {
  RODASOLO_RETURN_IF_ERROR(Prefixed(limits.CheckFile(path), "it "));
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return Invalid("it is a folder; name a file");
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    if (errno == ENOENT) return absl::NotFoundError("there is no such file");
    return Invalid("it cannot be opened: ", std::generic_category().message(errno));
  }
  // In blocks, since a pipe has no size to ask for.
  std::string bytes;
  std::array<char, 16384> block{};
  while (file.read(block.data(), block.size()).gcount() > 0) {
    bytes.append(block.data(), file.gcount());
    if (bytes.size() > kLargestTextFile) {
      return Invalid("it is larger than ", kLargestTextFile >> 20, " MiB; is it the right file?");
    }
  }
  if (file.bad()) return Invalid("it cannot be read: ", std::generic_category().message(errno));
  return bytes;
}

absl::StatusOr<std::string> DecodeText(const std::string& bytes) {
  const std::string_view all = bytes;
  const auto zeros_at = [&](size_t i) { return all.size() >= 4 && !all[i] && !all[i + 2]; };
  if (all.starts_with(std::string_view("\xFF\xFE\0\0", 4)) ||
      all.starts_with(std::string_view("\0\0\xFE\xFF", 4))) {
    return Invalid("it is UTF-32; save it as UTF-8");
  }
  const bool big_endian = all.starts_with("\xFE\xFF") || zeros_at(0);
  const bool utf16 = big_endian || all.starts_with("\xFF\xFE") || zeros_at(1);
  std::string text =
      absl::StrReplaceAll(utf16 ? FromUtf16(all, big_endian) : FromBytes(all), {{"\r\n", "\n"},
                                                                                {"\r", "\n"},
                                                                                {"\f", " "},
                                                                                {"\u00A0", " "},
                                                                                {"\u2007", " "},
                                                                                {"\u2009", " "},
                                                                                {"\u202F", " "},
                                                                                {"\u200B", ""},
                                                                                {"\uFEFF", ""}});
  if (text.ends_with('\x1A')) text.pop_back();  // DOS's end-of-file mark.
  for (const char c : text) {
    if (absl::ascii_iscntrl(c) && c != '\n' && c != '\t') {
      return Invalid("it is a binary file, not text; is it the right file?");
    }
  }
  return text;
}

bool IsUtf8(const std::string& text) { return FromBytes(text) == text; }

std::string Quoted(const std::string& text) {
  size_t end = std::min({text.size(), text.find('\n'), size_t{60}});
  while (end > 0 && end < text.size() && (text[end] & 0xC0) == 0x80) --end;
  return absl::StrCat("\"", FromBytes(text.substr(0, end)), end < text.size() ? "..." : "", "\"");
}

std::string NearestName(const std::string& word, const std::vector<std::string>& names) {
  const auto nearest = std::min_element(names.begin(), names.end(), [&](auto& a, auto& b) {
    return Unlikeness(word, a) < Unlikeness(word, b);
  });
  return nearest == names.end() ? "" : *nearest;
}

std::string Suggest(const std::string& word, const std::vector<std::string>& names) {
  if (names.empty()) return "there are none to choose from";
  const std::string nearest = NearestName(word, names);
  const std::string all = absl::StrJoin(names, ", ");
  if (Unlikeness(word, nearest) < 0.4) return absl::StrCat("did you mean ", nearest, "?");
  return absl::StrCat("the nearest is ", nearest, ", and the choices are ", all);
}

}  // namespace rodasolo
