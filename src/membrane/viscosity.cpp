#include "viscosity.hpp"

#include <Eigen/Core>

#include "meniscus/core/error.hpp"

namespace meniscus {
namespace {

/// M + tau K on one vector of this rank's links and then all bodies, of which only the roots count. K is applied on the
/// grid and never assembled, which for water costs less than the assembly alone would.
class Diffusion {
 public:
  using Vector = Eigen::VectorXd;

  Diffusion(const Strain& strain, const Grid& grid, std::span<const Link> links, const std::vector<double>& masses,
            const std::vector<RigidBody>& bodies, double tau)
      : strain_(strain),
        ranks_(grid.ranks()),
        links_(links),
        count_(static_cast<Eigen::Index>(links.size())),
        masses_(masses.data(), count_),
        bodies_(bodies),
        linkages_(bodies),
        tau_(tau),
        input_{grid.face_field(), std::vector<Vec6>(bodies.size(), Vec6::Zero())} {}

  /// tau K x.
  Vector friction(Motion& x) {
    strain_.apply(x, output_);
    Vector vector = Vector::Zero(size());
    for (Eigen::Index l = 0; l < count_; ++l) vector[l] = output_.faces[links_[l].face];
    for (int b = 0; b < std::ssize(bodies_); ++b)
      vector.segment<6>(start(b)) += linkages_.at_root(b, output_.bodies[b]);
    return tau_ * vector;
  }

  /// Sets `motion` to `kept` times itself, plus x.
  void unpack(const Vector& x, double kept, Motion& motion) const {
    for (Eigen::Index l = 0; l < count_; ++l) motion.faces[links_[l].face] = kept * motion.faces[links_[l].face] + x[l];
    for (int b = 0; b < std::ssize(bodies_); ++b) {
      motion.bodies[b] = kept * motion.bodies[b] + linkages_.from_root(b, x.segment<6>(start(b)));
    }
  }

  Vector times(const Vector& x) {
    unpack(x, 0.0, input_);
    Vector result = friction(input_);
    result.head(count_) += masses_.cwiseProduct(x.head(count_));
    for (int b = 0; b < std::ssize(bodies_); ++b) {
      if (!bodies_[b].root) result.segment<6>(start(b)) += linkages_.inertia(b) * x.segment<6>(start(b));
    }
    return result;
  }

  /// Zero for limbs and locked components, which the iteration then never changes.
  Vector inverse_diagonal() const {
    const Motion friction = strain_.diagonal();
    Vector inverse = Vector::Zero(size());
    for (Eigen::Index l = 0; l < count_; ++l) inverse[l] = 1.0 / (masses_[l] + tau_ * friction.faces[links_[l].face]);
    for (int b = 0; b < std::ssize(bodies_); ++b) {
      for (int k = 0; k < 6; ++k) {
        if (bodies_[b].root || bodies_[b].locked[k]) continue;
        inverse[start(b) + k] = 1.0 / (linkages_.inertia(b)(k, k) + tau_ * friction.bodies[b][k]);
      }
    }
    return inverse;
  }

  double dot(const Vector& a, const Vector& b) const {
    const Eigen::Index mine = ranks_.is_root() ? a.size() : count_;
    return ranks_.sum(a.head(mine).dot(b.head(mine)));
  }

 private:
  Eigen::Index size() const { return count_ + 6 * std::ssize(bodies_); }
  Eigen::Index start(int body) const { return count_ + 6 * Eigen::Index{linkages_.root(body)}; }

  const Strain& strain_;
  Communicator ranks_;
  std::span<const Link> links_;
  Eigen::Index count_;
  Eigen::Map<const Vector> masses_;
  const std::vector<RigidBody>& bodies_;
  Linkages linkages_;
  double tau_;
  Motion input_;
  Motion output_;
};

}  // namespace

// Conjugate gradients with the diagonal as the preconditioner.
void diffuse(Motion& x, const Strain& strain, const Grid& grid, std::span<const Link> links,
             const std::vector<double>& masses, const std::vector<RigidBody>& bodies, double tau) {
  constexpr double tolerance = 1e-3;
  constexpr int most_iterations = 300;
  Diffusion diffusion(strain, grid, links, masses, bodies, tau);
  const Diffusion::Vector inverse = diffusion.inverse_diagonal();
  Diffusion::Vector residual = -diffusion.friction(x);
  Diffusion::Vector change = Diffusion::Vector::Zero(residual.size());
  Diffusion::Vector direction = inverse.cwiseProduct(residual);
  double size = diffusion.dot(residual, direction);
  const double enough = square(tolerance) * size;
  for (int iteration = 0; size > enough; ++iteration) {
    if (iteration == most_iterations) throw StepError("the viscous solve did not converge");
    const Diffusion::Vector image = diffusion.times(direction);
    const double step = size / diffusion.dot(direction, image);
    change += step * direction;
    residual -= step * image;
    const Diffusion::Vector smoothed = inverse.cwiseProduct(residual);
    const double earlier_size = std::exchange(size, diffusion.dot(residual, smoothed));
    direction = smoothed + size / earlier_size * direction;
  }
  diffusion.unpack(change, 1.0, x);
}

void add_viscosity(BlockSystem& system, const Strain& strain, const FaceField<Unknown>& faces,
                   const SurfaceUnknowns& unknowns, double tau) {
  auto body_term = strain.body_terms().begin();
  std::vector<Term> rate;
  for (int sample = 0; sample < strain.samples(); ++sample) {
    rate.clear();
    for (const Strain::Term& term : strain.terms(sample)) {
      const Unknown unknown = faces[term.face];
      const auto same = std::find_if(rate.begin(), rate.end(), [&](const Term& t) { return t.unknown == unknown; });
      (same == rate.end() ? rate.emplace_back(Term{unknown, 0.0}) : *same).weight += term.weight;
    }
    if (body_term != strain.body_terms().end() && body_term->sample == sample) {
      const Terms body = unknowns.of_body(body_term->body, body_term->weights);
      rate.insert(rate.end(), body.begin(), body.end());
      const double known = body_term->weights.dot(unknowns.scene().bodies[body_term->body].drift);
      for (const Term& term : rate) system.add_to_right_side(term.unknown, tau * known * term.weight);
      ++body_term;
    }
    for (const Term& row : rate) {
      for (const Term& column : rate) system.add(row.unknown, column.unknown, -tau * (row.weight * column.weight));
    }
  }
}

}  // namespace meniscus
