#include "io/yaml/tree.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "base/error.h"
#include "io/text/text.h"

namespace rodasolo {
namespace {

constexpr size_t kMaxNestingDepth = 32;
constexpr size_t kMaxAliasSize = 2'000'000;
constexpr int kMaxBlankDocuments = 8;

// The parser can be stopped only by an exception.
class ParseError : public std::runtime_error {
 public:
  ParseError(int line, const std::string& text) : std::runtime_error(text), line_(line) {}
  int line() const { return line_; }

 private:
  int line_;
};

// Scenarios may use typographic quotes, which YAML would keep as part of the value.
bool StripSmartQuotes(std::string& text) {
  const auto is_quote = [](std::string_view c) {
    return c == "“" || c == "”" || c == "„" || c == "‘" || c == "’";
  };
  const std::string_view all = text;
  if (all.size() < 6 || !is_quote(all.substr(0, 3)) || !is_quote(all.substr(all.size() - 3))) {
    return false;
  }
  text = text.substr(3, text.size() - 6);
  return true;
}

class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(std::string_view text, bool has_lines, std::stop_token stop)
      : stop_(std::move(stop)), text_(text), has_lines_(has_lines) {}

  YamlNodePtr root() const { return root_; }
  // The line of the innermost [ or { that is still open, or 0.
  int open_bracket_line() const {
    return open_.empty() || !open_.back().flow ? 0 : open_.back().node.line;
  }

  void OnDocumentStart(const YAML::Mark& mark) override { document_line_ = mark.line + 1; }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const std::string_view here = text_.substr(std::min<size_t>(mark.pos, text_.size()), 4);
    const std::string word(here.starts_with('~') ? "~" : here);
    const bool written = word == "~" || absl::AsciiStrToLower(word) == "null";
    Add({.kind = written ? NodeKind::kNull : NodeKind::kBlank,
         .line = mark.line + 1,
         .text = written ? word : ""},
        anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end())
      throw ParseError(mark.line + 1, "an alias is inside its own anchor");
    alias_size_ += found->second->expanded_size;
    if (alias_size_ > kMaxAliasSize) {
      throw ParseError(mark.line + 1, "the aliases expand to millions of values; nest them less");
    }
    Attach(found->second);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    YamlNode node{.kind = NodeKind::kScalar, .line = mark.line + 1, .text = value};
    node.quoted = tag == "!" || StripSmartQuotes(node.text);
    node.expanded_size += value.size() / 16;
    const auto at = static_cast<size_t>(mark.pos);
    node.after_space = at >= 1 && at <= text_.size() && text_[at - 1] == ' ';
    node.after_digit_comma = at >= 2 && at < text_.size() && text_[at - 1] == ',' &&
                             absl::ascii_isdigit(text_[at - 2]) && absl::ascii_isdigit(text_[at]);
    Add(std::move(node), anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    Open(NodeKind::kList, mark, anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    Open(NodeKind::kMap, mark, anchor, style);
  }
  void OnSequenceEnd() override { Close(); }
  void OnMapEnd() override { Close(); }

 private:
  struct OpenNode {
    YamlNode node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    bool flow = false;
    YamlNodePtr key;  // A key whose value has not been parsed yet.
  };

  void Open(NodeKind kind, const YAML::Mark& mark, YAML::anchor_t anchor,
            YAML::EmitterStyle::value style) {
    if (open_.size() == kMaxNestingDepth) {
      throw ParseError(mark.line + 1,
                       absl::StrCat("it is nested over ", kMaxNestingDepth, " deep"));
    }
    open_.push_back({.node = {.kind = kind, .line = mark.line + 1},
                     .anchor = anchor,
                     .flow = style == YAML::EmitterStyle::Flow});
  }

  void Close() {
    OpenNode last = std::move(open_.back());
    open_.pop_back();
    if (last.node.kind == NodeKind::kMap) ExpandMergeKeys(last.node.entries);
    Add(std::move(last.node), last.anchor);
  }

  // A map's own keys override merged ones, and earlier merged keys override later ones.
  static void ExpandMergeKeys(std::vector<YamlEntry>& entries) {
    std::vector<YamlEntry> kept;
    std::vector<YamlNodePtr> merged;
    std::set<std::string> keys;
    for (const YamlEntry& entry : entries) {
      if (entry.key->text != "<<") {
        kept.push_back(entry);
        keys.insert(entry.key->text);
      } else if (entry.value->kind == NodeKind::kList) {
        for (const YamlEntry& item : entry.value->entries) merged.push_back(item.value);
      } else {
        merged.push_back(entry.value);
      }
    }
    for (const YamlNodePtr& map : merged) {
      if (map->kind != NodeKind::kMap) {
        throw ParseError(map->line, "<< must be given keys to merge, as in <<: *name");
      }
      for (const YamlEntry& entry : map->entries) {
        if (keys.insert(entry.key->text).second) kept.push_back(entry);
      }
    }
    entries = std::move(kept);
  }

  void Add(YamlNode node, YAML::anchor_t anchor) {
    if (stop_.stop_requested()) throw ParseError(node.line, "the call was cancelled");
    if (!has_lines_) node.line = 0;
    const auto shared = std::make_shared<const YamlNode>(std::move(node));
    if (anchor != YAML::NullAnchor) anchors_[anchor] = shared;
    Attach(shared);
  }

  void Attach(const YamlNodePtr& node) {
    if (open_.empty()) {
      if (node->kind == NodeKind::kBlank) return;
      if (root_->kind != NodeKind::kBlank) {
        throw ParseError(document_line_,
                         "a second document starts here; a file holds one, so "
                         "remove the --- or the stray text, or split the file");
      }
      root_ = node;
      return;
    }
    OpenNode& parent = open_.back();
    parent.node.expanded_size += node->expanded_size;
    if (parent.node.kind == NodeKind::kList || parent.key != nullptr) {
      parent.node.entries.push_back({.key = std::move(parent.key), .value = node});
      parent.key = nullptr;
    } else if (node->kind == NodeKind::kScalar) {
      parent.key = node;
    } else {
      throw ParseError(node->line, "a key is missing here; write key: value");
    }
  }

  std::stop_token stop_;
  std::string_view text_;
  bool has_lines_;
  YamlNodePtr root_ = std::make_shared<const YamlNode>();
  std::vector<OpenNode> open_;
  std::map<YAML::anchor_t, YamlNodePtr> anchors_;
  size_t alias_size_ = 0;
  int document_line_ = 0;
};

// Rejects the lines that the parser would silently misread, or reject without saying why.
absl::Status CheckLineStarts(const std::string& text, const SourceMap& source) {
  const bool is_json = text.find('{') == text.find_first_not_of(" \t\n");
  int number = 0;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    const size_t start = line.find_first_not_of(" \t");
    if (start == std::string::npos || line[start] == '#') continue;
    if (!is_json && line.find('\t') < start) {
      return Invalid(source.Place(number), "this line is indented with a tab; use spaces");
    }
    if (line.substr(start, 2) == "//" || line.substr(start, 2) == "/*") {
      return Invalid(source.Place(number), "a comment starts with #, not with a slash");
    }
  }
  return absl::OkStatus();
}

std::string ExplainSyntax(const std::string& message) {
  namespace msg = YAML::ErrorMsg;
  if (message == msg::MAP_VALUE) {
    return "a key cannot stand here; check the indentation (spaces, not tabs), and that each key "
           "on this line and the one above has a colon and a space after it";
  }
  if (message == msg::END_OF_MAP || message == msg::END_OF_SEQ || message == msg::BLOCK_ENTRY) {
    return "this line does not fit those above it; check its indentation, dashes and quotes";
  }
  if (message == msg::FLOW_END) return "this bracket matches none that is open";
  if (message == msg::UNKNOWN_TOKEN) return "YAML reserves ` and @; remove it, or quote the value";
  if (message == msg::EOF_IN_SCALAR) return "a quote is never closed";
  if (message.starts_with(msg::INVALID_ESCAPE) || message == msg::INVALID_HEX) {
    return "a backslash in double quotes starts an escape; use / in a path, or single quotes";
  }
  if (message.starts_with(msg::INVALID_UNICODE)) {
    return "surrogate escapes such as \\ud83d are not supported; write the character itself";
  }
  return absl::StrCat("it is not valid YAML or JSON: ", Quoted(message));
}

}  // namespace

absl::StatusOr<YamlNodePtr> ParseYamlTree(std::string text, const SourceMap& source,
                                          const ResourceLimits& limits) {
  // The parser may buffer a whole list before it emits a node.
  constexpr uint64_t kBytesPerItem = 300;
  const auto items = std::ranges::count_if(
      text, [](char c) { return c == ',' || c == '[' || c == '{' || c == ':' || c == '\n'; });
  RODASOLO_RETURN_IF_ERROR(
      Prefixed(limits.CheckMemory(items * kBytesPerItem), source.Place(0), "the text "));
  RODASOLO_RETURN_IF_ERROR(CheckLineStarts(text, source));
  // The parser reports an unclosed quote only if the text does not end with a newline.
  absl::StripTrailingAsciiWhitespace(&text);
  std::istringstream stream(text);
  // A client sends a dictionary as one line of JSON, whose number would mean nothing to its user.
  const bool has_lines =
      !source.file.empty() || !text.starts_with("{\"") || text.find('\n') != std::string::npos;
  TreeBuilder builder(text, has_lines, limits.stop);
  try {
    YAML::Parser parser(stream);
    // At a stray comma, the parser emits blank documents forever.
    for (int count = 0; parser.HandleNextDocument(builder); ++count) {
      if (count == kMaxBlankDocuments) {
        return Invalid(source.Place(0), "a stray comma or --- stands outside its keys; remove it");
      }
    }
  } catch (const ParseError& error) {
    return Invalid(source.Place(has_lines ? error.line() : 0), error.what());
  } catch (const YAML::Exception& error) {
    if (const int line = builder.open_bracket_line();
        line > 0 && (error.msg == YAML::ErrorMsg::END_OF_MAP_FLOW ||
                     error.msg == YAML::ErrorMsg::END_OF_SEQ_FLOW)) {
      return Invalid(source.Place(line),
                     "the bracket opened here is not closed, or a comma is "
                     "missing inside it");
    }
    return Invalid(source.Place(error.mark.line + 1), ExplainSyntax(error.msg));
  }
  return builder.root();
}

}  // namespace rodasolo
