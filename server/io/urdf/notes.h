// Warnings about what an import ignored or assumed.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace rodasolo {

// The first few names, and the number of the rest.
inline std::string ShortList(const std::vector<std::string>& names) {
  constexpr int kMaxListed = 8;
  if (std::ssize(names) <= kMaxListed) return absl::StrJoin(names, ", ");
  return absl::StrCat(absl::StrJoin(names.begin(), names.begin() + kMaxListed - 1, ", "), " and ",
                      names.size() - (kMaxListed - 1), " more");
}

// Repeats are merged into one line.
class ImportNotes {
 public:
  // The line reads "text: subject, subject".
  void Add(const std::string& text, const std::string& subject = "") {
    auto note = std::ranges::find(notes_, text, &Note::text);
    if (note == notes_.end()) note = notes_.insert(note, {text, {}});
    if (subject.empty() || (!note->subjects.empty() && note->subjects.back() == subject)) return;
    note->subjects.push_back(subject);
  }

  std::vector<std::string> lines() const {
    std::vector<std::string> lines;
    lines.reserve(notes_.size());
    for (const auto& [text, subjects] : notes_) {
      lines.push_back(subjects.empty() ? text : absl::StrCat(text, ": ", ShortList(subjects)));
    }
    return lines;
  }

 private:
  struct Note {
    std::string text;
    std::vector<std::string> subjects;
  };

  std::vector<Note> notes_;
};

}  // namespace rodasolo
