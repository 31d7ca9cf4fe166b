#include "io/wire/parse_cost.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/wire_format.h>
#include <google/protobuf/wire_format_lite.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

#include "rodasolo/v1/contact.pb.h"
#include "rodasolo/v1/rover.pb.h"
#include "rodasolo/v1/soil_setup.pb.h"

namespace rodasolo {
namespace {

using google::protobuf::internal::WireFormat;
using google::protobuf::internal::WireFormatLite;

// Bytes. An array that doubles as it grows may hold twice its elements.
constexpr uint64_t kBytesPerElement = 16;
constexpr uint64_t kBytesPerObject = 16 + kBytesPerElement;  // The allocator's, and a pointer.
constexpr uint64_t kBytesPerString = 48 + kBytesPerObject;
constexpr uint64_t kBytesPerUnknownField = 64 + kBytesPerString;

struct TagCost;
using TagCosts = std::vector<TagCost>;  // Of one message type, by tag.

// The default is the cost of an unknown field, which protobuf also stores.
struct TagCost {
  uint64_t fixed = kBytesPerUnknownField;
  uint64_t per_byte = 1;  // Of a length-delimited value.
  const TagCosts* submessage = nullptr;
  bool is_wheel = false;
  bool is_rover = false;
  bool is_body = false;
};

const TagCosts& BuildTagCosts(const google::protobuf::Descriptor& type,
                              std::map<const google::protobuf::Descriptor*, TagCosts>& known) {
  const auto [entry, is_new] = known.try_emplace(&type);
  TagCosts& costs = entry->second;
  for (int i = 0; is_new && i < type.field_count(); ++i) {
    const google::protobuf::FieldDescriptor& field = *type.field(i);
    const auto cost_of = [&](WireFormatLite::WireType wire_type) -> TagCost& {
      const size_t tag = WireFormatLite::MakeTag(field.number(), wire_type);
      costs.resize(std::max(costs.size(), tag + 1));
      return costs[tag];
    };
    const WireFormatLite::WireType wire_type = WireFormat::WireTypeForFieldType(field.type());
    if (field.is_map()) {
      // An entry is a node of a hash table. Reflection copies it into a message of its own.
      cost_of(wire_type) = {.fixed = 6 * kBytesPerString, .per_byte = 2};
    } else if (const google::protobuf::Descriptor* inner = field.message_type()) {
      const auto* empty =
          google::protobuf::MessageFactory::generated_factory()->GetPrototype(inner);
      const bool is_wheel = inner == v1::Wheel::descriptor() ||
                            inner == v1::WheelShape::descriptor() ||
                            inner == v1::WheelState::descriptor();
      const bool is_body =
          inner == v1::ColliderShape::descriptor() || inner == v1::BodyState::descriptor();
      cost_of(wire_type) = {.fixed = empty->SpaceUsedLong() + kBytesPerObject,
                            .submessage = &BuildTagCosts(*inner, known),
                            .is_wheel = is_wheel && field.is_repeated(),
                            .is_rover = inner == v1::Rover::descriptor() && field.is_repeated(),
                            .is_body = is_body && field.is_repeated()};
    } else if (wire_type == WireFormatLite::WIRETYPE_LENGTH_DELIMITED) {
      cost_of(wire_type) = {.fixed = kBytesPerString};
    } else if (field.is_repeated()) {
      cost_of(wire_type) = {.fixed = kBytesPerElement};
      // A packed varint may be a single byte.
      cost_of(WireFormatLite::WIRETYPE_LENGTH_DELIMITED) = {
          .fixed = kBytesPerObject,
          .per_byte = wire_type == WireFormatLite::WIRETYPE_VARINT ? kBytesPerElement : 2};
    } else {
      cost_of(wire_type) = {.fixed = 0};
    }
  }
  return costs;
}

const TagCosts& TagCostsOf(const google::protobuf::Descriptor& type) {
  static std::mutex mutex;
  // Never destroyed, since a static solver may still be answering at exit.
  static auto& known = *new std::map<const google::protobuf::Descriptor*, TagCosts>;
  const std::lock_guard lock(mutex);
  return BuildTagCosts(type, known);
}

struct CostTotals {
  uint64_t bytes = 0;
  uint64_t wheels = 0;
  uint64_t rovers = 0;
  uint64_t bodies = 0;
};

// Reads to the input's current limit. Returns false if the bytes are malformed.
bool AddFieldCosts(const TagCosts& costs, google::protobuf::io::CodedInputStream& input,
                   CostTotals& totals) {
  static constexpr TagCost kUnknown;
  while (const uint32_t tag = input.ReadTag()) {
    const TagCost& cost = tag < costs.size() ? costs[tag] : kUnknown;
    totals.bytes += cost.fixed;
    totals.wheels += cost.is_wheel;
    totals.rovers += cost.is_rover;
    totals.bodies += cost.is_body;
    const WireFormatLite::WireType wire_type = WireFormatLite::GetTagWireType(tag);
    int length = 0;
    if (wire_type != WireFormatLite::WIRETYPE_LENGTH_DELIMITED) {
      // proto3 has no groups.
      if (wire_type == WireFormatLite::WIRETYPE_START_GROUP) return false;
      if (!WireFormatLite::SkipField(&input, tag)) return false;
    } else if (!input.ReadVarintSizeAsInt(&length)) {
      return false;
    } else if (cost.submessage == nullptr || length == 0) {
      totals.bytes += cost.per_byte * length;
      if (!input.Skip(length)) return false;
    } else {
      const auto [limit, depth_left] = input.IncrementRecursionDepthAndPushLimit(length);
      if (depth_left < 0 || !AddFieldCosts(*cost.submessage, input, totals)) return false;
      input.DecrementRecursionDepthAndPopLimit(limit);
    }
  }
  return input.ConsumedEntireMessage();
}

}  // namespace

std::optional<ParseCost> EstimateParseCost(const google::protobuf::Message& type,
                                           google::protobuf::io::CodedInputStream& input) {
  CostTotals totals;
  if (!AddFieldCosts(TagCostsOf(*type.GetDescriptor()), input, totals)) return std::nullopt;
  return ParseCost{.bytes = totals.bytes,
                   .wheels = std::max(totals.wheels, totals.rovers),
                   .bodies = totals.bodies};
}

std::optional<ParseCost> EstimateParseCost(const google::protobuf::Message& type,
                                           std::string_view bytes) {
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(bytes.data()),
                                               static_cast<int>(bytes.size()));
  return EstimateParseCost(type, input);
}

}  // namespace rodasolo
