#include "service/soil/soil_session.h"

#include <algorithm>

#include "base/error.h"
#include "boundary/answer.h"
#include "io/wire/contact.h"
#include "io/wire/setup.h"

namespace rodasolo {
namespace {

std::string QueryName(const QueryId& id) {
  return absl::StrCat("epoch ", id.epoch, ", step ", id.step, ", substep ", id.substep,
                      ", attempt ", id.attempt);
}

std::string BytesOf(const ContactQuery& query) {
  v1::QueryWheelContactRequest request;
  QueryToProto(query, "", &request);
  return request.SerializeAsString();
}

// The body side completes the contact again, and normalizing twice can change the last bit. In that
// case the normal is sent as the soil gave it.
template <typename State>
void CompleteKeepingBits(const State& state, ContactResult& contact) {
  const std::optional<Vec3> normal = contact.normal;
  const std::optional<Ground> rigid = contact.rigid;
  CompleteContact(state, contact);
  if (contact.normal && contact.normal->normalized() != *contact.normal) contact.normal = normal;
  contact.rigid = rigid;
}

template <typename Shape>
std::vector<uint32_t> SortedIds(const std::vector<Shape>& shapes) {
  std::vector<uint32_t> ids(shapes.size());
  std::ranges::transform(shapes, ids.begin(), &Shape::id);
  std::ranges::sort(ids);
  return ids;
}

template <typename State>
absl::Status CheckWereSetUp(const std::vector<State>& states, const std::vector<uint32_t>& ids,
                            const char* field) {
  for (size_t i = 0; i < states.size(); ++i) {
    if (std::ranges::binary_search(ids, states[i].id)) continue;
    return InvalidField(absl::StrCat(field, "[", i, "].id"), " is ", states[i].id,
                        ", which the set-up did not list");
  }
  return absl::OkStatus();
}

absl::Status NeedsOpenBody(const char* what) {
  return absl::FailedPreconditionError(
      absl::StrCat(what, " needs a simulation from OpenBody, which `rodasolo serve` offers"));
}

}  // namespace

absl::Status SoilSession::QueryChassisForces(const v1::QueryChassisForcesRequest& /*request*/,
                                             v1::QueryChassisForcesResponse* /*response*/,
                                             const std::stop_token& /*stop*/) {
  return NeedsOpenBody("QueryChassisForces");
}

absl::Status SoilSession::Restore(const std::string& saved, uint64_t epoch) {
  return WithSoilName(soil(), soil().Restore(saved, epoch));
}

absl::Status ServedSoil::SetUp(const SoilSetup& setup, v1::SoilTraits* traits) {
  const absl::StatusOr<SoilTraits> declared = soil_->SetUp(setup);
  RODASOLO_RETURN_IF_ERROR(WithSoilName(*soil_, declared.status()));
  named_ = true;
  memory_ = declared->memory;
  epoch_ = setup.epoch;
  takes_bodies_ = declared->takes_bodies;
  wheel_ids_ = SortedIds(setup.wheels);
  body_ids_ = SortedIds(setup.bodies);
  ToProto(*declared, soil_->Name(), traits);
  return absl::OkStatus();
}

absl::Status ServedSoil::QueryWheelContact(const v1::QueryWheelContactRequest& request,
                                           v1::QueryWheelContactResponse* response,
                                           const std::stop_token& stop) {
  if (request.has_resolve()) return NeedsOpenBody("resolve");
  RODASOLO_ASSIGN_OR_RETURN(ContactQuery query,
                            QueryFromProto(request, wheels_, takes_bodies_ ? &bodies_ : nullptr));
  query.stop = stop;
  if (!named_) {
    RODASOLO_RETURN_IF_ERROR(QuerySoil(query));
    AnswerToProto(contacts_, response);
    return absl::OkStatus();
  }

  const bool repeated =
      query.id == sequencer_.last() &&
      BytesOf(query) == BytesOf({query.id, last_dt_, last_wheels_, {}, last_bodies_});
  if (repeated && !last_status_.ok() && memory_ == SoilMemory::kForwardOnly) {
    return absl::DataLossError(absl::StrCat(
        "lost its state: it is forward-only, so it cannot undo this query, which failed (",
        last_status_.message(), "); set it up again"));
  }
  if (!repeated) {
    if (!wheel_ids_.empty()) {
      RODASOLO_RETURN_IF_ERROR(CheckWereSetUp(wheels_, wheel_ids_, "wheels"));
    }
    RODASOLO_RETURN_IF_ERROR(CheckWereSetUp(bodies_, body_ids_, "bodies"));
    RODASOLO_RETURN_IF_ERROR(CheckOrder(query.id));
    sequencer_.Accept(query.id);
    last_dt_ = query.dt;
    // The query's spans stay valid.
    last_wheels_.swap(wheels_);
    last_bodies_.swap(bodies_);
  }
  if (!repeated || !last_status_.ok()) last_status_ = QuerySoil(query);
  RODASOLO_RETURN_IF_ERROR(last_status_);
  AnswerToProto(contacts_, response);
  return absl::OkStatus();
}

absl::Status ServedSoil::Restore(const std::string& saved, uint64_t epoch) {
  RODASOLO_RETURN_IF_ERROR(SoilSession::Restore(saved, epoch));
  epoch_ = epoch;
  sequencer_ = {};
  return absl::OkStatus();
}

absl::Status ServedSoil::CheckOrder(const QueryId& id) const {
  // A stateless soil accepts any order, so the body side may restart a failed step from substep 0.
  if (memory_ == SoilMemory::kStateless) return absl::OkStatus();
  const auto refuse = [&id](const auto&... why) {
    return absl::FailedPreconditionError(absl::StrCat("the query (", QueryName(id), ") ", why...));
  };
  if (id.epoch < epoch_) return refuse("is older than the soil's epoch, ", epoch_);
  const QueryOrder order = sequencer_.Classify(id);
  if (order == QueryOrder::kFirst || order == QueryOrder::kNextSubstep) return absl::OkStatus();
  if (order == QueryOrder::kStaleSubstep || order == QueryOrder::kStaleAttempt) {
    return refuse("is older than the last (", QueryName(*sequencer_.last()),
                  "); to go back, raise the epoch");
  }
  if (memory_ == SoilMemory::kForwardOnly) {
    return refuse("is a second attempt, and the soil is forward-only; go on to a later step");
  }
  if (order == QueryOrder::kNextAttempt) return absl::OkStatus();
  return refuse("differs from the last of that name; raise its attempt");
}

absl::Status ServedSoil::QuerySoil(const ContactQuery& query) {
  contacts_.clear();
  RODASOLO_RETURN_IF_ERROR(WithSoilName(
      *soil_, CatchExceptions([&] { return soil_->QueryWheelContact(query, contacts_); })));
  if (const absl::Status error = CheckAnswer(query, contacts_); !error.ok()) {
    return Prefixed(error, "soil ", soil_->Name(), " ");
  }
  for (ContactResult& contact : contacts_) {
    if (contact.body_id) {
      CompleteKeepingBits(*BodyWithId(query.bodies, *contact.body_id), contact);
      continue;
    }
    const WheelState& wheel = *WheelWithId(query.wheels, contact.wheel_id);
    named_ ? CompleteKeepingBits(wheel, contact) : CompleteContact(wheel, contact);
  }
  return absl::OkStatus();
}

}  // namespace rodasolo
