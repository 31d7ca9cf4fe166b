#include "io/scenario/overrides.h"

#include <map>
#include <set>
#include <vector>

#include "base/error.h"
#include "io/text/text.h"
#include "io/wire/fields.h"

namespace rodasolo {
namespace {

using google::protobuf::RepeatedPtrField;

const std::string& KeyOf(const v1::Wheel& wheel) { return wheel.name(); }
const std::string& KeyOf(const v1::Link& link) { return link.name(); }
const std::string& KeyOf(const v1::JointCoupling& coupling) { return coupling.link(); }

// Vectors are replaced whole. So are empty grousers, which are how a message sets the count to 0.
bool IsWholeValue(const Message& message) {
  return MinListLength(*message.GetDescriptor()) > 0 ||
         (message.GetDescriptor() == v1::Grousers::descriptor() && message.ByteSizeLong() == 0);
}

class OverrideMerger {
 public:
  explicit OverrideMerger(SourceMap& source) : source_(source) {}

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
      // A key in the file but not in the message is `none`, or 0 in a field without presence.
      if (skipped.contains(name) || (!is_set && !source_.lines.contains(from_field))) continue;
      source_.written_as[to_field] = from_field;

      if (!is_set) {
        reflection.ClearField(&base, field);
      } else if (field->is_repeated() || field->message_type() == nullptr ||
                 (IsWholeValue(reflection.GetMessage(changes, field)) &&
                  !SetsZeroInside(*field, from_field))) {
        reflection.SwapFields(&changes, &base, {field});
        // The swap moves a whole oneof, so the base's choice would otherwise be merged back.
        if (const auto* oneof = field->real_containing_oneof())
          reflection.ClearOneof(&changes, oneof);
      } else {
        Merge(*reflection.MutableMessage(&changes, field), from_field,
              *reflection.MutableMessage(&base, field), to_field);
      }
    }
  }

  // Merges each change into the part of the same name, after adding those that the base lacks.
  // `defaults`, if given, is first merged into every part, from `defaults_path` in the file.
  template <typename Part>
  void MergeParts(RepeatedPtrField<Part>& changes, RepeatedPtrField<Part>& base,
                  const std::string& path, const Part* defaults = nullptr,
                  const std::string& defaults_path = "") {
    std::map<std::string, int> unmatched;
    for (int i = 0; i < base.size(); ++i) {
      unmatched.emplace(KeyOf(base[i]), i);
      // A part that the file does not list has no index there, so errors use its name.
      source_.written_as[IndexPath(path, i)] = absl::StrCat(path, "[", KeyOf(base[i]), "]");
    }
    std::vector<int> targets;
    for (const Part& change : changes) {
      const auto found = unmatched.extract(KeyOf(change));
      const int target = found.empty() ? base.size() : found.mapped();
      if (found.empty()) base.Add();
      source_.written_as[IndexPath(path, target)] =
          IndexPath(path, static_cast<int>(targets.size()));
      targets.push_back(target);
    }
    for (int i = 0; defaults != nullptr && i < base.size(); ++i) {
      Part copy = *defaults;  // Merge consumes it.
      Merge(copy, defaults_path, base[i], IndexPath(path, i));
    }
    for (int i = 0; i < changes.size(); ++i) {
      Merge(changes[i], IndexPath(path, i), base[targets[i]], IndexPath(path, targets[i]));
    }
  }

 private:
  // True for `grousers: {height: 0}`, which must keep the base's count.
  bool SetsZeroInside(const FieldDescriptor& field, const std::string& path) const {
    const auto next = source_.lines.lower_bound(path + ".");
    return MinListLength(*field.message_type()) == 0 && next != source_.lines.end() &&
           next->first.starts_with(path + ".");
  }

  SourceMap& source_;
};

// A new part with no position is most likely a misspelling of one of the base's.
template <typename Part>
absl::Status CheckNewPartsArePlaced(const RepeatedPtrField<Part>& changes,
                                    const RepeatedPtrField<Part>& base, const std::string& path) {
  std::vector<std::string> names;
  for (const Part& part : base) names.push_back(part.name());
  const std::set<std::string> known(names.begin(), names.end());
  for (int i = 0; i < changes.size() && !base.empty(); ++i) {
    if (changes[i].has_position() || known.contains(changes[i].name())) continue;
    return InvalidField(IndexPath(path, i) + ".name", " is ", Quoted(changes[i].name()),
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

  OverrideMerger merger(source);
  merger.MergeParts(*changes.mutable_wheels(), *base.mutable_wheels(), wheels,
                    &changes.every_wheel(), JoinPath(path, "every_wheel"));
  merger.MergeParts(*changes.mutable_links(), *base.mutable_links(), links);
  if (source.removed.contains(couplings)) base.clear_couplings();
  merger.MergeParts(*changes.mutable_couplings(), *base.mutable_couplings(), couplings);

  if (!changes.name().empty()) base.set_name(changes.name());
  merger.Merge(changes, path, base, path,
               {"name", "preset", "urdf", "xacro_args", "package_paths", "skip_packages", "urdf_up",
                "urdf_forward", "every_wheel", "wheels", "links", "couplings"});
  return base;
}

}  // namespace rodasolo
