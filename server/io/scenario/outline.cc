#include "io/scenario/outline.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>

#include "absl/strings/ascii.h"

namespace rodasolo {
namespace {

// It follows indentation and brackets, and keeps the path from the top to the present token.
class OutlineScanner {
 public:
  using Taker = std::function<absl::Status(const RoverOutline&)>;

  OutlineScanner(std::string_view text, size_t max_listed, const Taker& take)
      : text_(text), max_listed_(max_listed), take_(take) {}

  absl::Status Scan() {
    while (at_ < text_.size() && status_.ok()) {
      if (!ScanToken()) return status_;
    }
    while (!path_.empty()) Leave();
    return status_;
  }

 private:
  enum class Kind : uint8_t { kKey, kItem, kFlowList, kFlowMap };
  // What the value at a place of the path stands for.
  enum class Role : uint8_t {
    kTop,
    kRovers,
    kRover,
    kPreset,
    kMerge,
    kWheels,
    kWheel,
    kName,
    kOther
  };

  struct Level {
    Kind kind;
    Role role;
    size_t column;
    std::string_view anchor;
  };

  static constexpr size_t kMaxDepth = 128;
  static constexpr size_t kMaxAnchors = 1024;

  Role role() const { return path_.empty() ? Role::kTop : path_.back().role; }
  bool IsBlank(size_t at) const { return at >= text_.size() || absl::ascii_isspace(text_[at]); }
  bool IsFlowMark(size_t at) const {
    const char c = at < text_.size() && brackets_ > 0 ? text_[at] : ' ';
    return c == ',' || c == '[' || c == ']' || c == '{' || c == '}';
  }

  // Returns false at syntax that it does not know.
  bool ScanToken() {
    const char c = text_[at_];
    if (c == '#') {
      at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
    } else if (IsBlank(at_)) {
      ++at_;
      if (c == '\n' || c == '\r') line_start_ = at_;
      starts_line_ = starts_line_ || line_start_ == at_;
    } else if (brackets_ > 0 && (c == ',' || c == ']' || c == '}')) {
      while (path_.back().kind == Kind::kKey || path_.back().kind == Kind::kItem) Leave();
      if (c != ',') Leave();
      ++at_;
    } else {
      return ScanNode(c) && path_.size() < kMaxDepth;
    }
    return true;
  }

  bool ScanNode(char c) {
    const size_t column = at_ - line_start_;
    const bool is_dash = c == '-' && brackets_ == 0 && IsBlank(at_ + 1);
    if (std::exchange(starts_line_, false) && brackets_ == 0) Unindent(column, is_dash);
    if (is_dash || (!path_.empty() && path_.back().kind == Kind::kFlowList)) EnterItem(column);
    if (is_dash) {
      ++at_;
    } else if (c == '[' || c == '{') {
      path_.push_back({c == '[' ? Kind::kFlowList : Kind::kFlowMap, role(), column});
      ++brackets_;
      ++at_;
    } else if (c == '&' || c == '*') {
      const size_t start = ++at_;
      while (!IsBlank(at_) && !IsFlowMark(at_)) ++at_;
      const std::string_view name = text_.substr(start, at_ - start);
      if (c == '*') UseAnchor(name);
      if (c == '&') anchors_.erase(name);
      if (c == '&' && !path_.empty()) path_.back().anchor = name;
    } else if (c == '|' || c == '>' || c == '?' || c == '!') {
      return false;
    } else {
      const std::string_view scalar = c == '"' || c == '\'' ? ReadQuoted(c) : ReadPlain();
      while (at_ < text_.size() && text_[at_] == ' ') ++at_;
      if (at_ < text_.size() && text_[at_] == ':') {
        ++at_;
        EnterKey(scalar, column);
      } else {
        SetValue(scalar);
      }
    }
    return true;
  }

  std::string_view ReadQuoted(char quote) {
    const size_t start = ++at_;
    for (; at_ < text_.size(); ++at_) {
      const bool escapes = quote == '"' ? text_[at_] == '\\' : text_.substr(at_, 2) == "''";
      if (!escapes && text_[at_] == quote) break;
      at_ += escapes;
    }
    return text_.substr(start, at_++ - start);
  }

  std::string_view ReadPlain() {
    const size_t start = at_++;
    size_t end = at_;
    for (; at_ < text_.size() && !IsFlowMark(at_); ++at_) {
      const char c = text_[at_];
      if (c == '\n' || c == '\r' || (c == '#' && IsBlank(at_ - 1))) break;
      if (c == ':' && (IsBlank(at_ + 1) || IsFlowMark(at_ + 1))) break;
      if (!IsBlank(at_)) end = at_ + 1;
    }
    return text_.substr(start, end - start);
  }

  // A list's dashes may stand in the same column as its key.
  void Unindent(size_t column, bool is_dash) {
    while (!path_.empty() && path_.back().column >= column) {
      if (is_dash && path_.back().kind == Kind::kKey && path_.back().column == column) break;
      Leave();
    }
  }

  void EnterItem(size_t column) {
    Role inner = Role::kOther;
    if (role() == Role::kRovers) inner = Role::kRover;
    if (role() == Role::kWheels && rover_.wheels.size() < max_listed_) {
      inner = Role::kWheel;
      rover_.wheels.emplace_back();
    }
    path_.push_back({Kind::kItem, inner, column});
  }

  void EnterKey(std::string_view key, size_t column) {
    Role inner = Role::kOther;
    if (role() == Role::kTop && key == "rovers") inner = Role::kRovers;
    if (role() == Role::kWheel && key == "name") inner = Role::kName;
    if (role() == Role::kWheel && key == "<<") rover_.has_unknown_base = true;
    if (role() == Role::kRover) {
      if (key == "preset") inner = Role::kPreset;
      if (key == "wheels") inner = Role::kWheels;
      if (key == "<<") inner = Role::kMerge;
      // A rover's own keys win over merged ones.
      if (inner == Role::kWheels) rover_.wheels.clear();
      if (inner == Role::kMerge) ++unresolved_merges_;
      if (key == "urdf") rover_.has_unknown_base = true;
    }
    path_.push_back({Kind::kKey, inner, column});
  }

  void SetValue(std::string_view scalar) {
    if (role() == Role::kPreset) rover_.preset = scalar;
    if (role() != Role::kName) return;
    rover_.wheels.back() = scalar;
    // With an escape or a word processor's quotes, it may yet be the name of a base's wheel.
    const auto is_literal = [](char c) { return c != '\\' && absl::ascii_isascii(c); };
    rover_.has_unknown_base |= !std::ranges::all_of(scalar, is_literal);
  }

  void UseAnchor(std::string_view name) {
    if (role() == Role::kOther || role() == Role::kTop || role() == Role::kRovers) return;
    const auto anchor = anchors_.find(name);
    if (anchor == anchors_.end() || role() == Role::kPreset || role() == Role::kName) {
      rover_.has_unknown_base = true;
    } else if (role() == Role::kWheels) {
      rover_.wheels = anchor->second.wheels;
      rover_.has_unknown_base |= anchor->second.has_unknown_base;
    } else {
      const RoverOutline& other = anchor->second;
      if (rover_.preset.empty()) rover_.preset = other.preset;
      if (!lists_wheels_) rover_.wheels = other.wheels;
      rover_.has_unknown_base |= other.has_unknown_base;
      unresolved_merges_ -= role() == Role::kMerge;
    }
  }

  void Leave() {
    const Level level = path_.back();
    path_.pop_back();
    if (level.kind == Kind::kFlowList || level.kind == Kind::kFlowMap) {
      --brackets_;
      return;
    }
    if (level.role != Role::kRover && level.role != Role::kWheels) return;
    lists_wheels_ = level.role == Role::kWheels;
    if (level.role == Role::kRover)
      rover_.has_unknown_base |= std::exchange(unresolved_merges_, 0) != 0;
    if (!level.anchor.empty() && anchors_.size() < kMaxAnchors) anchors_[level.anchor] = rover_;
    if (level.role == Role::kRover && status_.ok()) status_ = take_(std::exchange(rover_, {}));
  }

  const std::string_view text_;
  const size_t max_listed_;
  const Taker& take_;
  size_t at_ = 0;
  size_t line_start_ = 0;
  bool starts_line_ = true;
  int brackets_ = 0;  // Those that are open.
  std::vector<Level> path_;
  std::map<std::string_view, RoverOutline> anchors_;  // Of rovers, and of lists of wheels.
  absl::Status status_;

  // Of the present rover.
  RoverOutline rover_;
  bool lists_wheels_ = false;
  int unresolved_merges_ = 0;
};

}  // namespace

absl::Status OutlineRovers(std::string_view text, size_t max_listed,
                           const std::function<absl::Status(const RoverOutline&)>& take) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return OutlineScanner(text, max_listed, take).Scan();
}

}  // namespace rodasolo
