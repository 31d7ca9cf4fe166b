// The saved state's schema: round trips, and the states that must be refused.
#include "soil/saved/archive.h"

#include <functional>

#include "soil/saved/release.h"

namespace rodasolo::test {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using soil_state::v1::SoilState;

// The release's soil, with a deposit so that every field is in use.
SoilState SampleState(const std::string& kind) {
  SoilState state = Parse(kind, Must(Resave(kind, ReleaseBytes(kind))));
  if (kind != "hybrid") return state;
  auto& pending = *state.mutable_hybrid()->mutable_pending();
  pending.clear_deposit_x();
  pending.clear_deposit_y();
  pending.clear_deposit_heights();
  pending.add_deposit_x(-3);
  pending.add_deposit_y(4);
  pending.add_deposit_heights(0.01);
  return state;
}

absl::StatusOr<std::string> ResaveState(const std::string& kind, const SoilState& state) {
  return Resave(kind, Sealed(kind, 3, state.SerializeAsString()));
}

// Visits each field that is set, at any depth. Of repeated messages it enters only the first.
void ForEachField(Message& message,
                  const std::function<void(Message&, const FieldDescriptor*)>& visit) {
  const auto& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    visit(message, field);
    if (field->message_type() == nullptr) continue;
    ForEachField(field->is_repeated() ? *reflection.MutableRepeatedMessage(&message, field, 0)
                                      : *reflection.MutableMessage(&message, field),
                 visit);
  }
}

// Sets the field, or its first element. Returns false unless it is of a floating-point type.
bool SetReal(Message& message, const FieldDescriptor* field, double value) {
  const auto& reflection = *message.GetReflection();
  if (field->type() == FieldDescriptor::TYPE_FLOAT) {
    reflection.SetRepeatedFloat(&message, field, 0, static_cast<float>(value));
  } else if (field->type() != FieldDescriptor::TYPE_DOUBLE) {
    return false;
  } else if (field->is_repeated()) {
    reflection.SetRepeatedDouble(&message, field, 0, value);
  } else {
    reflection.SetDouble(&message, field, value);
  }
  return true;
}

// Damages each field in turn, where `damage` returns true, and expects the state to be refused.
void ExpectEachRefused(const std::string& kind,
                       const std::function<bool(Message&, const FieldDescriptor*)>& damage) {
  SoilState state = SampleState(kind);
  int count = 0;
  ForEachField(state, [&](Message& message, const FieldDescriptor* field) {
    const std::string intact = message.SerializeAsString();
    if (!damage(message, field)) return;
    ++count;
    EXPECT_TRUE(absl::IsDataLoss(ResaveState(kind, state).status())) << field->full_name();
    ASSERT_TRUE(message.ParseFromString(intact));
  });
  EXPECT_GT(count, 0);
  EXPECT_EQ(ResaveState(kind, state).status(), absl::OkStatus());
}

class SavedSoil : public testing::TestWithParam<std::string> {};

TEST_P(SavedSoil, ARoundTripKeepsEveryBitOfEveryField) {
  // The step makes every value different. Zero would lose its sign under implicit presence.
  for (const auto& [first, step] : {std::pair(0.3, 1.0 / 7001), {-0.0, 0.0}, {1e-310, 0.0}}) {
    SoilState state = SampleState(GetParam());
    ForEachField(state,
                 [step, value = first](Message& message, const FieldDescriptor* field) mutable {
                   if (field->name() != "cell" && field->name() != "volume")
                     SetReal(message, field, value);
                   if (step > 0) value += step;
                 });
    EXPECT_TRUE(Must(ResaveState(GetParam(), state)) ==
                Sealed(GetParam(), 4, state.SerializeAsString()))
        << first;
  }
}

TEST_P(SavedSoil, ANumberThatIsNotFiniteIsRefused) {
  for (const double value : {std::nan(""), -kInfinity}) {
    ExpectEachRefused(GetParam(), [&](Message& message, const FieldDescriptor* field) {
      return SetReal(message, field, value);
    });
  }
}

TEST_P(SavedSoil, AMissingFieldOrAShortListIsRefused) {
  ExpectEachRefused(GetParam(), [](Message& message, const FieldDescriptor* field) {
    if (field->name() == "last_query" ||
        (field->is_repeated() && (field->message_type() != nullptr || field->name() == "wheels"))) {
      return false;
    }
    if (field->is_repeated()) {
      message.GetReflection()->RemoveLast(&message, field);
    } else {
      message.GetReflection()->ClearField(&message, field);
    }
    return true;
  });
}

TEST_P(SavedSoil, DamagedBytesAndOtherFormatsAreRefused) {
  const std::string& kind = GetParam();
  const std::string body = SampleState(kind).SerializeAsString();
  std::string flipped = Sealed(kind, 3, body);
  flipped[flipped.size() / 2] ^= 1;
  const std::string unknown_field = "\x78\x01";
  for (const std::string& saved :
       {flipped, flipped.substr(0, 24), Sealed(kind, 3, ""),
        Sealed(kind, 3, body.substr(0, body.size() / 2)), Sealed(kind, 3, body + unknown_field)}) {
    EXPECT_TRUE(absl::IsDataLoss(Resave(kind, saved).status())) << saved.size();
  }
  EXPECT_THAT(Resave(kind, Sealed(kind, 5, body)), FailsWith("format 5"));
  EXPECT_THAT(Resave(kind, Sealed("other", 3, body)), FailsWith(kind));
}

INSTANTIATE_TEST_SUITE_P(Kinds, SavedSoil, testing::Values("bekker", "hybrid", "prototype"),
                         [](const auto& info) { return info.param; });

TEST(SavedSoilLimits, ValuesThatNoSoilCouldHaveAreRefused) {
  using State = soil_state::v1::HybridState;
  const auto domain = [](State& state) { return state.mutable_pending()->mutable_domains(0); };
  const auto tile = [](State& state) { return state.mutable_bekker()->mutable_tiles(0); };
  const std::vector<std::function<void(State&)>> damages = {
      [](State& state) { state.mutable_bekker()->set_cell(0); },
      [](State& state) { state.mutable_bekker()->mutable_wheels()->SwapElements(0, 1); },
      [](State& state) { state.mutable_pending()->mutable_wheels(0)->set_area(1e15); },
      [](State& state) {
        state.mutable_pending()->mutable_wheels(0)->mutable_window()->set_layers(1e12);
      },
      [&](State& state) { tile(state)->set_index(0, INT32_MAX); },
      [&](State& state) { tile(state)->mutable_cells()->pop_back(); },
      [&](State& state) { domain(state)->clear_wheels(); },
      [&](State& state) { domain(state)->set_size(0, 1 << 30); },
      [&](State& state) { domain(state)->set_first_cell(0, INT32_MIN); },
      [&](State& state) { domain(state)->mutable_particles()->set_volume(0, 0); },
      [&](State& state) { domain(state)->mutable_particles()->set_ref_z(0, 1e9); }};
  for (size_t i = 0; i < damages.size(); ++i) {
    SoilState state = SampleState("hybrid");
    damages[i](*state.mutable_hybrid());
    EXPECT_TRUE(absl::IsDataLoss(ResaveState("hybrid", state).status())) << i;
  }
}

// Each empty message takes two bytes, and would take a hundred times that once parsed.
TEST(SavedSoilLimits, ManyEmptyMessagesAreRefusedBeforeTheyAreParsed) {
  SoilState state;
  for (int i = 0; i < 1000; ++i) state.mutable_hybrid()->mutable_pending()->add_domains();
  const absl::Status status =
      Archive::Load("hybrid", Sealed("hybrid", 3, state.SerializeAsString()), 0,
                    [](Archive& io) { EXPECT_FALSE(io.ok()); });
  EXPECT_TRUE(absl::IsDataLoss(status));
}

TEST(SavedSoilLimits, AFleetOfTheShortestRaysRoundTrips) {
  SoilState state;
  for (uint32_t id = 0; id < 128; ++id) {
    auto& ray = *state.mutable_prototype()->add_rays();
    ray.set_id(id);
    ray.mutable_last_query()->set_step(0);
    ray.mutable_last_query()->set_substep(0);
    ray.set_committed(0);
    ray.set_pending(0);
  }
  EXPECT_EQ(Parse("prototype", Must(ResaveState("prototype", state))).prototype().rays_size(), 128);
}

TEST(SavedSoilLimits, ASoilThatHasHadNoQueryRoundTrips) {
  for (const char* kind : {"bekker", "hybrid", "prototype"}) {
    const std::string saved = Must(FreshSoil(kind)->Save());
    EXPECT_EQ(Must(Resave(kind, saved)), saved);
  }
}

}  // namespace
}  // namespace rodasolo::test
