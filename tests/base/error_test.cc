#include "base/error.h"

#include <gtest/gtest.h>

namespace rodasolo {
namespace {

TEST(FieldError, AMessageIsThePathFollowedByTheDetail) {
  const absl::Status status = InvalidField("wheels[2].radius", " is ", -0.5);
  EXPECT_EQ(status.message(), "wheels[2].radius is -0.5");
  const FieldError error = FieldError::From(status);
  EXPECT_EQ(error.code, absl::StatusCode::kInvalidArgument);
  EXPECT_EQ(error.path, "wheels[2].radius");
  EXPECT_EQ(error.detail, " is -0.5");
  EXPECT_EQ(error.ToStatus(), status);
}

TEST(FieldError, APathIsNeverParsedFromAMessage) {
  const FieldError error = FieldError::From(Invalid("rate is 0"));
  EXPECT_EQ(error.path, "");
  EXPECT_EQ(error.detail, "rate is 0");
}

TEST(FieldError, AtFieldKeepsTheCodeAndSetsThePath) {
  const FieldError error = FieldError::From(AtField(absl::NotFoundError("gone"), "a.file", ": "));
  EXPECT_EQ(error.code, absl::StatusCode::kNotFound);
  EXPECT_EQ(error.path, "a.file");
  EXPECT_EQ(error.detail, ": gone");
}

TEST(FieldError, UnderFieldJoinsThePathsFromTheInsideOut) {
  const absl::Status wheel = UnderField(InvalidField("radius", " is 0"), IndexPath("wheels", 2));
  const absl::Status rover = UnderField(wheel, IndexPath("rovers", 0));
  EXPECT_EQ(rover, InvalidField("rovers[0].wheels[2].radius", " is 0"));
  EXPECT_EQ(UnderField(rover, ""), rover);
}

TEST(FieldError, UnderFieldBlamesTheParentForAnErrorWithNoPath) {
  const FieldError error = FieldError::From(UnderField(absl::UnavailableError("down"), "soil"));
  EXPECT_EQ(error.code, absl::StatusCode::kUnavailable);
  EXPECT_EQ(error.path, "soil");
  EXPECT_EQ(error.detail, ": down");
}

TEST(FieldError, APrefixRemovesThePathSinceTheMessageNoLongerStartsWithIt) {
  EXPECT_EQ(Prefixed(InvalidField("rate", " is 0"), "a.yaml: "), Invalid("a.yaml: rate is 0"));
}

TEST(FieldError, SuccessPassesThroughEveryWrapper) {
  EXPECT_TRUE(AtField(absl::OkStatus(), "a", ": ").ok());
  EXPECT_TRUE(UnderField(absl::OkStatus(), "a").ok());
  EXPECT_TRUE(Prefixed(absl::OkStatus(), "a").ok());
}

}  // namespace
}  // namespace rodasolo
