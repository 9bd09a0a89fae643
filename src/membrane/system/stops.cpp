#include "membrane/system/stops.hpp"

#include <algorithm>
#include <utility>

namespace meniscus::membrane {
namespace {

/// Times a free vertex's resistance. What is left of the approach is taken away as the vertex is placed.
constexpr double hardness = 1e3;
/// A vertex whose direction is within this sine of the solid's surface slides along it.
constexpr double grazing = 0.2;

/// In edges: a vertex that is pressed on from within such a gap is held from the first solve.
constexpr double close = 0.02;

double coefficient(const Stop& stop) { return stop.holds ? hardness * stop.resistance : stop.friction; }

}  // namespace

Stops::Stops(const Kinematics& kinematics, const std::vector<double>& pressing,
             const std::function<double(int)>& resistance, std::vector<Stop> near)
    : kinematics_(&kinematics), stops_(std::move(near)) {
  for (const int v : kinematics.owned_vertices()) {
    const Vertex& vertex = kinematics.mesh().vertices[v];
    if (vertex.touching == no_solid) continue;
    stops_.push_back({v, vertex.touching, kinematics.solids.nearest(vertex.touching, vertex.position).normal});
  }
  const auto opening = [&](const Stop& stop) { return stop.normal.dot(kinematics.freedoms[stop.vertex].direction); };
  std::erase_if(stops_, [&](const Stop& stop) { return std::abs(opening(stop)) <= grazing; });
  std::ranges::sort(stops_, {}, &Stop::vertex);
  for (Stop& stop : stops_) {
    stop.resistance = resistance(stop.vertex);
    stop.holds = opening(stop) * pressing[stop.vertex] < 0.0 &&
                 stop.gap < close * kinematics.mesh().vertices[stop.vertex].edge_length;
  }
}

double Stops::penalty(int v) const {
  const auto stop = std::ranges::lower_bound(stops_, v, {}, &Stop::vertex);
  if (stop == stops_.end() || stop->vertex != v) return 0.0;
  return coefficient(*stop) * square(stop->normal.dot(kinematics_->freedoms[v].direction));
}

Vec6 Stops::lever(const Stop& stop, int body) const {
  return kinematics_->scene.bodies[body].outline_wrench(stop.normal,
                                                        kinematics_->mesh().vertices[stop.vertex].position);
}

void Stops::add_to(BlockSystem& system, const std::function<Vec3(int)>& expected) const {
  for (const Stop& stop : stops_) {
    if (coefficient(stop) == 0.0) continue;
    std::array<Terms, 2> opening = {kinematics_->unknowns.along(stop.vertex, stop.normal)};
    double foreseen = expected(stop.vertex).dot(stop.normal) + (stop.holds ? stop.slack : 0.0);
    if (stop.solid.is_body()) {
      const int b = stop.solid.body();
      opening[1] = kinematics_->unknowns.of_body(b, -lever(stop, b));
      foreseen -= lever(stop, b).dot(kinematics_->scene.bodies[b].mean_velocity);
    }
    if (opening[0].size() + opening[1].size() > 1) system.note_penalty();
    for (const Terms& rows : opening) {
      add_force(system, rows, -coefficient(stop) * foreseen);
      for (const Terms& columns : opening) add_resistance(system, rows, columns, coefficient(stop));
    }
  }
}

bool Stops::revise(const std::function<Vec3(int)>& velocity, const std::vector<Vec6>& body_velocities, double least) {
  constexpr double slight = 0.03;
  std::array<double, 2> totals = {0.0, 0.0};  // of the pushes, and of the impulses that are amiss
  std::vector<Stop*> amiss;
  for (Stop& stop : stops_) {
    double opening = velocity(stop.vertex).dot(stop.normal);
    if (stop.solid.is_body()) opening -= lever(stop, stop.solid.body()).dot(body_velocities[stop.solid.body()]);
    const double overshoot = -opening - stop.slack;
    stop.impulse = coefficient(stop) * (stop.holds ? overshoot : -opening);
    if (stop.holds == (overshoot > 0.0)) {
      totals[0] += stop.holds ? stop.impulse : 0.0;
    } else {
      totals[1] += stop.holds ? -stop.impulse : stop.resistance * overshoot;
      amiss.push_back(&stop);
    }
  }
  kinematics_->scene.surface.ranks().sum_each(totals);
  if (totals[1] <= slight * (totals[0] + least)) return false;
  for (Stop* stop : amiss) stop->holds = !stop->holds;
  return true;
}

double Stops::dissipation(double tau) const {
  double power = 0.0;
  for (const Stop& stop : stops_) {
    if (!stop.holds && stop.friction > 0.0) power += square(stop.impulse) / (tau * stop.friction);
  }
  return power;
}

void Stops::add_reactions(double tau, std::vector<Vec6>& wrenches) const {
  for (const Stop& stop : stops_) {
    const double push = stop.impulse / tau;
    if (stop.solid.is_body()) wrenches[stop.solid.body()] -= push * lever(stop, stop.solid.body());
    if (const int b = kinematics_->freedoms[stop.vertex].contact.body(); b >= 0) wrenches[b] += push * lever(stop, b);
  }
}

}  // namespace meniscus::membrane
