#include "collision/manifold.h"

#include <span>

namespace rodasolo {
namespace {

bool AreParallel(const Ground& first, const Ground& second) {
  return (first.normal - second.normal).squaredNorm() < Square(2e-3);
}

bool IsDuplicateOf(const Ground& contact, const Ground& nearer, const Shape& shape) {
  return (contact.point - nearer.point).squaredNorm() < Square(0.005 * shape.radius()) &&
         AreParallel(contact, nearer) &&
         (contact.surface_id == nearer.surface_id ||
          (contact.friction && nearer.friction && contact.velocity == nearer.velocity));
}

// The nearer contact keeps the shape in front of its tangent plane, so nothing behind that plane
// can be touched in this step. Such a ghost contact would block motion along its own tangent: the
// seam between two flush boxes would throw a wheel up.
bool IsOccludedBy(const Ground& contact, const Ground& nearer, const NarrowPhase& narrow) {
  const Shape& shape = narrow.shape();
  if (contact.gap < nearer.gap + 1e-7 * shape.radius()) return false;
  // A heightfield or a single obstacle has no seams, so whatever of it a solid nearly touches is
  // real.
  if (contact.surface_id == 0 && nearer.surface_id == 0 &&
      std::abs(contact.gap) < narrow.Extension()) {
    return false;
  }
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
  // An edge that passes through the plane is no seam.
  return nearer.normal.dot(contact.point) < std::min(plane, front) + tolerance &&
         !narrow.RisesAbove(contact, nearer);
}

// Greedy farthest-point selection, starting from the nearest contact, with a penalty on the gap.
//
// For a solid's first few contacts the penalty is a divisor: a gap g, at a distance d from those
// already chosen, closes once the solid turns by g / d. So the contacts that hold it come first,
// however close together, and then those that can touch soonest. The rest surround it.
void SelectSpreadContacts(std::span<Ground> contacts, const NarrowPhase& narrow) {
  constexpr size_t kMaxSupports = 5;
  const double radius = narrow.shape().radius();
  const double touching = 2e-5 * radius;  // m; a resting contact's gap is far smaller.
  const double level = std::max(0.0, contacts.front().gap);
  for (size_t chosen = 1; chosen < kMaxContacts; ++chosen) {
    const bool seeks_support = narrow.is_solid() && chosen < kMaxSupports;
    const auto score = [&](const Ground& contact, double apart) {
      if (!seeks_support) return apart - 10 * contact.gap;
      const double gap = contact.gap - level;
      return gap > 0 ? apart / (1 + gap / touching) : apart - 10 * gap;
    };
    size_t best = chosen;
    double best_score = -kInfinity;
    for (size_t i = chosen; i < contacts.size(); ++i) {
      const Ground& contact = contacts[i];
      double apart = 2 * radius;
      for (size_t j = 0; j < chosen && score(contact, apart) > best_score; ++j) {
        apart = std::min(apart, (contact.point - contacts[j].point).norm() +
                                    radius * (contact.normal - contacts[j].normal).norm());
      }
      if (score(contact, apart) > best_score) {
        best = i;
        best_score = score(contact, apart);
      }
    }
    std::swap(contacts[chosen], contacts[best]);
  }
}

// Adds to the chosen contacts those that touch a resting solid from another direction. Returns how
// many are then chosen.
size_t SelectOtherSupports(std::span<Ground> contacts, const Shape& shape) {
  const double touching = kFlush * shape.radius();
  size_t chosen = kMaxContacts;
  if (contacts.front().gap < -touching) return chosen;
  const auto is_distant = [&](const Ground& contact) { return contact.gap > touching; };
  const auto rest = contacts.subspan(chosen);
  const auto end = std::remove_if(rest.begin(), rest.end(), is_distant);
  std::sort(rest.begin(), end, IsNearer);
  for (auto at = rest.begin(); at != end && chosen < kMaxSolidContacts; ++at) {
    const auto is_parallel = [&](const Ground& other) { return AreParallel(*at, other); };
    if (std::ranges::none_of(contacts.first(chosen), is_parallel)) contacts[chosen++] = *at;
  }
  return chosen;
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
      return IsDuplicateOf(contact, nearer, shape) || IsOccludedBy(contact, nearer, narrow);
    };
    if (std::ranges::none_of(found.first(std::min(kept, 4 * kMaxContacts)), supersedes)) {
      found[kept++] = contact;
    }
  }
  if (kept > kMaxContacts) {
    SelectSpreadContacts(found.first(kept), narrow);
    kept = narrow.is_solid() ? SelectOtherSupports(found.first(kept), shape) : kMaxContacts;
    std::ranges::sort(found.first(kept), IsNearer);
  }
  for (Ground& contact : found.first(kept)) contact.point += narrow.center();
  out.resize(first + kept);
}

}  // namespace rodasolo
