#include <algorithm>
#include <cmath>

#include "meniscus/sph/kernel.hpp"
#include "tension.hpp"

//   a_i = -sum_j 2 / (rho_i + rho_j) [gamma C(r) x / r + gamma_n (N_i - N_j)] - beta sum_b psi A(r) x / r,
// with the normals N_i = h sum_j grad W / rho_j, and the paper's splines C and A that reach h.

namespace meniscus::sph {
namespace {

constexpr float h = spline::reach;

template <class Number>
Number cohesion_spline(Number r) {
  constexpr auto scale = static_cast<float>(32.0 / (pi * cube(cube(h))));
  const Number root = spline::short_of(h, r) * r;
  const Number bump = root * root * root;
  return scale * (r > 0.5F * h ? bump : 2.0F * bump - static_cast<float>(square(cube(h)) / 64.0));
}

/// The pair's term of a_i, from N_i - N_j and rho_i + rho_j.
template <class Number>
Vector3<Number> akinci_pull(const Vector3<Number>& x, Number r, const Vector3<Number>& bend, Number densities,
                            float gamma, float gamma_n) {
  return -2.0F / densities * (gamma * cohesion_spline(r) / r * x + gamma_n * bend);
}

/// sum_b psi A(r) z / r over a flat layer of boundary particles, whose psi is 1 / 0.7 for a unit area.
float layer_adhesion(float distance) {
  constexpr int slices = 8;
  const auto fourth_root = [](float x) { return std::sqrt(std::sqrt(std::max(x, 0.0F))); };
  const float z = std::max(distance + static_cast<float>(BoundaryLayer::depth), 0.0F);
  const float nearest = std::max(z, 0.5F * h);
  const float slice = std::max(h - nearest, 0.0F) / slices;
  float integral = 0.0F;
  for (int k = 0; k < slices; ++k) {
    const float r = nearest + (static_cast<float>(k) + 0.5F) * slice;
    integral += slice * fourth_root(-4.0F * r * r / h + 6.0F * r - 2.0F * h);
  }
  return static_cast<float>(2.0 * pi / 0.7 * 0.007 / cube(h)) / fourth_root(h) * z * integral;
}

/// In m/s^2, with the spacing as the splines' unit of length. Unless the case gives them, they follow from sigma.
struct Coefficients {
  static constexpr double tension_of_cohesion = 0.00298 * h * h;  // by the Kirkwood-Buff integral
  static constexpr double tension_of_curvature = h * h / 0.335;

  Coefficients(const Case& setup, double sigma, double angle) {
    const double rho = setup.liquid.density;
    const double pull = sigma / (rho * square(setup.domain.spacing));
    const SphSettings& given = setup.sph;
    cohesion = given.cohesion ? rho * *given.cohesion : pull / tension_of_cohesion;
    curvature = given.curvature.value_or(pull / tension_of_curvature);
    adhesion = given.adhesion ? rho * *given.adhesion : 4.0 * cohesion * (1.0 + std::cos(angle));
  }

  double cohesion;
  double curvature;
  double adhesion;
};

class AkinciTension : public Tension {
 public:
  AkinciTension(const Case& setup, const Neighbourhood& near) : setup_(setup), near_(near) {}

  void apply(double time, const Units& units, Motion& motion) override;

 private:
  void find_normals();
  Real3 pair_force(int first, float gamma, float gamma_n) const;
  void adhere(double time, const Units& units, Motion& motion) const;

  const Case& setup_;
  const Neighbourhood& near_;
  std::vector<Quad> weighed_sites_;  ///< with rho as the scalar
  std::vector<Quad> normals_;
};

void AkinciTension::apply(double time, const Units& units, Motion& motion) {
  const Coefficients coefficients(setup_, setup_.liquid.surface_tension(time), 0.0);
  const auto gamma = static_cast<float>(coefficients.cohesion / units.acceleration());
  const auto gamma_n = static_cast<float>(coefficients.curvature / units.acceleration());
  find_normals();
  near_.for_each_chunk([&](const Chunk& chunk) {
    near_.for_each_group(chunk, [&](int first) {
      const Real3 force = pair_force(first, gamma, gamma_n);
      lanes::store_quads({lanes::load_quads(&motion.liquid[first]).vector + force}, &motion.liquid[first]);
    });
  });
  adhere(time, units, motion);
}

void AkinciTension::find_normals() {
  const ParticleSet& particles = near_.particles();
  fit(weighed_sites_, particles.slots());
  fit(normals_, particles.slots());
  near_.for_each_chunk([&](const Chunk& chunk) {
    for (int i = chunk.first; i < chunk.padded_last(); ++i) {
      weighed_sites_[i] = particles.sites()[i];
      weighed_sites_[i].w = near_.densities()[i];
    }
  });
  particles.share(weighed_sites_);
  near_.for_each_chunk([&](const Chunk& chunk) {
    near_.for_each_group(chunk, [&](int first) {
      Real3 sum;
      for (const PairRow& row : near_.rows(first)) {
        const lanes::Quads other = lanes::gather(weighed_sites_.data(), row.neighbours);
        sum += 1.0F / other.scalar * packed_gradient::load(row);
      }
      lanes::store_quads({h * packed_gradient::unit * sum}, &normals_[first]);
    });
  });
  particles.share(normals_);
}

Real3 AkinciTension::pair_force(int first, float gamma, float gamma_n) const {
  const lanes::Quads own = lanes::load_quads(&weighed_sites_[first]);
  const Real3 own_normal = lanes::load_quads(&normals_[first]).vector;
  Real3 sum;
  for (const PairRow& row : near_.rows(first)) {
    const lanes::Quads other = lanes::gather(weighed_sites_.data(), row.neighbours);
    const Real3 x = site::resolution * site::steps_between(own.vector, other.vector);
    const Real r = lanes::max(lanes::sqrt(x.dot(x)), lanes::all(site::resolution));
    const Real3 bend = own_normal - lanes::gather(normals_.data(), row.neighbours).vector;
    sum += akinci_pull(x, r, bend, own.scalar + other.scalar, gamma, gamma_n);
  }
  return sum;
}

void AkinciTension::adhere(double time, const Units& units, Motion& motion) const {
  const BySolid<float> betas(setup_, time, [&](double angle) {
    const Coefficients coefficients(setup_, setup_.liquid.surface_tension(time), angle);
    return static_cast<float>(coefficients.adhesion / units.acceleration());
  });
  Reactions reactions = near_.sum_chunks(Reactions(motion), [&](const Chunk& chunk, Reactions& part) {
    for (const Contact& contact : near_.contacts(chunk)) {
      const Vec3f impulse = -betas[contact.solid] * layer_adhesion(contact.distance) * contact.normal;
      add(motion.liquid[contact.slot], impulse);
      part.add(contact, impulse);
    }
  });
  reactions.deliver(motion.bodies, near_.particles().ranks());
}

}  // namespace

double akinci_stiffness(const Case& setup) {
  const Coefficients most(setup, setup.liquid.surface_tension.largest(), 0.0);
  const double pull = std::max(std::max(most.cohesion, most.adhesion / 8.0) * Coefficients::tension_of_cohesion,
                               most.curvature * Coefficients::tension_of_curvature);
  return 4.0 * pull * setup.liquid.density * square(setup.domain.spacing);
}

std::unique_ptr<Tension> make_akinci_tension(const Case& setup, const Neighbourhood& near) {
  return std::make_unique<AkinciTension>(setup, near);
}

}  // namespace meniscus::sph
