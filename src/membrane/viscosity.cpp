#include "viscosity.hpp"

#include <Eigen/Core>

#include "meniscus/core/error.hpp"

namespace meniscus {
namespace {

/// M + tau K on one vector of this rank's links and then all bodies. K is applied on the grid and never assembled,
/// which for water costs less than the assembly alone would.
class Diffusion {
 public:
  using Vector = Eigen::VectorXd;

  Diffusion(const Strain& strain, const Grid& grid, const std::vector<Link>& links, const std::vector<double>& masses,
            const std::vector<RigidBody>& bodies, double tau)
      : strain_(strain),
        ranks_(grid.ranks()),
        links_(links),
        count_(static_cast<Eigen::Index>(links.size())),
        masses_(masses.data(), count_),
        bodies_(bodies),
        tau_(tau),
        input_{grid.face_field(), std::vector<Vec6>(bodies.size())} {}

  Vector packed(const Motion& motion) const {
    Vector vector(count_ + 6 * static_cast<Eigen::Index>(bodies_.size()));
    for (Eigen::Index l = 0; l < count_; ++l) vector[l] = motion.faces[links_[l].face];
    for (std::size_t b = 0; b < bodies_.size(); ++b) vector.segment<6>(start(b)) = motion.bodies[b];
    return vector;
  }

  void unpack(const Vector& vector, Motion& motion) const {
    for (Eigen::Index l = 0; l < count_; ++l) motion.faces[links_[l].face] = vector[l];
    for (std::size_t b = 0; b < bodies_.size(); ++b) motion.bodies[b] = vector.segment<6>(start(b));
  }

  Vector friction(const Vector& x) {
    unpack(x, input_);
    strain_.apply(input_, output_);
    return tau_ * packed(output_);
  }

  Vector momentum(const Vector& x) const {
    Vector result(x.size());
    result.head(count_) = masses_.cwiseProduct(x.head(count_));
    for (std::size_t b = 0; b < bodies_.size(); ++b) {
      result.segment<6>(start(b)) = bodies_[b].inertia() * x.segment<6>(start(b));
    }
    return result;
  }

  /// Zero for locked components, which the iteration then never changes.
  Vector inverse_diagonal() const {
    Vector diagonal = tau_ * packed(strain_.diagonal());
    diagonal.head(count_) += masses_;
    for (std::size_t b = 0; b < bodies_.size(); ++b) diagonal.segment<6>(start(b)) += bodies_[b].inertia().diagonal();
    Vector inverse = diagonal.cwiseInverse();
    for (std::size_t b = 0; b < bodies_.size(); ++b) {
      for (int k = 0; k < 6; ++k) inverse[start(b) + k] *= bodies_[b].locked[k] ? 0.0 : 1.0;
    }
    return inverse;
  }

  double dot(const Vector& a, const Vector& b) const {
    const Eigen::Index mine = ranks_.is_root() ? a.size() : count_;
    return ranks_.sum(a.head(mine).dot(b.head(mine)));
  }

 private:
  Eigen::Index start(std::size_t body) const { return count_ + 6 * static_cast<Eigen::Index>(body); }

  const Strain& strain_;
  Communicator ranks_;
  const std::vector<Link>& links_;
  Eigen::Index count_;
  Eigen::Map<const Vector> masses_;
  const std::vector<RigidBody>& bodies_;
  double tau_;
  Motion input_;
  Motion output_;
};

}  // namespace

// Conjugate gradients with the diagonal as the preconditioner.
void diffuse(Motion& x, const Strain& strain, const Grid& grid, const std::vector<Link>& links,
             const std::vector<double>& masses, const std::vector<RigidBody>& bodies, double tau) {
  constexpr double tolerance = 1e-3;
  constexpr int most_iterations = 300;
  Diffusion diffusion(strain, grid, links, masses, bodies, tau);
  const Diffusion::Vector inverse = diffusion.inverse_diagonal();
  Diffusion::Vector solution = diffusion.packed(x);
  Diffusion::Vector residual = -diffusion.friction(solution);
  Diffusion::Vector direction = inverse.cwiseProduct(residual);
  double size = diffusion.dot(residual, direction);
  const double enough = square(tolerance) * size;
  for (int iteration = 0; size > enough; ++iteration) {
    if (iteration == most_iterations) throw StepError("the viscous solve did not converge");
    const Diffusion::Vector image = diffusion.momentum(direction) + diffusion.friction(direction);
    const double step = size / diffusion.dot(direction, image);
    solution += step * direction;
    residual -= step * image;
    const Diffusion::Vector smoothed = inverse.cwiseProduct(residual);
    const double earlier_size = std::exchange(size, diffusion.dot(residual, smoothed));
    direction = smoothed + size / earlier_size * direction;
  }
  diffusion.unpack(solution, x);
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
