#include "io/scenario/yaml_tree.h"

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
#include "base/error.h"
#include "base/resource_limits.h"
#include "io/scenario/yaml_syntax.h"

namespace rodasolo {
namespace {

constexpr size_t kDeepestNesting = 32;
constexpr size_t kLargestAliasWeight = 2'000'000;
constexpr int kMaxBlankDocuments = 8;

// The parser can be stopped only by an exception.
class TreeFault : public std::runtime_error {
 public:
  TreeFault(int line, const std::string& text) : std::runtime_error(text), line_(line) {}
  int line() const { return line_; }

 private:
  int line_;
};

// A word processor's quotes mean nothing to YAML, which would keep them in the value.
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
  TreeBuilder(std::string_view text, std::stop_token stop) : stop_(std::move(stop)), text_(text) {}

  YamlNodePtr root() const { return root_; }
  // The line of the innermost [ or { that is still open, or 0.
  int open_bracket_line() const {
    return open_.empty() || !open_.back().flow ? 0 : open_.back().node.line;
  }

  void OnDocumentStart(const YAML::Mark& mark) override { document_line_ = mark.line + 1; }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const std::string_view here = text_.substr(std::min<size_t>(mark.pos, text_.size()), 4);
    const bool written =
        here.starts_with('~') || absl::AsciiStrToLower(std::string(here)) == "null";
    Add({.kind = written ? YamlNode::Kind::kNull : YamlNode::Kind::kBlank, .line = mark.line + 1},
        anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end())
      throw TreeFault(mark.line + 1, "an alias is inside its own anchor");
    alias_weight_ += found->second->weight;
    if (alias_weight_ > kLargestAliasWeight) {
      throw TreeFault(mark.line + 1, "the aliases expand to millions of values; nest them less");
    }
    Attach(found->second);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    YamlNode node{.kind = YamlNode::Kind::kScalar, .line = mark.line + 1, .text = value};
    node.quoted = tag == "!" || StripSmartQuotes(node.text);
    node.weight += value.size() / 16;
    const auto at = static_cast<size_t>(mark.pos);
    node.after_space = at >= 1 && at <= text_.size() && text_[at - 1] == ' ';
    node.after_digit_comma = at >= 2 && at < text_.size() && text_[at - 1] == ',' &&
                             absl::ascii_isdigit(text_[at - 2]) && absl::ascii_isdigit(text_[at]);
    Add(std::move(node), anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    Open(YamlNode::Kind::kList, mark, anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    Open(YamlNode::Kind::kMap, mark, anchor, style);
  }
  void OnSequenceEnd() override { Close(); }
  void OnMapEnd() override { Close(); }

 private:
  struct OpenNode {
    YamlNode node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    bool flow = false;
    YamlNodePtr key;  // It waits for its value.
  };

  void Open(YamlNode::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor,
            YAML::EmitterStyle::value style) {
    if (open_.size() == kDeepestNesting) {
      throw TreeFault(mark.line + 1, absl::StrCat("it is nested over ", kDeepestNesting, " deep"));
    }
    open_.push_back({.node = {.kind = kind, .line = mark.line + 1},
                     .anchor = anchor,
                     .flow = style == YAML::EmitterStyle::Flow});
  }

  void Close() {
    OpenNode last = std::move(open_.back());
    open_.pop_back();
    if (last.node.kind == YamlNode::Kind::kMap) ExpandMergeKeys(last.node.entries);
    Add(std::move(last.node), last.anchor);
  }

  // A map's own keys win over merged ones, and earlier merged ones over later.
  static void ExpandMergeKeys(std::vector<YamlEntry>& entries) {
    std::vector<YamlEntry> kept;
    std::vector<YamlNodePtr> merged;
    std::set<std::string> keys;
    for (const YamlEntry& entry : entries) {
      if (entry.key->text != "<<") {
        kept.push_back(entry);
        keys.insert(entry.key->text);
      } else if (entry.value->kind == YamlNode::Kind::kList) {
        for (const YamlEntry& item : entry.value->entries) merged.push_back(item.value);
      } else {
        merged.push_back(entry.value);
      }
    }
    for (const YamlNodePtr& map : merged) {
      if (map->kind != YamlNode::Kind::kMap) {
        throw TreeFault(map->line, "<< must be given keys to merge, as in <<: *name");
      }
      for (const YamlEntry& entry : map->entries) {
        if (keys.insert(entry.key->text).second) kept.push_back(entry);
      }
    }
    entries = std::move(kept);
  }

  void Add(YamlNode node, YAML::anchor_t anchor) {
    if (stop_.stop_requested()) throw TreeFault(node.line, "the call was cancelled");
    const auto shared = std::make_shared<const YamlNode>(std::move(node));
    if (anchor != YAML::NullAnchor) anchors_[anchor] = shared;
    Attach(shared);
  }

  void Attach(const YamlNodePtr& node) {
    if (open_.empty()) {
      if (node->kind == YamlNode::Kind::kBlank) return;
      if (root_->kind != YamlNode::Kind::kBlank) {
        throw TreeFault(document_line_,
                        "a second document starts here; a file holds one, so "
                        "remove the --- or the stray text, or split the file");
      }
      root_ = node;
      return;
    }
    OpenNode& parent = open_.back();
    parent.node.weight += node->weight;
    if (parent.node.kind == YamlNode::Kind::kList || parent.key != nullptr) {
      parent.node.entries.push_back({.key = std::move(parent.key), .value = node});
      parent.key = nullptr;
    } else if (node->kind == YamlNode::Kind::kScalar) {
      parent.key = node;
    } else {
      throw TreeFault(node->line, "a key is missing here; write key: value");
    }
  }

  std::stop_token stop_;
  std::string_view text_;
  YamlNodePtr root_ = std::make_shared<const YamlNode>();
  std::vector<OpenNode> open_;
  std::map<YAML::anchor_t, YamlNodePtr> anchors_;
  size_t alias_weight_ = 0;
  int document_line_ = 0;
};

}  // namespace

absl::StatusOr<YamlNodePtr> ParseYamlTree(std::string text, const SourceMap& source,
                                          const ResourceLimits& limits) {
  // The parser may queue a whole list before it gives one node.
  constexpr uint64_t kBytesOfItem = 300;
  const auto items = std::ranges::count_if(
      text, [](char c) { return c == ',' || c == '[' || c == '{' || c == ':' || c == '\n'; });
  RODASOLO_RETURN_IF_ERROR(
      Prefixed(limits.CheckMemory(items * kBytesOfItem), source.Place(0), "the text "));
  RODASOLO_RETURN_IF_ERROR(PrepareYamlText(text, source));
  std::istringstream stream(text);
  TreeBuilder builder(text, limits.stop);
  try {
    YAML::Parser parser(stream);
    // Bounded, since the parser finds endless blank documents at a stray comma.
    for (int count = 0; parser.HandleNextDocument(builder); ++count) {
      if (count == kMaxBlankDocuments) {
        return Invalid(source.Place(0), "a stray comma or --- stands outside its keys; remove it");
      }
    }
  } catch (const TreeFault& fault) {
    return Invalid(source.Place(fault.line()), fault.what());
  } catch (const YAML::Exception& fault) {
    if (const int line = builder.open_bracket_line();
        line > 0 && (fault.msg == YAML::ErrorMsg::END_OF_MAP_FLOW ||
                     fault.msg == YAML::ErrorMsg::END_OF_SEQ_FLOW)) {
      return Invalid(source.Place(line),
                     "the bracket opened here is not closed, or a comma is "
                     "missing inside it");
    }
    return Invalid(source.Place(fault.mark.line + 1), ExplainSyntax(fault.msg));
  }
  return builder.root();
}

}  // namespace rodasolo
