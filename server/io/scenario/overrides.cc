#include "io/scenario/overrides.h"

#include <map>
#include <set>
#include <vector>

#include "base/error.h"
#include "io/scenario/fields.h"
#include "io/scenario/text.h"

namespace rodasolo {
namespace {

using google::protobuf::RepeatedPtrField;

const std::string& KeyOf(const v1::Wheel& wheel) { return wheel.name(); }
const std::string& KeyOf(const v1::Link& link) { return link.name(); }
const std::string& KeyOf(const v1::JointCoupling& coupling) { return coupling.link(); }

// A vector is one value. So are grousers with nothing set: a message has no other way to say 0.
bool IsWholeValue(const Message& message) {
  return ListFormOf(*message.GetDescriptor()) > 0 ||
         (message.GetDescriptor() == v1::Grousers::descriptor() && message.ByteSizeLong() == 0);
}

class Overrider {
 public:
  explicit Overrider(SourceMap& source) : source_(source) {}

  // `from` is where the file has `changes`, and `to` is where the loaded scenario has `base`.
  void Merge(Message& changes, const std::string& from, Message& base, const std::string& to,
             const std::set<std::string>& skipped = {}) {
    const auto& reflection = *base.GetReflection();
    for (int i = 0; i < base.GetDescriptor()->field_count(); ++i) {
      const FieldDescriptor* field = base.GetDescriptor()->field(i);
      const std::string name = NameOf(*field);
      const std::string from_field = JoinPath(from, name);
      const std::string to_field = JoinPath(to, name);
      const bool is_set = field->is_repeated() ? reflection.FieldSize(changes, field) > 0
                                               : reflection.HasField(changes, field);
      // A key that the file has and the message lacks is none, or a 0 that leaves no trace.
      if (skipped.contains(name) || (!is_set && !source_.lines.contains(from_field))) continue;
      source_.written_as[to_field] = from_field;

      if (!is_set) {
        reflection.ClearField(&base, field);
      } else if (field->is_repeated() || field->message_type() == nullptr ||
                 (IsWholeValue(reflection.GetMessage(changes, field)) &&
                  !SetsZeroInside(*field, from_field))) {
        Move(*field, changes, base);
      } else {
        Merge(*reflection.MutableMessage(&changes, field), from_field,
              *reflection.MutableMessage(&base, field), to_field);
      }
    }
  }

  // Until a change claims it, a part of the base goes by its name, since the file has no index.
  template <typename Part>
  void NameParts(const RepeatedPtrField<Part>& base, const std::string& path) {
    for (int i = 0; i < base.size(); ++i) {
      source_.written_as[IndexPath(path, i)] = absl::StrCat(path, "[", KeyOf(base[i]), "]");
    }
  }

  // Appends a blank part for each change that names none of the base's.
  template <typename Part>
  std::vector<int> Match(const RepeatedPtrField<Part>& changes, RepeatedPtrField<Part>& base,
                         const std::string& path) {
    NameParts(base, path);
    std::map<std::string, int> unclaimed;
    for (int i = 0; i < base.size(); ++i) unclaimed.emplace(KeyOf(base[i]), i);
    std::vector<int> targets;
    for (const Part& change : changes) {
      const auto found = unclaimed.extract(KeyOf(change));
      const int target = found.empty() ? base.size() : found.mapped();
      if (found.empty()) base.Add();
      source_.written_as[IndexPath(path, target)] =
          IndexPath(path, static_cast<int>(targets.size()));
      targets.push_back(target);
    }
    return targets;
  }

  template <typename Part>
  void MergeParts(RepeatedPtrField<Part>& changes, const std::vector<int>& targets,
                  RepeatedPtrField<Part>& base, const std::string& path) {
    for (int i = 0; i < changes.size(); ++i) {
      Merge(changes[i], IndexPath(path, i), base[targets[i]], IndexPath(path, targets[i]));
    }
  }

 private:
  // As `grousers: {height: 0}` does, which keeps the count.
  bool SetsZeroInside(const FieldDescriptor& field, const std::string& path) const {
    const auto next = source_.lines.lower_bound(path + ".");
    return ListFormOf(*field.message_type()) == 0 && next != source_.lines.end() &&
           next->first.starts_with(path + ".");
  }

  static void Move(const FieldDescriptor& field, Message& from, Message& to) {
    to.GetReflection()->SwapFields(&from, &to, {&field});
  }

  SourceMap& source_;
};

template <typename Part>
std::vector<std::string> KeysOfParts(const RepeatedPtrField<Part>& parts) {
  std::vector<std::string> keys;
  for (const Part& part : parts) keys.push_back(KeyOf(part));
  return keys;
}

// A part that the base lacks and that has no position is most likely a misspelt name.
template <typename Part>
absl::Status CheckNewPartsArePlaced(const RepeatedPtrField<Part>& changes,
                                    const RepeatedPtrField<Part>& base, const std::string& path) {
  const std::vector<std::string> names = KeysOfParts(base);
  const std::set<std::string> known(names.begin(), names.end());
  for (int i = 0; i < changes.size() && !base.empty(); ++i) {
    if (changes[i].has_position() || known.contains(changes[i].name())) continue;
    return Invalid(IndexPath(path, i), ".name is ", Quoted(changes[i].name()),
                   ", which the base lacks, and a new one needs a position; ",
                   Suggest(changes[i].name(), names));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::Rover> ApplyOverrides(v1::Rover base, v1::Rover changes, const std::string& path,
                                         SourceMap& source) {
  const std::string wheels = JoinPath(path, "wheels");
  const std::string links = JoinPath(path, "links");
  const std::string couplings = JoinPath(path, "couplings");
  RODASOLO_RETURN_IF_ERROR(CheckNewPartsArePlaced(changes.wheels(), base.wheels(), wheels));
  RODASOLO_RETURN_IF_ERROR(CheckNewPartsArePlaced(changes.links(), base.links(), links));

  Overrider overrider(source);
  const auto wheel_targets = overrider.Match(changes.wheels(), *base.mutable_wheels(), wheels);
  for (int i = 0; i < base.wheels_size(); ++i) {
    v1::Wheel every_wheel = changes.every_wheel();
    overrider.Merge(every_wheel, JoinPath(path, "every_wheel"), *base.mutable_wheels(i),
                    IndexPath(wheels, i));
  }
  overrider.MergeParts(*changes.mutable_wheels(), wheel_targets, *base.mutable_wheels(), wheels);

  const auto link_targets = overrider.Match(changes.links(), *base.mutable_links(), links);
  overrider.MergeParts(*changes.mutable_links(), link_targets, *base.mutable_links(), links);

  if (source.removed.contains(couplings)) base.clear_couplings();
  const auto targets = overrider.Match(changes.couplings(), *base.mutable_couplings(), couplings);
  overrider.MergeParts(*changes.mutable_couplings(), targets, *base.mutable_couplings(), couplings);

  if (!changes.name().empty()) base.set_name(changes.name());
  overrider.Merge(changes, path, base, path,
                  {"name", "preset", "urdf", "every_wheel", "wheels", "links", "couplings"});
  return base;
}

}  // namespace rodasolo
