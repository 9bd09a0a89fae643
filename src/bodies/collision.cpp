#include "meniscus/bodies/collision.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "meniscus/bodies/linkage.hpp"
#include "meniscus/core/short_list.hpp"

namespace meniscus {
namespace {

/// One direction of a collision, as a function of the corrections to its linkages' displacements.
class Row {
 public:
  /// `wrench(side)` picks the direction. `start` is its value before the `displacements`.
  template <class Pick>
  Row(const Collision& collision, const Linkages& linkages, const std::vector<Vec6>& displacements, double start,
      Pick wrench)
      : uncorrected_(start) {
    double unlocked_yield = 0.0;
    for (const Collision::Side& side : collision.sides) {
      const int root = linkages.root(side.body);
      const Vec6 lever = linkages.at_root(side.body, wrench(side));
      ends_.push_back({root, lever, linkages.mobility(root) * lever});
      uncorrected_ += wrench(side).dot(displacements[side.body]);
      yield_ += lever.dot(linkages.mobility(root) * lever);
      unlocked_yield += 1.0 / linkages.mass(root);
    }
    if (yield_ < 1e-4 * unlocked_yield) yield_ = 0.0;
  }

  /// Its growth for a unit impulse; zero if locks hold it, or all but hold it.
  double yield() const { return yield_; }
  double value(const std::vector<Vec6>& corrections) const {
    double sum = uncorrected_;
    for (const End& end : ends_) sum += end.lever.dot(corrections[end.root]);
    return sum;
  }
  void apply(double impulse, std::vector<Vec6>& corrections) const {
    for (const End& end : ends_) corrections[end.root] += impulse * end.response;
  }

 private:
  struct End {
    int root;
    Vec6 lever;
    Vec6 response;
  };

  ShortList<End, 2> ends_;
  double uncorrected_;
  double yield_ = 0.0;
};

/// Projected Gauss-Seidel on the impulses, which can only push, and grip within the cone of friction.
class Impulses {
 public:
  Impulses(std::vector<Collision> collisions, const Linkages& linkages, const std::vector<Vec6>& displacements,
           std::span<const Vec6> slid)
      : collisions_(std::move(collisions)), corrections_(displacements.size(), Vec6::Zero()) {
    for (const Collision& collision : collisions_) {
      const auto tangent = [&](int t) {
        double start = 0.0;
        for (const auto& side : collision.sides) start += slid.empty() ? 0.0 : side.sliding[t].dot(slid[side.body]);
        return Row(collision, linkages, displacements, start, [t](const auto& side) { return side.sliding[t]; });
      };
      rows_.push_back({Row(collision, linkages, displacements, collision.gap, std::mem_fn(&Collision::Side::opening)),
                       {tangent(0), tangent(1)}});
    }
  }

  /// Returns the largest displacement that it caused.
  double sweep() {
    double largest = 0.0;
    for (std::size_t c = 0; c < collisions_.size(); ++c) {
      largest = std::max(largest, push(collisions_[c], rows_[c].normal));
      largest = std::max(largest, grip(collisions_[c], rows_[c].tangents));
    }
    return largest;
  }

  /// By root.
  const std::vector<Vec6>& corrections() const { return corrections_; }

  std::vector<Collision> pushing() const {
    std::vector<Collision> pushing;
    for (std::size_t c = 0; c < collisions_.size(); ++c) {
      if (collisions_[c].push > 0.0) pushing.emplace_back(collisions_[c]).slip = slip(rows_[c].tangents);
    }
    return pushing;
  }

 private:
  using Tangents = std::array<Row, 2>;
  struct Rows {
    Row normal;
    Tangents tangents;
  };

  Eigen::Vector2d slip(const Tangents& rows) const {
    return {rows[0].value(corrections_), rows[1].value(corrections_)};
  }

  double push(Collision& collision, const Row& row) {
    if (row.yield() == 0.0) return 0.0;
    const double change = std::max(-row.value(corrections_) / row.yield(), -collision.push);
    if (change == 0.0) return 0.0;
    collision.push += change;
    row.apply(change, corrections_);
    return std::abs(change) * row.yield();
  }

  // Both tangents take the same step, so that a sliding contact's grip ends up against its slip.
  double grip(Collision& collision, const Tangents& rows) {
    const double limit = collision.friction * collision.push;
    const double yield = std::max(rows[0].yield(), rows[1].yield());
    if (yield == 0.0 || (limit == 0.0 && collision.grip.isZero(0.0))) return 0.0;
    Eigen::Vector2d wanted = collision.grip - slip(rows) / yield;
    if (wanted.norm() > limit) wanted *= limit / wanted.norm();
    const Eigen::Vector2d change = wanted - std::exchange(collision.grip, wanted);
    for (int t = 0; t < 2; ++t) rows[t].apply(change[t], corrections_);
    return change.norm() * yield;
  }

  std::vector<Collision> collisions_;
  std::vector<Rows> rows_;
  std::vector<Vec6> corrections_;
};

}  // namespace

std::vector<Collision> limit_displacements(const std::vector<RigidBody>& bodies, const Enclosure& enclosure,
                                           std::vector<Vec6>& displacements, std::span<const Vec6> slid) {
  constexpr int most_sweeps = 200;
  std::vector<Collision> collisions = find_collisions(bodies, enclosure, displacements);
  if (collisions.empty()) return {};
  double tolerance = HUGE_VAL;
  for (const RigidBody& body : bodies) tolerance = std::min(tolerance, 1e-7 * skin(body));

  const Linkages linkages(bodies);
  Impulses impulses(std::move(collisions), linkages, displacements, slid);
  for (int sweep = 0; sweep < most_sweeps; ++sweep) {
    if (impulses.sweep() < tolerance) break;
  }
  for (int b = 0; b < std::ssize(bodies); ++b) {
    displacements[b] += linkages.from_root(b, impulses.corrections()[linkages.root(b)]);
  }
  return impulses.pushing();
}

void separate(std::vector<RigidBody>& bodies, const Enclosure& enclosure) {
  std::vector<Vec6> displacements(bodies.size(), Vec6::Zero());
  limit_displacements(frictionless(bodies), enclosure, displacements);
  for (std::size_t b = 0; b < bodies.size(); ++b) bodies[b].displace(displacements[b]);
}

std::vector<RigidBody> frictionless(std::vector<RigidBody> bodies) {
  for (RigidBody& body : bodies) body.friction = 0.0;
  return bodies;
}

}  // namespace meniscus
