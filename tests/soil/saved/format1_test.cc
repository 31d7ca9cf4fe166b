// The migration from release 0.1. The writer here follows that release's, and takes its values from
// the soil's structs, so it shares no code with the reader.
#include "absl/strings/str_format.h"
#include "soil/saved/archive.h"
#include "soil/saved/release.h"
#include "soil/sph/state.h"

namespace rodasolo::test {
namespace {

class Format1Writer {
 public:
  // With `renumber`, it first gives each real number a value of its own, so that a swap shows.
  explicit Format1Writer(bool renumber = false) : renumber_(renumber) {}

  std::string Write(BekkerMemory& memory) {
    const std::string outer = std::exchange(out_, {});
    const QueryId id = memory.queries.last().value_or(QueryId{});
    Put(memory.map.cell(), memory.queries.last().has_value(), memory.new_epoch, id.step, id.substep,
        id.attempt, uint64_t{memory.wheels.size()});
    for (WheelMemory& wheel : memory.wheels) {
      Put(wheel.id, wheel.queried);
      for (Footprint* footprint : {&wheel.committed, &wheel.pending}) PutFootprint(*footprint);
    }
    for (const auto& [index, tile] : memory.map.Tiles()) Put(index, *tile);
    return Sealed("bekker", 1, std::exchange(out_, outer));
  }

  std::string Write(sph::Memory& memory) {
    Put(memory.bekker.map.cell());
    for (sph::State* state : {&memory.committed, &memory.pending}) PutState(*state);
    const std::string bekker = Write(memory.bekker);
    return Sealed("hybrid", 1, out_ + bekker);
  }

 private:
  template <typename... Values>
  void Put(const Values&... values) {
    (AppendLittleEndian(values, out_), ...);
  }

  template <typename... Values>
  void PutReals(Values&... values) {
    const auto put = [&]<typename Value>(Value& value) {
      if constexpr (std::is_floating_point_v<Value>) {
        if (renumber_) value = static_cast<Value>(next_ += 1e-5);
        Put(value);
      } else {
        for (auto& each : value) PutReals(each);
      }
    };
    (put(values), ...);
  }

  void PutFootprint(Footprint& f) {
    Stamp& s = f.stamp;
    for (int i = 0; i < 3; ++i) PutReals(f.position[i], f.normal[i]);
    for (int i = 0; i < 2; ++i) {
      PutReals(f.ground_shift[i], f.sides[i].depth, f.sides[i].compaction);
      for (Axle* axle : {&f.written, &s.from, &s.to}) PutReals(axle->center[i], axle->heading[i]);
    }
    PutReals(f.dt, f.speed, f.bottom, f.load, f.unsupported, f.dug, f.packing);
    PutReals(f.grip.traction, f.grip.side, f.grip.resistance, f.grip.resistance_gain);
    PutReals(f.line.force, f.line.per_speed);
    PutReals(s.radius, s.half_width, s.depth, s.added_depth, s.packing, s.berm, s.lifted);
  }

  void PutState(sph::State& state) {
    Put(uint64_t{state.couplings.size()}, uint64_t{state.deposits.size()},
        uint64_t{state.domains.size()});
    for (auto& [id, c] : state.couplings) {
      sph::Window& w = c.window;
      Put(id);
      PutReals(c.dt, c.ground_shift, w.hub, w.heading, w.half, w.layers, w.plane.point,
               w.plane.normal);
      PutReals(c.hub, c.spin, c.turn_lag, c.sinking_speed, c.area);
      PutReals(c.adaptive.share, c.adaptive.slip, c.adaptive.hold);
    }
    for (const auto& [cell, height] : state.deposits) Put(cell, height);
    for (sph::Domain& domain : state.domains) {
      Put(domain.first, domain.size);
      PutReals(domain.origin, domain.plane.point, domain.plane.normal);
      Put(uint64_t{domain.wheels.size()});
      for (const uint32_t id : domain.wheels) Put(id);
      Put(uint64_t{domain.columns.size()});
      for (sph::Column& c : domain.columns) PutReals(c.ground, c.withdrawn, c.layers);
      for (std::vector<float>& field : domain.particles.fields) {
        Put(uint64_t{field.size()});
        PutReals(field);
      }
    }
  }

  bool renumber_;
  double next_ = 0.2;
  std::string out_;
};

template <typename State>
void ExpectLosslessMigration(const std::string& kind, const std::string& saved) {
  State state = Must(LoadSoilState<State>(kind, saved, 0));
  EXPECT_TRUE(Format1Writer().Write(state) == saved);
  const std::string renumbered = Format1Writer(true).Write(state);
  EXPECT_TRUE(Must(Resave(kind, renumbered)) == Must(SaveSoilState(kind, state)));
}

TEST(Format1, EveryValueOfABekkerSoilReachesItsField) {
  ExpectLosslessMigration<BekkerMemory>("bekker", ReleaseBytes("bekker"));
}

TEST(Format1, EveryValueOfAHybridSoilReachesItsField) {
  ExpectLosslessMigration<sph::Memory>("hybrid", ReleaseBytes("hybrid"));
  auto memory = Must(LoadSoilState<sph::Memory>("hybrid", ReleaseBytes("hybrid"), 0));
  ASSERT_GT(memory.pending.domains.at(0).particles.size(), 0);
  memory.pending.deposits[{-3, 4}] = 0.01;
  ExpectLosslessMigration<sph::Memory>("hybrid", Format1Writer().Write(memory));
}

TEST(Format1, EveryValueOfAPrototypeSoilReachesItsField) {
  const std::string saved = ReleaseBytes("prototype");
  const auto state = Parse("prototype", Must(Resave("prototype", saved)));
  std::string text = "rodasolo.prototype 1";
  for (const auto& ray : state.prototype().rays()) {
    absl::StrAppendFormat(&text, "\n%d %d %d %.17g %.17g", ray.id(), ray.last_query().step(),
                          ray.last_query().substep(), ray.committed(), ray.pending());
  }
  EXPECT_EQ(text, saved);
}

TEST(Format1, FieldsThatItLackedStartAtZeroAndTheQueryGetsTheNewEpoch) {
  const auto memory = Must(LoadSoilState<BekkerMemory>("bekker", ReleaseBytes("bekker"), 7));
  EXPECT_EQ(memory.queries.last()->epoch, 7);
  const Footprint& footprint = memory.wheels.at(0).pending;
  EXPECT_THAT((std::array{footprint.backfill, footprint.grip.twist, footprint.stamp.pit,
                          footprint.predicted}),
              testing::Each(0));
  EXPECT_EQ(ImprintOf(footprint).added_depth, 0);
}

TEST(Format1, TheNumbersThatFormat2AddedReachTheirFields) {
  const auto append_count = [](int count, std::string& out) {
    for (int i = 1; i <= count; ++i) AppendLittleEndian<double>(i, out);
  };
  // The cell, no query, and one wheel with two footprints.
  std::string bekker;
  AppendLittleEndian(1.0, bekker);
  bekker.append(18, '\0');
  AppendLittleEndian<uint64_t>(1, bekker);
  bekker.append(5, '\0');
  for (int i = 0; i < 2; ++i) append_count(52, bekker);
  // The spacing, and two states of one wheel each.
  std::string hybrid;
  AppendLittleEndian(1.0, hybrid);
  for (int i = 0; i < 2; ++i) {
    AppendLittleEndian<uint64_t>(1, hybrid);
    hybrid.append(20, '\0');
    append_count(40, hybrid);
  }
  const std::string saved = Sealed("hybrid", 2, hybrid + Sealed("bekker", 2, bekker));
  const auto state = Parse("hybrid", Must(Resave("hybrid", saved))).hybrid();
  const auto& footprint = state.bekker().wheels(0).pending();
  EXPECT_EQ(footprint.backfill(), 45);
  EXPECT_THAT(footprint.axle().heading(), testing::ElementsAre(50, 52));
  const auto& adaptive = state.pending().wheels(0).adaptive();
  EXPECT_THAT(adaptive.failed_normal(), testing::ElementsAre(36, 37, 38));
  EXPECT_EQ(adaptive.travel(), 40);
}

TEST(Format1, ADamagedBodyIsRefusedThoughItsChecksumIsRight) {
  // Each has the offset of a count, and of a real number.
  for (const auto& [kind, count, real] :
       {std::tuple("bekker", 26, 39), {"hybrid", 8, 36}, {"hybrid", 16, 0}, {"hybrid", 24, 44}}) {
    const std::string saved = ReleaseBytes(kind);
    const std::string body(Must(OpenEnvelope(kind, saved, 1)).body);
    const std::string ones(8, '\xff');  // A huge count, or NaN.
    for (const std::string& damaged :
         {body.substr(0, 100), body.substr(0, body.size() - 1), body + "x",
          std::string(body).replace(count, 8, ones), std::string(body).replace(real, 8, ones)}) {
      EXPECT_TRUE(absl::IsDataLoss(Resave(kind, Sealed(kind, 1, damaged)).status())) << kind;
    }
  }
  for (const char* lines : {"\n0 1 0 0.5", "\n0 1 0 nan 0.5", "\n0 1 0 0.5 0.5 9", "\n"}) {
    EXPECT_TRUE(
        absl::IsDataLoss(Resave("prototype", absl::StrCat("rodasolo.prototype 1", lines)).status()))
        << lines;
  }
}

}  // namespace
}  // namespace rodasolo::test
