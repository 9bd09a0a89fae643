#include "membrane/flow/viscosity.hpp"

#include <Eigen/Core>
#include <utility>

#include "meniscus/core/error.hpp"

namespace meniscus::membrane {
namespace {

/// What the iteration knows of the upper faces, along one axis, of a stack of Strain's cells.
struct Faces {
  int index;     ///< of the lowest
  Quad mass;     ///< zero where there is no link
  Quad inverse;  ///< of the diagonal; likewise
  Quad residual;
};

using FacesByAxis = std::array<std::vector<Faces>, 3>;

/// The sums of one iteration, with q = (M + tau K) p.
enum Product { r_r, p_p, r_q, q_q };  // p . M p for the second; the others have D^-1 between them

/// Turns K p in `forces` into q, and returns this rank's products.
std::array<double, 4> multiply(const FacesByAxis& all, double tau, const double* direction, double* forces) {
  std::array<Quad, 4> sums = {};
  for (const auto& along_axis : all) {
    for (const Faces& faces : along_axis) {
      const Quad p = Quad::load(direction + faces.index);
      const Quad q = faces.mass * p + tau * Quad::load(forces + faces.index);
      const Quad z = faces.inverse * faces.residual;
      q.store(forces + faces.index);
      sums[r_r] += faces.residual * z;
      sums[p_p] += p * faces.mass * p;
      sums[r_q] += z * q;
      sums[q_q] += q * faces.inverse * q;
    }
  }
  return {sums[0].sum(), sums[1].sum(), sums[2].sum(), sums[3].sum()};
}

/// x += step p, r -= push q and p = D^-1 r + kept p. It uses up q in `forces`.
void descend(FacesByAxis& all, double step, double push, double kept, double* direction, double* forces, double* x) {
  for (auto& along_axis : all) {
    for (Faces& faces : along_axis) {
      const Quad p = Quad::load(direction + faces.index);
      (step * p).add_to(x + faces.index);
      faces.residual -= push * Quad::load(forces + faces.index);
      Quad{}.store(forces + faces.index);
      (faces.inverse * faces.residual + kept * p).store(direction + faces.index);
    }
  }
}

/// Conjugate gradients on M + tau K, with its diagonal D as the preconditioner. The unknowns are this rank's links, and
/// on every rank the bodies, of which only the roots count. K is applied on the grid and never assembled, which for
/// water costs less than the assembly alone would.
class Diffusion {
 public:
  Diffusion(const Strain& strain, const Grid& grid, std::span<const Link> links, double density,
            const std::vector<RigidBody>& bodies, double tau)
      : strain_(strain),
        ranks_(grid.ranks()),
        linkages_(bodies),
        bodies_(bodies),
        tau_(tau),
        direction_{grid.face_field(), std::vector<Vec6>(bodies.size(), Vec6::Zero())},
        body_inverse_(Eigen::VectorXd::Zero(6 * std::ssize(bodies))),
        body_residual_(body_inverse_),
        body_direction_(body_inverse_) {
    // The two fields first lend their room to the masses and to the diagonal of K.
    Motion diagonal = strain.diagonal();
    forces_ = std::move(diagonal.faces);
    grid.clear_halo(forces_, Strain::reach);
    for (const Link& link : links) direction_.faces[link.face] = density * link.volume();
    vectorised([&] {
      for (int axis = 0; axis < 3; ++axis) {
        faces_[axis].reserve(strain.stacks().size());
        for (const Strain::Stack& stack : strain.stacks())
          faces_[axis].push_back(take_faces(grid.face(axis, stack.index)));
      }
    });
    for (int b = 0; b < std::ssize(bodies); ++b) {
      for (int k = 0; k < 6; ++k) {
        if (bodies[b].root || bodies[b].locked[k]) continue;  // and so the iteration never changes it
        body_inverse_[start(b) + k] = 1.0 / (linkages_.inertia(b)(k, k) + tau * diagonal.bodies[b][k]);
      }
    }
  }

  /// Takes the residual tau (f - K x).
  void begin(Motion& x, std::span<const Link> links, const std::vector<double>& forces) {
    Friction friction = strain_.add_forces(x, forces_);
    for (std::size_t l = 0; !forces.empty() && l < links.size(); ++l) forces_[links[l].face] -= forces[l];
    sum_wrenches(ranks_, friction.bodies);
    advance(0.0, tau_, 0.0, at_roots(friction.bodies), x);
  }

  /// Takes the best step along the direction, and finds the next. Returns r . D^-1 r before and after. The second
  /// follows from sums that are taken before the step, so that the ranks meet only once.
  std::array<double, 2> iterate(Motion& x) {
    Friction friction = strain_.add_forces(direction_, forces_);
    const std::array<double, 4> mine =
        vectorised([&] { return multiply(faces_, tau_, direction_.faces.values.data(), forces_.values.data()); });
    friction.bodies.push_back(
        (Vec6() << mine[r_r], mine[p_p] + tau_ * friction.power, mine[r_q], mine[q_q], 0, 0).finished());
    sum_wrenches(ranks_, friction.bodies);
    Vec6 sums = friction.bodies.back();
    friction.bodies.pop_back();

    Eigen::VectorXd q = tau_ * at_roots(friction.bodies);
    for (int b = 0; b < std::ssize(bodies_); ++b) {
      if (bodies_[b].root) continue;
      q.segment<6>(start(b)) += momentum(b);
      sums[p_p] += momentum(b).dot(body_direction_.segment<6>(start(b)));
    }
    sums[r_r] += body_residual_.dot(body_inverse_.cwiseProduct(body_residual_));
    sums[r_q] += body_residual_.dot(body_inverse_.cwiseProduct(q));
    sums[q_q] += q.dot(body_inverse_.cwiseProduct(q));
    if (!(sums[r_r] > 0.0)) return {0.0, 0.0};
    const double step = sums[r_r] / sums[p_p];
    const double size = sums[r_r] - 2.0 * step * sums[r_q] + square(step) * sums[q_q];
    advance(step, step, size / sums[r_r], q, x);
    return {sums[r_r], size};
  }

 private:
  Eigen::Index start(int body) const { return 6 * Eigen::Index{linkages_.root(body)}; }
  Vec6 momentum(int root) const { return linkages_.inertia(root) * body_direction_.segment<6>(start(root)); }

  Eigen::VectorXd at_roots(const std::vector<Vec6>& wrenches) const {
    Eigen::VectorXd sums = Eigen::VectorXd::Zero(body_residual_.size());
    for (int b = 0; b < std::ssize(bodies_); ++b) sums.segment<6>(start(b)) += linkages_.at_root(b, wrenches[b]);
    return sums;
  }

  Faces take_faces(int index) {
    Faces faces{index, Quad::load(&direction_.faces[index]), {}, {}};
    const Quad diagonal = faces.mass + tau_ * Quad::load(&forces_[index]);
    faces.inverse = {faces.mass.lanes > 0.0 ? 1.0 / diagonal.lanes : Quad{}.lanes};
    Quad{}.store(&direction_.faces[index]);
    Quad{}.store(&forces_[index]);
    return faces;
  }

  /// As `descend`, with the bodies and their part of q.
  void advance(double step, double push, double kept, const Eigen::VectorXd& q, Motion& x) {
    body_residual_ -= push * q;
    body_direction_ = body_inverse_.cwiseProduct(body_residual_) + kept * body_direction_;
    for (int b = 0; b < std::ssize(bodies_); ++b) {
      x.bodies[b] += step * direction_.bodies[b];
      direction_.bodies[b] = linkages_.from_root(b, body_direction_.segment<6>(start(b)));
    }
    vectorised([&] {
      descend(faces_, step, push, kept, direction_.faces.values.data(), forces_.values.data(), x.faces.values.data());
    });
  }

  const Strain& strain_;
  Communicator ranks_;
  Linkages linkages_;
  const std::vector<RigidBody>& bodies_;
  double tau_;
  FacesByAxis faces_;
  Motion direction_;
  FaceField<> forces_;
  Eigen::VectorXd body_inverse_;
  Eigen::VectorXd body_residual_;
  Eigen::VectorXd body_direction_;
};

}  // namespace

void diffuse(Motion& x, const Strain& strain, const Grid& grid, std::span<const Link> links, double density,
             const std::vector<double>& forces, const std::vector<RigidBody>& bodies, double tau) {
  constexpr double tolerance = 1e-3;
  constexpr int most_iterations = 300;
  Diffusion diffusion(strain, grid, links, density, bodies, tau);
  diffusion.begin(x, links, forces);
  auto [first_size, size] = diffusion.iterate(x);
  for (int iteration = 1; size > square(tolerance) * first_size; ++iteration) {
    if (iteration == most_iterations) throw StepError("the viscous solve did not converge");
    size = diffusion.iterate(x)[1];
  }
}

void add_viscosity(BlockSystem& system, const Strain& strain, const FaceField<Unknown>& faces,
                   const SurfaceUnknowns& unknowns, double tau) {
  std::vector<Term> rate;
  strain.for_each_sample([&](std::span<const Strain::Term> terms, const Strain::BodyTerm* body_term) {
    rate.clear();
    for (const Strain::Term& term : terms) {
      if (faces[term.face] != no_unknown) rate.push_back({faces[term.face], term.weight});
    }
    double known = 0.0;
    if (body_term != nullptr) {
      const Terms body = unknowns.of_body(body_term->body, body_term->weights);
      rate.insert(rate.end(), body.begin(), body.end());
      known = body_term->weights.dot(unknowns.scene().bodies[body_term->body].mean_velocity);
    }
    add_friction(system, rate, known, tau);
  });
}

}  // namespace meniscus::membrane
