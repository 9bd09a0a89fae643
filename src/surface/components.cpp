#include "meniscus/surface/components.hpp"

#include <map>
#include <set>

#include "meniscus/core/disjoint_sets.hpp"

namespace meniscus {

Components find_components(const Surface& surface, const std::function<bool(const Triangle&)>& counts) {
  constexpr Id no_patch = -1;
  const Mesh& mesh = surface.mesh();
  DisjointSets patches(mesh.vertices.size());
  std::vector<Id> here(mesh.vertices.size(), no_patch);
  for (const Triangle& triangle : mesh.triangles) {
    if (!counts(triangle)) continue;
    for (const int v : triangle.corners) {
      patches.unite(triangle.corners[0], v);
      here[v] = 0;
    }
  }
  // A patch is named by its lowest id. A ghost ties its patch here to its patch at home.
  for (int v = 0; v < std::ssize(here); ++v) {
    if (here[v] != no_patch) here[v] = mesh.vertices[patches.find(v)].id;
  }
  std::vector<Id> at_home = here;
  surface.share(at_home);
  std::set<std::array<Id, 2>> mine;
  for (std::size_t v = 0; v < here.size(); ++v) {
    if (here[v] != no_patch) mine.insert({here[v], at_home[v]});
  }
  const auto ties = surface.ranks().gather_all(std::vector(mine.begin(), mine.end()));

  std::map<Id, int> number;
  for (const auto& tie : ties) number.emplace(tie[0], 0);
  int patch_count = 0;
  for (auto& entry : number) entry.second = patch_count++;
  DisjointSets wholes(patch_count);
  for (const auto& tie : ties) wholes.unite(number.at(tie[0]), number.at(tie[1]));

  Components components;
  std::vector<int> of_patch(patch_count);
  for (int p = 0; p < patch_count; ++p)
    of_patch[p] = wholes.find(p) == p ? components.count++ : of_patch[wholes.find(p)];
  components.of_vertex.reserve(here.size());
  for (const Id patch : at_home) {
    components.of_vertex.push_back(patch == no_patch ? Components::none : of_patch[number.at(patch)]);
  }
  return components;
}

// Where div u = 0, the integral of u over a volume is that of x (u . n) over its surface. Any net flux is an error of
// the mesh, and has no effect if x counts from the centroid.
std::vector<Vec3> measure_velocities(const Surface& surface, const Components& components) {
  enum Row { flux_moment = 0, volume_moment = 3, flux = 6, volume = 7, rows };
  const Mesh& mesh = surface.mesh();
  const Vec3 apex = tank_centre(surface);
  Eigen::Matrix<double, rows, Eigen::Dynamic> sums = Eigen::MatrixXd::Zero(rows, components.count);
  for (const int t : surface.owned_triangles()) {
    const Triangle& triangle = mesh.triangles[t];
    const Corners corners = mesh.positions(triangle);
    const Vec3 third = area_vector(corners) / 3.0;
    const Vec3 centre = centroid(corners) - apex;
    auto sum = sums.col(components.of(triangle));
    for (int i = 0; i < 3; ++i) {
      const double share = mesh.vertices[triangle.corners[i]].velocity.dot(third);
      sum.segment<3>(flux_moment) += share * (0.75 * centre + 0.25 * (corners[i] - apex));
      sum[flux] += share;
    }
    sum.segment<3>(volume_moment) += 0.75 * third.dot(centre) * centre;
    sum[volume] += third.dot(centre);
  }
  surface.ranks().sum_each({sums.data(), static_cast<std::size_t>(sums.size())});
  std::vector<Vec3> velocities;
  for (const auto& sum : sums.colwise()) {
    const Vec3 centre = sum.segment<3>(volume_moment) / sum[volume];
    velocities.emplace_back((sum.segment<3>(flux_moment) - sum[flux] * centre) / sum[volume]);
  }
  return velocities;
}

}  // namespace meniscus
