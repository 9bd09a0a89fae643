#include "membrane/system/stops.hpp"

#include <algorithm>

namespace meniscus::membrane {
namespace {

/// Times a free vertex's resistance. What is left of the approach is taken away as the vertex is placed.
constexpr double hardness = 1e3;
/// A vertex whose direction is within this sine of the solid's surface slides along it.
constexpr double grazing = 0.2;

}  // namespace

Stops::Stops(const Kinematics& kinematics, const std::vector<double>& pressing, double resistance)
    : kinematics_(&kinematics), penalty_(hardness * resistance) {
  for (const int v : kinematics.owned_vertices()) {
    const Vertex& vertex = kinematics.mesh().vertices[v];
    if (vertex.touching == no_solid) continue;
    const Vec3 normal = kinematics.solids.nearest(vertex.touching, vertex.position).normal;
    const double opening = normal.dot(kinematics.freedoms[v].direction);
    if (std::abs(opening) > grazing && opening * pressing[v] < 0.0) stops_.push_back({v, vertex.touching, normal});
  }
}

double Stops::penalty(int v) const {
  const auto stop = std::ranges::lower_bound(stops_, v, {}, &Stop::vertex);
  if (stop == stops_.end() || stop->vertex != v) return 0.0;
  return penalty_ * square(stop->normal.dot(kinematics_->freedoms[v].direction));
}

Vec6 Stops::lever(const Stop& stop, int body) const {
  return kinematics_->scene.bodies[body].outline_wrench(stop.normal,
                                                        kinematics_->mesh().vertices[stop.vertex].position);
}

void Stops::add_to(BlockSystem& system, const std::function<Vec3(int)>& expected) const {
  for (const Stop& stop : stops_) {
    std::array<Terms, 2> opening = {kinematics_->unknowns.along(stop.vertex, stop.normal)};
    double foreseen = expected(stop.vertex).dot(stop.normal);
    if (stop.solid.is_body()) {
      const int b = stop.solid.body();
      opening[1] = kinematics_->unknowns.of_body(b, -lever(stop, b));
      foreseen -= lever(stop, b).dot(kinematics_->scene.bodies[b].mean_velocity);
    }
    for (const Terms& rows : opening) {
      add_force(system, rows, -penalty_ * foreseen);
      for (const Terms& columns : opening) add_resistance(system, rows, columns, penalty_);
    }
  }
}

bool Stops::release(const std::function<Vec3(int)>& velocity, const std::vector<Vec6>& body_velocities, double least) {
  constexpr double slight = 0.03;
  std::array<double, 2> totals = {0.0, 0.0};  // of pushes and of pulls
  for (Stop& stop : stops_) {
    double opening = velocity(stop.vertex).dot(stop.normal);
    if (stop.solid.is_body()) opening -= lever(stop, stop.solid.body()).dot(body_velocities[stop.solid.body()]);
    stop.impulse = -penalty_ * opening;
    totals[stop.impulse > 0.0 ? 0 : 1] += std::abs(stop.impulse);
  }
  kinematics_->scene.surface.ranks().sum_each(totals);
  if (totals[1] <= slight * (totals[0] + least)) return false;
  std::erase_if(stops_, [](const Stop& stop) { return stop.impulse <= 0.0; });
  return true;
}

void Stops::add_reactions(double tau, std::vector<Vec6>& wrenches) const {
  for (const Stop& stop : stops_) {
    const double push = stop.impulse / tau;
    if (stop.solid.is_body()) wrenches[stop.solid.body()] -= push * lever(stop, stop.solid.body());
    if (const int b = kinematics_->freedoms[stop.vertex].contact.body(); b >= 0) wrenches[b] += push * lever(stop, b);
  }
}

}  // namespace meniscus::membrane
