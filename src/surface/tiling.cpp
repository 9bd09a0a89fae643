#include "tiling.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace meniscus {
namespace {

constexpr int passes = 3;

/// Square tiles in x and y. Anything narrower than a third of a tile is inside one in some pass.
class Tiling {
 public:
  Tiling(const Partition& partition, double longest_target, int pass)
      : partition_(partition),
        width_(passes * 6.0 * longest_target),
        origin_(partition.lattice().origin - Vec3::Constant(width_ * (pass + 0.5) / passes)) {}

  Id tile(const Corners& corners) const {
    const Eigen::Vector3i here = place(corners);
    return Id{here.x()} << 32U | here.y();
  }
  int rank(const Corners& corners) const {
    return partition_.owner(Vec3(origin_ + width_ * (place(corners).cast<double>() + Vec3::Constant(0.5))));
  }

 private:
  Eigen::Vector3i place(const Corners& corners) const {
    return ((corners[0] + corners[1] + corners[2] - 3.0 * origin_) * (1.0 / (3.0 * width_))).cast<int>();
  }

  const Partition& partition_;
  double width_;
  Vec3 origin_;
};

/// This rank's triangles: those that an edit at a seed may need, and the rest. Collective.
std::array<Mesh, 2> split_around(Surface& surface, std::vector<char> flags) {
  constexpr int rings = 2;
  surface.change_copies([&](int v, Vertex& vertex) { vertex.inspected = flags[v] == 0; });
  for (int ring = 0; ring < rings; ++ring) spread_on_mesh(surface, flags);
  std::array<std::vector<int>, 2> chosen;
  for (const int t : surface.owned_triangles()) chosen[surface.mesh().triangles[t].has_any(flags) ? 0 : 1].push_back(t);
  return {surface.mesh().part(chosen[0]), surface.mesh().part(chosen[1])};
}

}  // namespace

void spread_in_space(const Surface& surface, std::vector<char>& flags) {
  const Lattice& lattice = surface.partition().lattice();
  const Rectangle columns = surface.partition().mine().padded(2);
  const std::array<std::ptrdiff_t, 2> strides = {columns.width(1) * std::ptrdiff_t{lattice.cells[2] + 2},
                                                 lattice.cells[2] + 2};
  const auto cell_of = [&](int v) -> std::optional<std::ptrdiff_t> {
    const Vec3& point = surface.mesh().vertices[v].position;
    const Column column = lattice.column(point);
    if (!columns.padded(-1).contains(column[0], column[1])) return std::nullopt;
    const double layer = std::clamp(lattice.coordinates(point).z() + 0.5, 0.0, lattice.cells[2] - 1.0);
    return (column[0] - columns.begin[0]) * strides[0] + (column[1] - columns.begin[1]) * strides[1] +
           static_cast<int>(layer) + 1;
  };
  std::vector<char> reached(columns.width(0) * strides[0], 0);
  for (int v = 0; v < std::ssize(flags); ++v) {
    const std::optional<std::ptrdiff_t> cell = flags[v] != 0 ? cell_of(v) : std::nullopt;
    for (int n = 0; cell && n < 9; ++n) {
      std::fill_n(&reached[*cell + (n / 3 - 1) * strides[0] + (n % 3 - 1) * strides[1] - 1], 3, 1);
    }
  }
  for (const int v : surface.owned_vertices()) {
    if (flags[v] == 0) flags[v] = reached[cell_of(v).value_or(0)];
  }
  surface.share(flags);
  spread_on_mesh(surface, flags);
}

void spread_on_mesh(const Surface& surface, std::vector<char>& flags) {
  const std::vector<char> before = flags;
  for (const Triangle& triangle : surface.mesh().triangles) {
    if (triangle.has_any(before))
      flags[triangle.corners[0]] = flags[triangle.corners[1]] = flags[triangle.corners[2]] = 1;
  }
  surface.share(flags);
}

bool edit_in_tiles(Surface& surface, std::vector<char> seeds, double longest_target,
                   const std::function<void(Editor&)>& edit) {
  auto [mesh, rest] = split_around(surface, std::move(seeds));
  bool changed_topology = false;
  const auto is_inspected = [](const Vertex& vertex) { return vertex.inspected; };
  for (int pass = 0; pass < passes; ++pass) {
    if (pass > 0 && !surface.ranks().any(!std::ranges::all_of(mesh.vertices, is_inspected))) break;
    const Tiling tiling(surface.partition(), longest_target, pass);
    mesh = deliver(std::move(mesh), surface.ranks(),
                   [&](const Corners& corners, std::vector<int>& ranks) { ranks.push_back(tiling.rank(corners)); });
    std::vector<Id> tiles;
    tiles.reserve(mesh.triangles.size());
    for (const Triangle& triangle : mesh.triangles) tiles.push_back(tiling.tile(mesh.positions(triangle)));
    Editor editor(std::move(mesh), tiles);
    edit(editor);
    changed_topology = changed_topology || editor.has_changed_topology();
    mesh = std::move(editor).finish();
  }
  rest.append(mesh);
  for (Vertex& vertex : rest.vertices) vertex.inspected = false;
  surface = Surface(surface.partition(), std::move(rest));
  return surface.ranks().any(changed_topology);
}

}  // namespace meniscus
