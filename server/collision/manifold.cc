#include "collision/manifold.h"

#include <span>

namespace rodasolo {
namespace {

bool IsDuplicateOf(const Ground& contact, const Ground& nearer, const Shape& shape) {
  return (contact.point - nearer.point).squaredNorm() < Square(0.005 * shape.radius()) &&
         (contact.normal - nearer.normal).squaredNorm() < Square(2e-3) &&
         (contact.surface_id == nearer.surface_id ||
          (contact.friction && nearer.friction && contact.velocity == nearer.velocity));
}

// The nearer contact keeps the shape in front of its tangent plane, so nothing behind that plane
// can be touched in this step. Such a ghost contact would block motion along its own tangent: the
// seam between two flush boxes would throw a wheel up.
bool IsOccludedBy(const Ground& contact, const Ground& nearer, const Shape& shape) {
  if (contact.gap < nearer.gap + 1e-7 * shape.radius()) return false;
  // Along a straight part of the shape, the next point to touch lies on or behind that plane too.
  if (contact.normal.dot(nearer.normal) > 0.9 &&
      !shape.IsCurvedBetween(contact.normal, nearer.normal)) {
    return false;
  }
  // The plane occludes only while the shape is in front of it. A rigid surface pushes the shape
  // back out, but soil does not, and a sunken wheel must still hit a buried rock.
  const bool is_soft = nearer.surface_id == 0 && contact.surface_id != 0;
  const double plane = nearer.normal.dot(nearer.point);
  const double front = -shape.Support(-nearer.normal) - (is_soft ? 0 : std::min(0.0, nearer.gap));
  const double tolerance =
      (KindOf(contact) == FeatureKind::kFace ? -kFlush : kFlush) * shape.radius();
  return nearer.normal.dot(contact.point) < std::min(plane, front) + tolerance;
}

// Greedy farthest-point selection, starting from the nearest contact, with a penalty on the gap.
void SelectSpreadContacts(std::span<Ground> contacts, const Shape& shape) {
  for (size_t chosen = 1; chosen < kMaxContacts; ++chosen) {
    const auto score = [&](const Ground& contact) {
      double apart = kInfinity;
      for (const Ground& other : contacts.first(chosen)) {
        apart = std::min(apart, (contact.point - other.point).norm() +
                                    shape.radius() * (contact.normal - other.normal).norm());
      }
      return std::min(apart, 2 * shape.radius()) - 10 * contact.gap;
    };
    std::swap(contacts[chosen], *std::ranges::max_element(contacts.subspan(chosen), {}, score));
  }
  std::sort(contacts.begin(), contacts.begin() + kMaxContacts, IsNearer);
}

}  // namespace

void ReduceManifold(size_t first, NarrowPhase& narrow) {
  GroundList& out = narrow.contacts();
  const Shape& shape = narrow.shape();
  const std::span<Ground> found = std::span(out).subspan(first);
  std::sort(found.begin(), found.end(), IsNearer);
  size_t kept = 0;
  for (const Ground& contact : found) {
    const auto supersedes = [&](const Ground& nearer) {
      return IsDuplicateOf(contact, nearer, shape) || IsOccludedBy(contact, nearer, shape);
    };
    if (std::ranges::none_of(found.first(std::min(kept, 4 * kMaxContacts)), supersedes)) {
      found[kept++] = contact;
    }
  }
  if (kept > kMaxContacts) {
    SelectSpreadContacts(found.first(kept), shape);
    kept = kMaxContacts;
  }
  for (Ground& contact : found.first(kept)) contact.point += narrow.center();
  out.resize(first + kept);
}

}  // namespace rodasolo
