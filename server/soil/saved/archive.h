// Saves and loads a soil's state through soil_state.proto. For each struct in the state, a soil
// defines `void Bind(Archive& io, T& value)`, which pairs the schema's fields with the members:
//   io("depth", rut.depth, "compaction", rut.compaction);
#pragma once

#include <google/protobuf/message.h>
#include <google/protobuf/reflection.h>

#include <cmath>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "base/error.h"
#include "boundary/query_sequencer.h"

namespace rodasolo {

// Copies values to or from one message. Loading fails on a missing field, a list of the wrong
// length, or a number that is not finite.
class Archive {
 public:
  using Message = google::protobuf::Message;
  using Binder = absl::FunctionRef<void(Archive&)>;

  // `kind` names a field of SoilState. A loaded query gets `epoch`, since epochs are not saved.
  static absl::StatusOr<std::string> Save(const std::string& kind, Binder bind);
  static absl::Status Load(const std::string& kind, std::string_view saved, uint64_t epoch,
                           Binder bind);

  template <typename Value, typename... Rest>
  void operator()(const std::string& name, Value&& value, Rest&&... rest) {
    if (ok()) Copy(FieldNamed(name), value);
    if constexpr (sizeof...(rest) > 0) (*this)(rest...);
  }

  bool loading() const { return loading_; }
  bool ok() const { return *ok_; }
  void Require(bool condition) { *ok_ &= condition || !loading_; }
  // Applies to this message and those within it.
  void LimitMagnitude(double limit) { max_magnitude_ = limit; }
  int SizeOf(const std::string& name) const { return Size(FieldNamed(name)); }

 private:
  using Field = const google::protobuf::FieldDescriptor*;

  Archive(Message& message, bool loading, bool& ok)
      : message_(&message), ok_(&ok), loading_(loading) {}

  const google::protobuf::Reflection& fields() const { return *message_->GetReflection(); }
  Field FieldNamed(const std::string& name) const;
  int Size(Field field) const { return fields().FieldSize(*message_, field); }
  // `index` selects one message of a repeated field.
  Archive Nested(Field field, int index = 0);

  template <typename Value, typename Get, typename Set>
  void CopyScalar(Field field, Value& value, Get get, Set set);
  void Copy(Field field, bool& value);
  void Copy(Field field, uint32_t& value);
  void Copy(Field field, uint64_t& value);
  void Copy(Field field, double& value);
  void Copy(Field field, std::string& bytes);
  void Copy(Field field, QuerySequencer& queries);

  template <typename Value>
  void Copy(Field field, Value& value) {
    if constexpr (std::ranges::range<Value>) {
      CopyNumbers(field, value);
    } else {
      Archive nested = Nested(field);
      Bind(nested, value);
    }
  }

  template <typename Item>
  void Copy(Field field, std::vector<Item>& items) {
    if constexpr (std::is_arithmetic_v<Item>) {
      if (loading_) items.resize(Size(field));
      CopyNumbers(field, items);
    } else {
      for (int i = 0; i < (loading_ ? Size(field) : std::ssize(items)) && ok(); ++i) {
        Archive nested = Nested(field, i);
        Bind(nested, loading_ ? items.emplace_back() : items[i]);
      }
    }
  }

  // A message that may be absent.
  template <typename Item>
  void Copy(Field field, std::optional<Item>& item) {
    if (loading_ && fields().HasField(*message_, field)) item.emplace();
    if (item) Copy(field, *item);
  }

  // Each message has its key in the field `id`.
  template <typename Item>
  void Copy(Field field, std::map<uint32_t, Item>& items) {
    auto next = items.begin();
    for (int i = 0; i < (loading_ ? Size(field) : std::ssize(items)) && ok(); ++i) {
      Archive nested = Nested(field, i);
      uint32_t id = loading_ ? 0 : (next++)->first;
      nested("id", id);
      Bind(nested, items[id]);
    }
  }

  template <typename Numbers>
  void CopyNumbers(Field field, Numbers& numbers) {
    using Number = std::ranges::range_value_t<Numbers>;
    const auto stored = fields().GetMutableRepeatedFieldRef<Number>(message_, field);
    if (!loading_) {
      for (const Number number : numbers) stored.Add(number);
      return;
    }
    Require(stored.size() == std::ranges::distance(numbers));
    int index = 0;
    for (Number& number : numbers) {
      if (!ok()) return;
      number = stored.Get(index++);
      Require(std::abs(static_cast<double>(number)) < max_magnitude_);
    }
  }

  Message* message_;
  bool* ok_;  // Shared with the enclosing archives.
  bool loading_;
  uint64_t epoch_ = 0;
  double max_magnitude_ = kInfinity;
};

template <typename State>
absl::StatusOr<std::string> SaveSoilState(const std::string& kind, State& state) {
  return Archive::Save(kind, [&](Archive& io) { Bind(io, state); });
}

template <typename State>
absl::StatusOr<State> LoadSoilState(const std::string& kind, std::string_view saved,
                                    uint64_t epoch) {
  State state;
  RODASOLO_RETURN_IF_ERROR(
      Archive::Load(kind, saved, epoch, [&](Archive& io) { Bind(io, state); }));
  return state;
}

}  // namespace rodasolo
