#include "io/scenario/outline.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>

#include "absl/strings/ascii.h"

namespace rodasolo {
namespace {

// Tracks indentation, brackets and the path from the root to the current token.
class OutlineScanner {
 public:
  using Callback = std::function<absl::Status(const RoverOutline&)>;

  OutlineScanner(std::string_view text, size_t max_listed, const Callback& take)
      : text_(text), max_listed_(max_listed), take_(take) {}

  absl::Status Scan() {
    while (pos_ < text_.size() && status_.ok()) {
      if (!ScanToken()) return status_;
    }
    while (!path_.empty()) Leave();
    return status_;
  }

 private:
  enum class Kind : uint8_t { kKey, kItem, kFlowList, kFlowMap };
  // What the value at one level of the path means in a scenario.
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
  bool IsFlowIndicator(size_t at) const {
    const char c = at < text_.size() && brackets_ > 0 ? text_[at] : ' ';
    return c == ',' || c == '[' || c == ']' || c == '{' || c == '}';
  }

  // Returns false at syntax that it does not know.
  bool ScanToken() {
    const char c = text_[pos_];
    if (c == '#') {
      pos_ = std::min(text_.find_first_of("\r\n", pos_), text_.size());
    } else if (IsBlank(pos_)) {
      ++pos_;
      if (c == '\n' || c == '\r') line_start_ = pos_;
      starts_line_ = starts_line_ || line_start_ == pos_;
    } else if (brackets_ > 0 && (c == ',' || c == ']' || c == '}')) {
      while (path_.back().kind == Kind::kKey || path_.back().kind == Kind::kItem) Leave();
      if (c != ',') Leave();
      ++pos_;
    } else {
      return ScanNode(c) && path_.size() < kMaxDepth;
    }
    return true;
  }

  bool ScanNode(char c) {
    const size_t column = pos_ - line_start_;
    const bool is_dash = c == '-' && brackets_ == 0 && IsBlank(pos_ + 1);
    if (std::exchange(starts_line_, false) && brackets_ == 0) Unindent(column, is_dash);
    if (is_dash || (!path_.empty() && path_.back().kind == Kind::kFlowList)) EnterItem(column);
    if (is_dash) {
      ++pos_;
    } else if (c == '[' || c == '{') {
      path_.push_back({c == '[' ? Kind::kFlowList : Kind::kFlowMap, role(), column});
      ++brackets_;
      ++pos_;
    } else if (c == '&' || c == '*') {
      const size_t start = ++pos_;
      while (!IsBlank(pos_) && !IsFlowIndicator(pos_)) ++pos_;
      const std::string_view name = text_.substr(start, pos_ - start);
      if (c == '*') UseAnchor(name);
      if (c == '&') anchors_.erase(name);
      if (c == '&' && !path_.empty()) path_.back().anchor = name;
    } else if (c == '|' || c == '>' || c == '?' || c == '!') {
      return false;
    } else {
      const std::string_view scalar = c == '"' || c == '\'' ? ReadQuoted(c) : ReadPlain();
      while (pos_ < text_.size() && text_[pos_] == ' ') ++pos_;
      if (pos_ < text_.size() && text_[pos_] == ':') {
        ++pos_;
        EnterKey(scalar, column);
      } else {
        SetValue(scalar);
      }
    }
    return true;
  }

  std::string_view ReadQuoted(char quote) {
    const size_t start = ++pos_;
    for (; pos_ < text_.size(); ++pos_) {
      const bool escapes = quote == '"' ? text_[pos_] == '\\' : text_.substr(pos_, 2) == "''";
      if (!escapes && text_[pos_] == quote) break;
      pos_ += escapes;
    }
    return text_.substr(start, pos_++ - start);
  }

  std::string_view ReadPlain() {
    const size_t start = pos_++;
    size_t end = pos_;
    for (; pos_ < text_.size() && !IsFlowIndicator(pos_); ++pos_) {
      const char c = text_[pos_];
      if (c == '\n' || c == '\r' || (c == '#' && IsBlank(pos_ - 1))) break;
      if (c == ':' && (IsBlank(pos_ + 1) || IsFlowIndicator(pos_ + 1))) break;
      if (!IsBlank(pos_)) end = pos_ + 1;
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
    if (key == "colliders") rover_.may_change_colliders = true;
    if (role() == Role::kTop && key == "rovers") inner = Role::kRovers;
    if (role() == Role::kWheel && key == "name") inner = Role::kName;
    if (role() == Role::kWheel && key == "<<") rover_.has_unknown_base = true;
    if (role() == Role::kRover) {
      if (key == "preset") inner = Role::kPreset;
      if (key == "wheels") inner = Role::kWheels;
      if (key == "<<") inner = Role::kMerge;
      // A rover's own keys override merged ones.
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
    // A name with an escape or typographic quotes may still match one of the base's wheels.
    const auto is_literal = [](char c) { return c != '\\' && absl::ascii_isascii(c); };
    rover_.has_unknown_base |= !std::ranges::all_of(scalar, is_literal);
  }

  void UseAnchor(std::string_view name) {
    rover_.may_change_colliders = true;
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
  const Callback& take_;
  size_t pos_ = 0;
  size_t line_start_ = 0;
  bool starts_line_ = true;
  int brackets_ = 0;  // How many are open.
  std::vector<Level> path_;
  std::map<std::string_view, RoverOutline> anchors_;  // Of rovers, and of lists of wheels.
  absl::Status status_;

  // The current rover.
  RoverOutline rover_;
  bool lists_wheels_ = false;
  int unresolved_merges_ = 0;
};

}  // namespace

absl::Status OutlineRovers(std::string_view text, size_t max_listed,
                           const std::function<absl::Status(const RoverOutline&)>& take) {
  return OutlineScanner(text, max_listed, take).Scan();
}

}  // namespace rodasolo
