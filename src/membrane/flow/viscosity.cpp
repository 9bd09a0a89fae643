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

/// x += step p, and r -= step (M p + tau K p), which uses up K p in `forces`. Returns r . D^-1 r.
double descend(std::span<Faces> all, double step, double tau, const double* direction, double* forces, double* x) {
  Quad size = {};
  for (Faces& faces : all) {
    const Quad p = Quad::load(direction + faces.index);
    (step * p).add_to(x + faces.index);
    faces.residual -= step * (faces.mass * p + tau * Quad::load(forces + faces.index));
    Quad{}.store(forces + faces.index);
    size += faces.residual * faces.inverse * faces.residual;
  }
  return size.sum();
}

/// p = D^-1 r + kept p. Returns p . M p.
double turn(std::span<const Faces> all, double kept, double* direction) {
  Quad energy = {};
  for (const Faces& faces : all) {
    const Quad p = faces.inverse * faces.residual + kept * Quad::load(direction + faces.index);
    p.store(direction + faces.index);
    energy += p * faces.mass * p;
  }
  return energy.sum();
}

/// Conjugate gradients on M + tau K, with its diagonal D as the preconditioner. The unknowns are this rank's links, and
/// on every rank the bodies, of which only the roots count. K is applied on the grid and never assembled, which for
/// water costs less than the assembly alone would.
class Diffusion {
 public:
  Diffusion(const Strain& strain, const Grid& grid, std::span<const Link> links, const std::vector<double>& masses,
            const std::vector<RigidBody>& bodies, double tau)
      : strain_(strain),
        ranks_(grid.ranks()),
        linkages_(bodies),
        bodies_(bodies),
        tau_(tau),
        direction_{grid.face_field(), std::vector<Vec6>(bodies.size())},
        body_inverse_(Eigen::VectorXd::Zero(6 * std::ssize(bodies))),
        body_residual_(body_inverse_),
        body_direction_(body_inverse_) {
    // The two fields first lend their room to the masses and to the diagonal of K.
    Motion diagonal = strain.diagonal();
    forces_ = std::move(diagonal.faces);
    grid.clear_halo(forces_, Strain::reach);
    for (std::size_t l = 0; l < links.size(); ++l) direction_.faces[links[l].face] = masses[l];
    faces_.reserve(3 * strain.stacks().size());
    for (int axis = 0; axis < 3; ++axis) {
      for (const Strain::Stack& stack : strain.stacks()) add_faces(grid.face(axis, stack.index));
    }
    for (int b = 0; b < std::ssize(bodies); ++b) {
      for (int k = 0; k < 6; ++k) {
        if (bodies[b].root || bodies[b].locked[k]) continue;  // and so the iteration never changes it
        body_inverse_[start(b) + k] = 1.0 / (linkages_.inertia(b)(k, k) + tau * diagonal.bodies[b][k]);
      }
    }
  }

  /// Takes the residual tau (f - K x), and returns r . D^-1 r.
  double begin(Motion& x, std::span<const Link> links, const std::vector<double>& forces) {
    Friction friction = strain_.add_forces(x, forces_);
    for (std::size_t l = 0; !forces.empty() && l < links.size(); ++l) forces_[links[l].face] -= forces[l];
    friction.sum_over(ranks_);
    return advance(1.0, friction, x);
  }

  /// Takes the next direction, with `kept` times the last, and the best step along it. Returns the new r . D^-1 r.
  double iterate(double size, double kept, Motion& x) {
    const double energy = vectorised([&] { return turn(faces_, kept, direction_.faces.values.data()); });
    body_direction_ = body_inverse_.cwiseProduct(body_residual_) + kept * body_direction_;
    double body_energy = 0.0;
    for (int b = 0; b < std::ssize(bodies_); ++b) {
      direction_.bodies[b] = linkages_.from_root(b, body_direction_.segment<6>(start(b)));
      if (!bodies_[b].root) body_energy += momentum(b).dot(body_direction_.segment<6>(start(b)));
    }
    Friction friction = strain_.add_forces(direction_, forces_);
    friction.power += energy / tau_;
    friction.sum_over(ranks_);
    const double step = size / (tau_ * friction.power + body_energy);
    for (std::size_t b = 0; b < bodies_.size(); ++b) x.bodies[b] += step * direction_.bodies[b];
    return advance(step, friction, x);
  }

 private:
  Eigen::Index start(int body) const { return 6 * Eigen::Index{linkages_.root(body)}; }
  Vec6 momentum(int root) const { return linkages_.inertia(root) * body_direction_.segment<6>(start(root)); }

  void add_faces(int index) {
    Faces& faces = faces_.emplace_back(Faces{index, Quad::load(&direction_.faces[index]), {}, {}});
    for (int lane = 0; lane < Strain::Stack::height; ++lane) {
      const double mass = std::exchange(direction_.faces[index + lane], 0.0);
      const double friction = std::exchange(forces_[index + lane], 0.0);
      faces.inverse.lanes[lane] = mass > 0.0 ? 1.0 / (mass + tau_ * friction) : 0.0;
    }
  }

  double advance(double step, const Friction& friction, Motion& x) {
    for (int b = 0; b < std::ssize(bodies_); ++b) {
      body_residual_.segment<6>(start(b)) -= step * tau_ * linkages_.at_root(b, friction.bodies[b]);
      if (!bodies_[b].root) body_residual_.segment<6>(start(b)) -= step * momentum(b);
    }
    const double size = vectorised([&] {
      return descend(faces_, step, tau_, direction_.faces.values.data(), forces_.values.data(), x.faces.values.data());
    });
    return ranks_.sum(size) + body_residual_.dot(body_inverse_.cwiseProduct(body_residual_));
  }

  const Strain& strain_;
  Communicator ranks_;
  Linkages linkages_;
  const std::vector<RigidBody>& bodies_;
  double tau_;
  std::vector<Faces> faces_;
  Motion direction_;
  FaceField<> forces_;
  Eigen::VectorXd body_inverse_;
  Eigen::VectorXd body_residual_;
  Eigen::VectorXd body_direction_;
};

}  // namespace

void diffuse(Motion& x, const Strain& strain, const Grid& grid, std::span<const Link> links,
             const std::vector<double>& masses, const std::vector<double>& forces, const std::vector<RigidBody>& bodies,
             double tau) {
  constexpr double tolerance = 1e-3;
  constexpr int most_iterations = 300;
  Diffusion diffusion(strain, grid, links, masses, bodies, tau);
  double size = diffusion.begin(x, links, forces);
  const double enough = square(tolerance) * size;
  double kept = 0.0;
  for (int iteration = 0; size > enough; ++iteration) {
    if (iteration == most_iterations) throw StepError("the viscous solve did not converge");
    const double earlier_size = std::exchange(size, diffusion.iterate(size, kept, x));
    kept = size / earlier_size;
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
