#include "membrane/ports/supply.hpp"

#include <algorithm>
#include <cmath>

#include "meniscus/core/error.hpp"

namespace meniscus::membrane {
namespace {

/// Volumes in m^3.
struct Traffic {
  double in = 0.0;
  double out = 0.0;

  void add(double volume) { (volume > 0.0 ? in : out) += std::abs(volume); }
};

/// Adds what the nozzles with a given discharge deliver in the step to the pieces' `volumes`.
Traffic deliver_discharges(const Step& step, const std::vector<Mouth>& mouths, std::vector<double>& volumes) {
  Traffic traffic;
  for (const Mouth& mouth : mouths) {
    if (mouth.port.kind != Port::Kind::discharge || mouth.area == 0.0) continue;
    const double volume = mouth.port.value->integral(step.end - step.weights.dt, step.end);
    traffic.add(volume);
    for (std::size_t p = 0; p < volumes.size(); ++p) {
      const double part = volume * mouth.piece_areas[p] / mouth.area;
      if (part < -0.5 * volumes[p])
        throw StepError("a nozzle draws most of the liquid near " + place_text(mouth.port.centre));
      volumes[p] += part;
    }
  }
  return traffic;
}

// The rates at the end of the step tell how much went each way, and the pieces' volumes tell the balance.
Traffic follow_pressures(const Step& step, const std::vector<Mouth>& mouths, const std::vector<Inflows>& inflows,
                         Scene& moved) {
  Traffic rates;
  std::vector<char> is_open(moved.volumes.size(), 0);
  for (std::size_t m = 0; m < mouths.size(); ++m) {
    if (mouths[m].port.kind == Port::Kind::discharge) continue;
    for (const double rate : inflows[m]) rates.add(rate);
    for (std::size_t p = 0; p < is_open.size(); ++p) is_open[p] |= mouths[m].piece_areas[p] > 0.0 ? 1 : 0;
  }
  if (std::ranges::count(is_open, 1) == 0) return {};
  step.grid.ranks().sum_each({&rates.in, 2});
  const std::vector<Piece> pieces = measure_pieces(moved.surface, moved.volumes.size());
  double gain = 0.0;
  for (std::size_t p = 0; p < pieces.size(); ++p) {
    if (is_open[p] != 0) gain += pieces[p].volume - std::exchange(moved.volumes[p], pieces[p].volume);
  }
  const double passing = step.weights.dt * std::min(rates.in, rates.out);
  Traffic traffic{passing, passing};
  traffic.add(gain);
  return traffic;
}

/// Books this rank's part of the power that the liquid brings in, with its potential energy reckoned from `datum`. Its
/// kinetic energy arrives by advection, and is no error of that.
void book_power(const Step& step, const Mouth& mouth, const Inflows& inflows, const NodeField& pressure,
                const Vec3& datum, const std::vector<RigidBody>& bodies, Account& account) {
  Vec3 carried = Vec3::Zero();
  if (mouth.port.solid.is_body()) {
    const RigidBody& body = bodies[mouth.port.solid.body()];
    carried = body.motion_at(body.velocity, mouth.port.centre);
  }
  const double head = hydrostatic_pressure(step.setup, step.loads.gravity, datum);
  for (std::size_t s = 0; s < inflows.size(); ++s) {
    const auto& [node, area] = mouth.shares[s];
    const Vec3 velocity = carried + inflows[s] / area * mouth.port.axis;
    const double kinetic = 0.5 * step.setup.liquid.density * velocity.squaredNorm() * inflows[s];
    account.port_power += inflows[s] * (pressure[node] + head) + kinetic;
    account.book(Correction::advection, {-step.weights.dt * kinetic});
  }
}

}  // namespace

int Supply::count_unknowns(const std::vector<Port>& ports, const Communicator& ranks) {
  return ranks.is_root() ? static_cast<int>(std::ranges::count(ports, Port::Kind::pressure, &Port::kind)) : 0;
}

Supply::Supply(const Step& step, const std::vector<Mouth>& mouths, const NodeNumbers& pressures,
               const Numbering& numbering)
    : step_(step),
      mouths_(mouths),
      pressures_(pressures),
      first_unknown_(numbering.first()),
      first_piston_(numbering.first(SurfaceUnknowns::body_block + 1, 0)) {
  for (const Mouth& mouth : mouths) first_piston_ -= mouth.port.kind == Port::Kind::pressure ? 1 : 0;
}

double Supply::conductance(const Mouth& mouth, const Mouth::Share& share) const {
  constexpr double ease = 1e3;  // times that of a link
  const double depth = step_.grid.metric().widths(step_.grid.cell(share.node.cell))[mouth.port.solid.axis()];
  return ease * share.area / (step_.setup.liquid.density * depth);
}

// The preconditioner lends it the inertia and the friction of the liquid before an orifice.
void Supply::add_piston(BlockSystem& system, const Mouth& mouth, Unknown speed) const {
  for (const auto& [node, area] : mouth.shares) system.add_pair(pressures_(node), speed, -area);
  if (!step_.grid.ranks().is_root()) return;
  if (mouth.area == 0.0) return system.add(speed, speed, -1.0);
  const double tau = step_.weights.tau;
  const double radius = std::sqrt(mouth.area / pi);
  const Liquid& liquid = step_.setup.liquid;
  system.add_to_right_side(speed, -tau * mouth.value * mouth.area);
  system.add_to_preconditioner(speed, speed,
                               radius * (0.85 * liquid.density * mouth.area + 15.0 * tau * liquid.viscosity));
}

void Supply::add_to(BlockSystem& system) const {
  Unknown piston = first_piston_;
  for (const Mouth& mouth : mouths_) {
    if (mouth.port.kind == Port::Kind::pressure) {
      add_piston(system, mouth, piston++);
      continue;
    }
    for (const Mouth::Share& share : mouth.shares) {
      const Unknown row = pressures_(share.node);
      if (mouth.port.kind == Port::Kind::discharge) {
        system.add_to_right_side(row, mouth.value * share.area / mouth.area);
        continue;
      }
      const double impulse = step_.weights.tau * mouth.value;
      system.add(row, row, conductance(mouth, share));
      system.add_to_right_side(row, conductance(mouth, share) * impulse);
      system.guess(row, impulse);
    }
  }
}

void Supply::add_yield(NodeField& yield) const {
  for (const Mouth& mouth : mouths_) {
    if (mouth.port.kind != Port::Kind::reservoir) continue;
    for (const Mouth::Share& share : mouth.shares) yield[share.node] += conductance(mouth, share);
  }
}

std::vector<Inflows> Supply::inflows(const Solution& solution, const NodeField& pressure) const {
  const Communicator& ranks = step_.grid.ranks();
  std::vector<Inflows> all;
  Unknown piston = first_piston_;
  for (const Mouth& mouth : mouths_) {
    double speed = mouth.value / mouth.area;
    if (mouth.port.kind == Port::Kind::pressure) {
      speed = ranks.sum(ranks.is_root() ? solution.values[piston - first_unknown_] : 0.0);
      ++piston;
    }
    Inflows& inflows = all.emplace_back();
    for (const Mouth::Share& share : mouth.shares) {
      inflows.push_back(mouth.port.kind == Port::Kind::reservoir
                            ? conductance(mouth, share) * step_.weights.tau * (mouth.value - pressure[share.node])
                            : speed * share.area);
    }
  }
  return all;
}

void take_delivery(const Step& step, const std::vector<Mouth>& mouths, const std::vector<Inflows>& inflows,
                   const NodeField& pressure, Scene& moved, Account& account) {
  if (mouths.empty()) return;
  const Traffic given = deliver_discharges(step, mouths, moved.volumes);
  const Traffic found = follow_pressures(step, mouths, inflows, moved);
  Delivery& delivery = account.delivery;
  delivery.added = given.in + found.in;
  delivery.removed = given.out + found.out;

  Vec3 datum = Vec3::Zero();
  for (const Mouth& mouth : mouths) datum += mouth.port.centre / static_cast<double>(mouths.size());
  delivery.potential = -step.setup.liquid.density * step.loads.gravity.dot(datum) * (delivery.added - delivery.removed);
  for (std::size_t m = 0; m < mouths.size(); ++m) {
    book_power(step, mouths[m], inflows[m], pressure, datum, moved.bodies, account);
  }
}

}  // namespace meniscus::membrane
