// What a Strain's samples do to a motion.

#include <algorithm>
#include <cmath>

#include "membrane/flow/strain.hpp"

namespace meniscus::membrane {
namespace {

/// Where a stack's faces lie in a FaceField, from its lowest cell.
struct Offsets {
  explicit Offsets(const Grid& grid)
      : faces{grid.face(0, 0), grid.face(1, 0), grid.face(2, 0)}, strides{grid.stride(0), grid.stride(1), 1} {}

  /// The upper face and the lower, whose difference is the normal strain.
  std::array<int, 2> normal(int axis) const { return {faces[axis], faces[axis] - strides[axis]}; }
  /// Two such pairs, across the axis after next and across the next, whose slopes sum to the shear about an axis.
  std::array<int, 4> shear(int axis) const {
    const int a = (axis + 1) % 3;
    const int b = (axis + 2) % 3;
    return {faces[a] + strides[b], faces[a], faces[b] + strides[a], faces[b]};
  }

  Index3 faces;
  Index3 strides;
};

/// Returns the stacks' dissipation, and adds their forces unless there is no place for them.
double apply_stacks(std::span<const Strain::Stack> stacks, Offsets offsets, const double* velocities, double* forces) {
  Quad power = {};
  for (const Strain::Stack& stack : stacks) {
    const double* x = velocities + stack.index;
    std::array<Quad, 3> normal;
    std::array<Quad, 3> shear;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
      const std::array<int, 2> n = offsets.normal(axis);
      const std::array<int, 4> s = offsets.shear(axis);
      const Quad stretch = Quad::load(x + n[0]) - Quad::load(x + n[1]);
      const Quad slide = stack.per_gap((axis + 2) % 3) * (Quad::load(x + s[0]) - Quad::load(x + s[1])) +
                         stack.per_gap((axis + 1) % 3) * (Quad::load(x + s[2]) - Quad::load(x + s[3]));
      normal[axis] = stack.normal[axis] * stretch;
      shear[axis] = stack.shear[axis] * slide;
      power += normal[axis] * stretch + shear[axis] * slide;
    }
    if (forces == nullptr) continue;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
      const int a = (axis + 1) % 3;
      const int b = (axis + 2) % 3;
      double* own = forces + stack.index + offsets.faces[axis];
      const Quad across_a = stack.per_gap(a) * shear[b];
      const Quad across_b = stack.per_gap(b) * shear[a];
      (normal[axis] - across_b - across_a).add_to(own);
      across_a.add_to(own + offsets.strides[a]);
      across_b.add_to(own + offsets.strides[b]);
      normal[axis].subtract_from(own - offsets.strides[axis]);
    }
  }
  return power.sum();
}

void add_stack_diagonals(std::span<const Strain::Stack> stacks, Offsets offsets, double* diagonal) {
  for (const Strain::Stack& stack : stacks) {
    for (int axis = 0; axis < 3; ++axis) {
      for (const int face : offsets.normal(axis)) stack.normal[axis].add_to(diagonal + stack.index + face);
      for (int f = 0; f < 4; ++f) {
        const Quad slope = stack.per_gap((axis + 2 - f / 2) % 3);
        (stack.shear[axis] * slope * slope).add_to(diagonal + stack.index + offsets.shear(axis)[f]);
      }
    }
  }
}

}  // namespace

void Friction::sum_over(const Communicator& ranks) {
  bodies.emplace_back(Vec6::Constant(power));
  sum_wrenches(ranks, bodies);
  power = bodies.back()[0];
  bodies.pop_back();
}

void Strain::for_each_sample(const std::function<void(std::span<const Term>, const BodyTerm*)>& visit) const {
  const Offsets offsets(grid_);
  const auto visit_differences = [&](int index, std::span<const int> faces, double squared_weight,
                                     const std::array<double, 2>& slopes) {
    if (squared_weight == 0.0) return;
    std::array<Term, 4> terms;
    double weight = std::sqrt(squared_weight);
    for (std::size_t f = 0; f < faces.size(); ++f, weight = -weight)
      terms[f] = {index + faces[f], weight * slopes[f / 2]};
    visit(std::span(terms).first(faces.size()), nullptr);
  };
  for (const Stack& stack : stacks_) {
    for (int lane = 0; lane < Stack::height; ++lane) {
      for (int axis = 0; axis < 3; ++axis) {
        visit_differences(stack.index + lane, offsets.normal(axis), stack.normal[axis][lane], {1.0, 1.0});
        visit_differences(stack.index + lane, offsets.shear(axis), stack.shear[axis][lane],
                          {stack.per_gap((axis + 2) % 3)[lane], stack.per_gap((axis + 1) % 3)[lane]});
      }
    }
  }
  for (const Slip& slip : slips_) visit(terms(slip), slip.on_body ? &*slip.on_body : nullptr);
}

Friction Strain::apply(Motion& x, double* forces) const {
  grid_.fill_halo(x.faces, reach);
  Friction friction{vectorised([&] { return apply_stacks(stacks_, Offsets(grid_), x.faces.values.data(), forces); }),
                    std::vector<Vec6>(bodies_, Vec6::Zero())};
  for (const Slip& slip : slips_) {
    double rate = 0.0;
    for (const Term& term : terms(slip)) rate += term.weight * x.faces[term.face];
    if (const std::optional<BodyTerm>& on = slip.on_body) {
      rate += on->weights.dot(x.bodies[on->body]);
      friction.bodies[on->body] += rate * on->weights;
    }
    friction.power += rate * rate;
    if (forces == nullptr) continue;
    for (const Term& term : terms(slip)) forces[term.face] += rate * term.weight;
  }
  return friction;
}

Friction Strain::measure(Motion& x) const {
  Friction friction = apply(x, nullptr);
  friction.sum_over(grid_.ranks());
  return friction;
}

Friction Strain::add_forces(Motion& x, FaceField<>& forces) const {
  Friction friction = apply(x, forces.values.data());
  grid_.collect_halo(forces, reach);
  grid_.clear_halo(forces, reach);
  return friction;
}

Motion Strain::diagonal() const {
  Motion diagonal{grid_.face_field(), std::vector<Vec6>(bodies_, Vec6::Zero())};
  vectorised([&] { return add_stack_diagonals(stacks_, Offsets(grid_), diagonal.faces.values.data()); });
  for (const Term& term : terms_) diagonal.faces[term.face] += square(term.weight);
  for (const Slip& slip : slips_) {
    if (slip.on_body) diagonal.bodies[slip.on_body->body] += slip.on_body->weights.cwiseAbs2();
  }
  grid_.collect_halo(diagonal.faces, reach);
  sum_wrenches(grid_.ranks(), diagonal.bodies);
  return diagonal;
}

}  // namespace meniscus::membrane
