#include "io/urdf/file/bodies.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

namespace rodasolo {

bool UrdfBody::NameContains(std::initializer_list<const char*> words) const {
  const std::string names = absl::AsciiStrToLower(name + " " + joint.name);
  return std::ranges::any_of(words,
                             [&](const char* word) { return absl::StrContains(names, word); });
}

std::vector<std::string> WordsOfName(const std::string& name) {
  std::string spaced;
  char last = ' ';
  for (const char letter : name) {
    if (absl::ascii_islower(last) && absl::ascii_isupper(letter)) spaced += ' ';
    spaced += absl::ascii_isalpha(letter) ? absl::ascii_tolower(letter) : ' ';
    last = letter;
  }
  return absl::StrSplit(spaced, ' ', absl::SkipEmpty());
}

bool HasWord(const std::string& name, std::initializer_list<std::string_view> words) {
  const std::vector<std::string> own = WordsOfName(name);
  return std::ranges::find_first_of(own, words) != own.end();
}

bool IsBeyond(const UrdfBodies& bodies, int body, int ancestor) {
  while (body > ancestor) body = bodies[body].parent;
  return body == ancestor;
}

std::vector<int> MergeBodies(const std::vector<bool>& marked, UrdfBodies& bodies) {
  UrdfBodies kept;
  std::vector<int> moved(bodies.size());
  for (size_t i = 0; i < bodies.size(); ++i) {
    UrdfBody& body = bodies[i];
    if (i > 0 && marked[i]) {
      moved[i] = moved[body.parent];
      UrdfBody& into = kept[moved[i]];
      into.mass.Add(body.mass);
      into.collisions.insert(into.collisions.end(), body.collisions.begin(), body.collisions.end());
      into.visuals.insert(into.visuals.end(), body.visuals.begin(), body.visuals.end());
      continue;
    }
    moved[i] = static_cast<int>(kept.size());
    body.children.clear();
    if (i > 0) {
      body.parent = moved[body.parent];
      kept[body.parent].children.push_back(moved[i]);
    }
    kept.push_back(std::move(body));
  }
  bodies = std::move(kept);
  return moved;
}

void RotateBodies(const Mat3& rotation, UrdfBodies& bodies) {
  for (UrdfBody& body : bodies) {
    body.joint.position = rotation * body.joint.position;
    body.joint.axis = rotation * body.joint.axis;
    body.mass.center = rotation * body.mass.center;
    body.mass.inertia = rotation * body.mass.inertia * rotation.transpose();
    if (body.grip) body.grip->direction = rotation * body.grip->direction;
    for (std::vector<UrdfShape>* shapes : {&body.collisions, &body.visuals}) {
      for (UrdfShape& shape : *shapes) {
        shape.center = rotation * shape.center;
        shape.axes = rotation * shape.axes;
      }
    }
  }
}

}  // namespace rodasolo
