// The wire conversion drops a rigid surface's velocity of -0, and normalises its normal. Either
// could change the last bit of a run, so both are undone here.
#include "io/snapshot/answers.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "io/wire/contact.h"
#include "io/wire/geometry.h"

namespace rodasolo {

void RecordFailure(const absl::Status& status, v1::RecordedFailure* out) {
  out->set_code(static_cast<int>(status.code()));
  out->set_message(std::string(status.message()));
}

void RecordAnswer(const ContactQuery& query, const absl::Status& status,
                  std::span<const ContactResult> contacts, v1::RecordedAnswer* out) {
  out->set_substep(query.id.substep);
  out->set_attempt(query.id.attempt);
  out->set_dt(query.dt);
  if (!status.ok()) {
    RecordFailure(status, out->mutable_failure());
    return;
  }
  v1::QueryWheelContactResponse answer;
  AnswerToProto(contacts, &answer);
  out->mutable_contacts()->Swap(answer.mutable_contacts());
  for (int i = 0; i < out->contacts_size(); ++i) {
    const std::optional<Ground>& rigid = contacts[i].rigid;
    if (rigid && std::any_of(rigid->velocity.begin(), rigid->velocity.end(),
                             [](double x) { return std::signbit(x); })) {
      ToProto(rigid->velocity, out->mutable_contacts(i)->mutable_rigid()->mutable_velocity());
    }
  }
}

absl::Status PlayAnswer(const v1::RecordedAnswer& in, const ContactQuery& query,
                        std::vector<ContactResult>& contacts) {
  if (in.has_failure()) {
    const int code = in.failure().code();
    return {code > 0 ? static_cast<absl::StatusCode>(code) : absl::StatusCode::kUnknown,
            in.failure().message()};
  }
  v1::QueryWheelContactResponse answer;
  *answer.mutable_contacts() = in.contacts();
  size_t next = contacts.size();
  RODASOLO_RETURN_IF_ERROR(AnswerFromProto(answer, query.wheels, contacts));
  for (const v1::ContactResult& recorded : in.contacts()) {
    std::optional<Ground>& rigid = contacts[next++].rigid;
    if (recorded.rigid().has_normal()) rigid->normal = FromProto(recorded.rigid().normal());
  }
  return absl::OkStatus();
}

}  // namespace rodasolo
