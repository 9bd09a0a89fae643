#include "meniscus/surface/pieces.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "meniscus/core/disjoint_sets.hpp"

namespace meniscus {
namespace {

constexpr int no_piece = -1;

Vec3 tank_centre(const Surface& surface) {
  const Lattice& lattice = surface.partition().lattice();
  return lattice.origin + 0.5 * lattice.spacing * Vec3(lattice.cells[0], lattice.cells[1], lattice.cells[2]);
}

/// Numbers the connected shells from 0, alike on all ranks, and returns each vertex's. Collective.
std::pair<std::vector<int>, int> find_shells(const Surface& surface) {
  const Mesh& mesh = surface.mesh();
  DisjointSets patches(mesh.vertices.size());
  for (const Triangle& triangle : mesh.triangles) {
    patches.unite(triangle.corners[0], triangle.corners[1]);
    patches.unite(triangle.corners[0], triangle.corners[2]);
  }
  // A patch is named by its lowest id. A ghost ties its patch here to its patch at home.
  std::vector<Id> here(mesh.vertices.size());
  for (std::size_t v = 0; v < here.size(); ++v) here[v] = mesh.vertices[patches.find(static_cast<int>(v))].id;
  std::vector<Id> at_home = here;
  surface.share(at_home);
  std::set<std::array<Id, 2>> mine;
  for (std::size_t v = 0; v < here.size(); ++v) mine.insert({here[v], at_home[v]});
  const auto ties = surface.ranks().gather_all(std::vector(mine.begin(), mine.end()));

  std::map<Id, int> number;
  for (const auto& tie : ties) number.emplace(tie[0], 0);
  int count = 0;
  for (auto& entry : number) entry.second = count++;
  DisjointSets shells(count);
  for (const auto& tie : ties) shells.unite(number.at(tie[0]), number.at(tie[1]));
  std::vector<int> shell_of_patch(count);
  int shell_count = 0;
  for (int p = 0; p < count; ++p) {
    shell_of_patch[p] = shells.find(p) == p ? shell_count++ : shell_of_patch[shells.find(p)];
  }

  std::vector<int> shell_of_vertex(here.size());
  for (std::size_t v = 0; v < here.size(); ++v) shell_of_vertex[v] = shell_of_patch[number.at(here[v])];
  return {shell_of_vertex, shell_count};
}

struct Shell {
  double volume = 0.0;      ///< negative for an inner shell
  double least_edge = 0.0;  ///< the least target edge length on it
  bool is_all_wet = true;
  Vec3 summit = Vec3::Zero();    ///< the centre of its highest triangle
  int family = 0;                ///< the lowest of the old pieces that it descends from, or that have joined those
  std::vector<int> around = {};  ///< the shells that hold its summit
  int piece = no_piece;

  bool is_too_small() const { return std::abs(volume) < cube(least_edge); }
};

/// Also unites, in `families`, the old pieces that now share a shell. Collective.
std::vector<Shell> measure_shells(const Surface& surface, const std::vector<int>& shell_of_vertex, int count,
                                  DisjointSets& families) {
  struct Part {
    int shell = -1;
    double volume = 0.0;
    double least_edge = HUGE_VAL;
    bool is_all_wet = true;
    Vec3 summit = Vec3::Constant(-HUGE_VAL);

    void add(const Part& other) {
      shell = other.shell;
      volume += other.volume;
      least_edge = std::min(least_edge, other.least_edge);
      is_all_wet = is_all_wet && other.is_all_wet;
      if (other.summit.z() > summit.z()) summit = other.summit;
    }
  };
  const Mesh& mesh = surface.mesh();
  const Vec3 apex = tank_centre(surface);
  std::vector<Part> mine(count);
  std::set<std::array<int, 2>> descents;
  for (const int t : surface.owned_triangles()) {
    const Triangle& triangle = mesh.triangles[t];
    const Corners corners = mesh.positions(triangle);
    const int shell = shell_of_vertex[triangle.corners[0]];
    const double edge = mesh.vertices[triangle.corners[0]].edge_length;
    mine[shell].add({shell, cone_volume(corners, apex), edge, !triangle.is_free(), centroid(corners)});
  }
  for (const int v : surface.owned_vertices()) descents.insert({shell_of_vertex[v], mesh.vertices[v].piece});
  std::erase_if(mine, [](const Part& part) { return part.shell < 0; });
  std::vector<Part> wholes(count);
  for (const Part& part : surface.ranks().gather_all(mine)) wholes[part.shell].add(part);

  std::vector<int> ancestor(count, no_piece);
  for (const auto& [shell, piece] : surface.ranks().gather_all(std::vector(descents.begin(), descents.end()))) {
    if (ancestor[shell] == no_piece) ancestor[shell] = piece;
    families.unite(ancestor[shell], piece);
  }
  std::vector<Shell> shells;
  for (int s = 0; s < count; ++s) {
    const Part& whole = wholes[s];
    shells.push_back({whole.volume, whole.least_edge, whole.is_all_wet, whole.summit, families.find(ancestor[s])});
  }
  return shells;
}

/// Finds which shells lie in which, from the crossings above each summit. Collective.
void nest_shells(const Surface& surface, const std::vector<int>& shell_of_vertex, std::vector<Shell>& shells) {
  if (shells.size() < 2) return;
  const Mesh& mesh = surface.mesh();
  std::vector<std::array<int, 2>> mine;
  for (int s = 0; s < static_cast<int>(shells.size()); ++s) {
    const Vec3& summit = shells[s].summit;
    if (surface.partition().owner(summit) != surface.ranks().rank()) continue;
    std::map<int, int> windings;
    for (const Triangle& triangle : mesh.triangles) {
      const std::optional<Piercing> piercing = pierce(mesh.positions(triangle), summit);
      if (piercing && piercing->z > summit.z()) windings[shell_of_vertex[triangle.corners[0]]] += piercing->sign;
    }
    for (const auto& [other, winding] : windings) {
      if (other != s && winding != 0) mine.push_back({s, other});
    }
  }
  for (const auto& [inner, outer] : surface.ranks().gather_all(mine)) shells[inner].around.push_back(outer);
}

/// Makes a piece of each outer shell that is not in the liquid, and gives it the inner shells that it holds. An outer
/// shell in the liquid is a bubble that has collapsed through itself. Returns the pieces' outer shells.
std::vector<int> assign_pieces(std::vector<Shell>& shells) {
  std::vector<int> outer;
  for (int s = 0; s < static_cast<int>(shells.size()); ++s) {
    int depth = 0;
    for (const int other : shells[s].around) depth += shells[other].volume > 0.0 ? 1 : -1;
    if (shells[s].volume > 0.0 && !shells[s].is_too_small() && depth <= 0) outer.push_back(s);
  }
  std::stable_sort(outer.begin(), outer.end(), [&](int a, int b) { return shells[a].volume > shells[b].volume; });
  for (int piece = 0; piece < static_cast<int>(outer.size()); ++piece) shells[outer[piece]].piece = piece;
  for (Shell& inner : shells) {
    if (inner.volume > 0.0 || inner.is_too_small()) continue;
    for (const int s : outer) {  // the last is the smallest
      const bool holds = std::find(inner.around.begin(), inner.around.end(), s) != inner.around.end();
      const bool wets = inner.piece == no_piece && inner.is_all_wet && shells[s].family == inner.family;
      if (holds || wets) inner.piece = shells[s].piece;
    }
    if (inner.piece != no_piece) inner.family = shells[outer[inner.piece]].family;
  }
  return outer;
}

/// The volume of a family that has no piece left goes to the largest piece.
std::vector<double> share_volumes(const std::vector<double>& old_volumes, DisjointSets& families,
                                  const std::vector<Shell>& shells, const std::vector<int>& outer) {
  struct Account {
    double owed = 0.0;
    double held = 0.0;
  };
  std::map<int, Account> accounts;
  for (int old = 0; old < static_cast<int>(old_volumes.size()); ++old)
    accounts[families.find(old)].owed += old_volumes[old];
  std::vector<double> volumes(outer.size(), 0.0);
  for (const Shell& shell : shells) {
    if (shell.piece == no_piece) continue;
    accounts[shell.family].held += shell.volume;
    volumes[shell.piece] += shell.volume;
  }
  for (std::size_t piece = 0; piece < outer.size(); ++piece) {
    const Account& account = accounts[shells[outer[piece]].family];
    volumes[piece] = account.owed * (volumes[piece] / account.held);
  }
  for (const auto& [family, account] : accounts) {
    if (account.held == 0.0 && !volumes.empty()) volumes.front() += account.owed;
  }
  return volumes;
}

}  // namespace

std::vector<Piece> measure_pieces(const Surface& surface, std::size_t count) {
  const Mesh& mesh = surface.mesh();
  const Vec3 apex = tank_centre(surface);
  Eigen::Matrix<double, 6, Eigen::Dynamic> sums = Eigen::MatrixXd::Zero(6, static_cast<Eigen::Index>(count));
  for (const int t : surface.owned_triangles()) {
    const Triangle& triangle = mesh.triangles[t];
    const Corners corners = mesh.positions(triangle);
    auto sum = sums.col(mesh.vertices[triangle.corners[0]].piece);
    const double volume = cone_volume(corners, apex);
    sum.head<3>() += 0.75 * volume * (centroid(corners) - apex);
    sum[3] += volume;
    sum[triangle.is_free() ? 4 : 5] += area_vector(corners).norm();
  }
  surface.ranks().sum_each({sums.data(), static_cast<std::size_t>(sums.size())});
  std::vector<Piece> pieces;
  for (const auto& sum : sums.colwise()) pieces.push_back({sum[3], apex + sum.head<3>() / sum[3], sum[4], sum[5]});
  return pieces;
}

std::vector<double> label_pieces(Surface& surface, const std::vector<double>& volumes) {
  const auto found = find_shells(surface);
  const std::vector<int>& shell_of_vertex = found.first;
  DisjointSets families(volumes.size());
  std::vector<Shell> shells = measure_shells(surface, shell_of_vertex, found.second, families);
  nest_shells(surface, shell_of_vertex, shells);
  const std::vector<int> outer = assign_pieces(shells);

  surface.change_vertices([&](int v, Vertex& vertex) { vertex.piece = shells[shell_of_vertex[v]].piece; });
  if (std::any_of(shells.begin(), shells.end(), [](const Shell& shell) { return shell.piece == no_piece; })) {
    const Mesh& mesh = surface.mesh();
    std::vector<int> kept = surface.owned_triangles();
    std::erase_if(kept, [&](int t) { return mesh.vertices[mesh.triangles[t].corners[0]].piece == no_piece; });
    surface = Surface(surface.partition(), mesh.part(kept));
  }
  return share_volumes(volumes, families, shells, outer);
}

}  // namespace meniscus
