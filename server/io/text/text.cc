#include "io/text/text.h"

#include <google/protobuf/stubs/common.h>
#include <iconv.h>
#include <magic.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <memory>
#include <numeric>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/error.h"

namespace rodasolo {
namespace {

constexpr size_t kMaxFileBytes = size_t{32} << 20;

// At most `max_bytes` of the text, without splitting a UTF-8 sequence.
std::string Truncated(const std::string& text, size_t max_bytes) {
  size_t end = std::min(text.size(), max_bytes);
  while (end > 0 && end < text.size() && (text[end] & 0xC0) == 0x80) --end;
  return text.substr(0, end);
}

// Returns iconv's name for the encoding, or "binary". libmagic validates each encoding in turn. The
// statistical detectors of uchardet and ICU take some short UTF-8 texts for another encoding.
std::string DetectEncoding(const std::string& bytes) {
  // libmagic needs 8 bytes of memory for each byte, and calls fewer than two bytes binary.
  const std::string sample = Truncated(bytes, 1 << 20) + "\n\n";
  const size_t size = sample.size();
  const std::unique_ptr<magic_set, decltype(&magic_close)> magic(
      magic_open(MAGIC_MIME_ENCODING | (MAGIC_NO_CHECK_BUILTIN & ~MAGIC_NO_CHECK_ENCODING)),
      magic_close);
  magic_load(magic.get(), "/dev/null");  // Encodings need no database of file types.
  magic_setparam(magic.get(), MAGIC_PARAM_ENCODING_MAX, &size);
  const char* name = magic_buffer(magic.get(), sample.data(), size);
  return absl::StrReplaceAll(
      name != nullptr ? name : "binary",
      {{"us-ascii", "utf-8"}, {"iso-8859-1", "windows-1252"}, {"unknown-8bit", "windows-1252"}});
}

absl::Status NotText() {
  return Invalid("it is a binary file, or text in an unknown encoding; save text as UTF-8");
}

absl::StatusOr<std::string> ConvertToUtf8(const std::string& bytes, const std::string& encoding) {
  iconv_t handle = iconv_open("utf-8", encoding.c_str());
  if (reinterpret_cast<intptr_t>(handle) == -1) return NotText();
  const std::unique_ptr<void, decltype(&iconv_close)> closer(handle, iconv_close);
  std::string text;
  std::array<char, 16384> block{};
  char* input = const_cast<char*>(bytes.data());  // iconv does not write to it.
  for (size_t unread = bytes.size(); unread > 0;) {
    char* output = block.data();
    size_t room = block.size();
    const bool failed = iconv(handle, &input, &unread, &output, &room) != 0 && errno != E2BIG;
    text.append(block.data(), output);
    if (failed) {
      return Invalid("line ", 1 + std::ranges::count(text, '\n'), " is not valid ", encoding,
                     "; save the file as UTF-8");
    }
  }
  return text;
}

// The Damerau-Levenshtein distance (optimal string alignment).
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

// From 0 for equal words to 1. A substring counts half, so "slope" is near "slope_deg".
double NameDistance(const std::string& word, const std::string& name) {
  const std::string a = absl::AsciiStrToLower(word.substr(0, 100));
  const std::string b = absl::AsciiStrToLower(name.substr(0, 100));
  const double relative = static_cast<double>(EditDistance(a, b)) /
                          static_cast<double>(std::max({a.size(), b.size(), size_t{1}}));
  const bool is_substring =
      std::min(a.size(), b.size()) >= 3 && (absl::StrContains(a, b) || absl::StrContains(b, a));
  return is_substring ? relative / 2 : relative;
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
  // Read in blocks, because a pipe has no size.
  std::string bytes;
  std::array<char, 16384> block{};
  while (file.read(block.data(), block.size()).gcount() > 0) {
    bytes.append(block.data(), file.gcount());
    if (bytes.size() > kMaxFileBytes) {
      return Invalid("it is larger than ", kMaxFileBytes >> 20, " MiB; is it the right file?");
    }
  }
  if (file.bad()) return Invalid("it cannot be read: ", std::generic_category().message(errno));
  return bytes;
}

absl::StatusOr<std::string> DecodeText(const std::string& bytes) {
  RODASOLO_ASSIGN_OR_RETURN(std::string text, ConvertToUtf8(bytes, DetectEncoding(bytes)));
  absl::StrReplaceAll({{"\r\n", "\n"},
                       {"\r", "\n"},
                       {"\f", " "},
                       {"\u00A0", " "},
                       {"\u2007", " "},
                       {"\u2009", " "},
                       {"\u202F", " "},
                       {"\u200B", ""},
                       {"\uFEFF", ""}},
                      &text);
  const auto is_control = [](char c) { return absl::ascii_iscntrl(c) && c != '\n' && c != '\t'; };
  if (std::ranges::any_of(text, is_control)) return NotText();
  return text;
}

bool IsUtf8(const std::string& text) {
  return google::protobuf::internal::IsStructurallyValidUTF8(text);
}

std::string Quoted(const std::string& text) {
  const std::string start = Truncated(text, std::min(text.find('\n'), size_t{60}));
  return absl::StrCat("\"", IsUtf8(start) ? start : absl::CHexEscape(start),
                      start.size() < text.size() ? "..." : "", "\"");
}

std::string Suggest(const std::string& word, const std::vector<std::string>& names) {
  if (names.empty()) return "there are none to choose from";
  const std::string nearest = std::ranges::min(
      names, {}, [&](const std::string& name) { return NameDistance(word, name); });
  const std::string all = absl::StrJoin(names, ", ");
  if (NameDistance(word, nearest) < 0.4) return absl::StrCat("did you mean ", nearest, "?");
  return absl::StrCat("the nearest is ", nearest, ", and the choices are ", all);
}

void EscapeNonUtf8(std::string& path) {
  if (IsUtf8(path)) return;
  for (const unsigned char byte : std::exchange(path, {})) {
    path += byte < 0x80 ? std::string(1, static_cast<char>(byte)) : absl::StrFormat("%%%02X", byte);
  }
}

}  // namespace rodasolo
