// Validates a soil's answer, and fills in its defaults.
#pragma once

#include <span>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "boundary/soil.h"

namespace rodasolo {

// The message is a noun phrase, such as "a NaN force", to follow "soil X returned ".
absl::Status CheckContact(const WheelState& wheel, const ContactResult& contact);

// Checks a whole answer. The error is INTERNAL, and its message follows "soil X ".
absl::Status CheckAnswer(
    std::span<const WheelState> wheels, std::span<const ContactResult> contacts,
    absl::FunctionRef<std::string(uint32_t)> name_of = [](uint32_t id) {
      return absl::StrCat(id);
    });

// Puts "soil NAME" before a soil's error, with a colon unless the soil is remote.
absl::Status WithSoilName(const Soil& soil, const absl::Status& status);

// Null if there is none.
const WheelState* WheelWithId(std::span<const WheelState> wheels, uint32_t id);

// Fills in the default point, normal, torque, sinkage and in_contact of a checked contact, and
// normalises its normal. A rigid contact's come from its surface.
void CompleteContact(const WheelState& wheel, ContactResult& contact);

}  // namespace rodasolo
