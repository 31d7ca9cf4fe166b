#include "collision/manifold.h"

#include <algorithm>
#include <span>

namespace rodasolo {
namespace {

bool IsRepeatOf(const Ground& contact, const Ground& nearer, const Shape& shape) {
  return (contact.point - nearer.point).squaredNorm() < Square(0.005 * shape.radius()) &&
         (contact.normal - nearer.normal).squaredNorm() < Square(2e-3) &&
         (contact.surface_id == nearer.surface_id ||
          (contact.friction && nearer.friction && contact.velocity == nearer.velocity));
}

// The nearer contact keeps the shape in front of its tangent plane, so nothing behind that plane
// can be touched in this step. Left in, such a point would bar the way along its own slanted
// tangent: the joint of two flush boxes would throw a wheel up.
bool IsHiddenBy(const Ground& contact, const Ground& nearer, const Shape& shape) {
  if (contact.gap < nearer.gap + 1e-7 * shape.radius()) return false;
  // Along a straight part of the shape, the next point to touch lies on or behind that plane too.
  if (contact.normal.dot(nearer.normal) > 0.9 &&
      !shape.BendsBetween(contact.normal, nearer.normal)) {
    return false;
  }
  // The plane shields only as far as the shape is in front of it. A rigid surface will push the
  // shape back out; soil will not, and a wheel that has sunk must feel a buried rock.
  const bool yields = nearer.surface_id == 0 && contact.surface_id != 0;
  const double plane = nearer.normal.dot(nearer.point);
  const double front = -shape.Extent(nearer.normal) - (yields ? 0 : std::min(0.0, nearer.gap));
  const double margin = (KindOf(contact) == FeatureKind::kFace ? -kFlush : kFlush) * shape.radius();
  return nearer.normal.dot(contact.point) < std::min(plane, front) + margin;
}

// Moves to the front, after the nearest, those that are near and add the most support.
void ChooseSpread(std::span<Ground> contacts, const Shape& shape) {
  for (size_t chosen = 1; chosen < kMaxContacts; ++chosen) {
    const auto worth = [&](const Ground& contact) {
      double apart = kInfinity;
      for (const Ground& other : contacts.first(chosen)) {
        apart = std::min(apart, (contact.point - other.point).norm() +
                                    shape.radius() * (contact.normal - other.normal).norm());
      }
      return std::min(apart, 2 * shape.radius()) - 10 * contact.gap;
    };
    std::swap(contacts[chosen], *std::ranges::max_element(contacts.subspan(chosen), {}, worth));
  }
  std::sort(contacts.begin(), contacts.begin() + kMaxContacts, IsNearer);
}

}  // namespace

void SelectContacts(size_t first, Search& search) {
  GroundList& out = search.found();
  const Shape& shape = search.shape();
  const std::span<Ground> found = std::span(out).subspan(first);
  std::sort(found.begin(), found.end(), IsNearer);
  size_t kept = 0;
  for (const Ground& contact : found) {
    const auto outranks = [&](const Ground& nearer) {
      return IsRepeatOf(contact, nearer, shape) || IsHiddenBy(contact, nearer, shape);
    };
    if (std::ranges::none_of(found.first(std::min(kept, 4 * kMaxContacts)), outranks)) {
      found[kept++] = contact;
    }
  }
  if (kept > kMaxContacts) {
    ChooseSpread(found.first(kept), shape);
    kept = kMaxContacts;
  }
  for (Ground& contact : found.first(kept)) contact.point += search.center();
  out.resize(first + kept);
}

}  // namespace rodasolo
