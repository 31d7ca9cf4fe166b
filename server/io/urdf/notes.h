// Warnings about what an import ignored or assumed.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace rodasolo {

// Repeats are merged into one line.
class ImportNotes {
 public:
  // The line reads "text: subject, subject".
  void Add(const std::string& text, const std::string& subject = "") {
    const auto known = std::find(texts_.begin(), texts_.end(), text);
    if (known == texts_.end()) {
      texts_.push_back(text);
      lines_.push_back(subject.empty() ? text : text + ": " + subject);
    } else if (!subject.empty()) {
      lines_[known - texts_.begin()] += ", " + subject;
    }
  }

  const std::vector<std::string>& lines() const { return lines_; }

 private:
  std::vector<std::string> texts_;
  std::vector<std::string> lines_;
};

}  // namespace rodasolo
