#include "meniscus/surface/surface.hpp"

#include <algorithm>

#include "meniscus/core/sorting.hpp"

namespace meniscus {
namespace {

/// The index of a vertex in a list that is sorted by id.
int find_vertex(const std::vector<Vertex>& vertices, Id id) {
  const auto found = std::lower_bound(vertices.begin(), vertices.end(), id,
                                      [](const Vertex& vertex, Id wanted) { return vertex.id < wanted; });
  if (found == vertices.end() || found->id != id) abort_job("a triangle's vertex is missing");
  return static_cast<int>(found - vertices.begin());
}

/// The vertices that arrive here, sorted by id. Collective.
std::vector<Vertex> exchange_vertices(Mail<Vertex> outbox, const Communicator& ranks) {
  Mesh arrived;
  for (auto& [rank, vertices] : ranks.exchange(std::move(outbox))) arrived.append({std::move(vertices), {}});
  arrived.make_canonical();
  return std::move(arrived.vertices);
}

}  // namespace

Mesh join_by_id(const std::vector<Vertex>& vertices, const std::vector<NamedTriangle>& triangles,
                const Communicator& ranks) {
  const auto keeper = [&](Id id) { return static_cast<int>(id % ranks.size()); };
  Mail<Vertex> deposits;
  for (const Vertex& vertex : vertices) deposits[keeper(vertex.id)].push_back(vertex);
  const std::vector<Vertex> kept = exchange_vertices(std::move(deposits), ranks);

  std::vector<Id> wanted;
  for (const NamedTriangle& triangle : triangles) {
    wanted.insert(wanted.end(), triangle.corners.begin(), triangle.corners.end());
  }
  sort_without_repeats(wanted);
  Mail<Id> requests;
  for (const Id id : wanted) requests[keeper(id)].push_back(id);
  Mail<Vertex> replies;
  for (const auto& [rank, ids] : ranks.exchange(std::move(requests))) {
    for (const Id id : ids) replies[rank].push_back(kept[find_vertex(kept, id)]);
  }

  Mesh mesh{exchange_vertices(std::move(replies), ranks), {}};
  for (const auto& [ids, solid] : triangles) {
    mesh.triangles.push_back(
        {{find_vertex(mesh.vertices, ids[0]), find_vertex(mesh.vertices, ids[1]), find_vertex(mesh.vertices, ids[2])},
         solid});
  }
  return mesh;
}

Mesh deliver(Mesh mesh, const Communicator& ranks,
             const std::function<void(const Corners&, std::vector<int>&)>& address) {
  if (ranks.size() > 1) {
    Mail<int> chosen;
    std::vector<int> receivers;
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
      receivers.clear();
      address(mesh.positions(mesh.triangles[t]), receivers);
      for (const int rank : receivers) chosen[rank].push_back(static_cast<int>(t));
    }
    Mail<Vertex> vertices;
    Mail<Triangle> triangles;
    for (const auto& [rank, list] : chosen) {
      Mesh parcel = mesh.part(list);
      vertices[rank] = std::move(parcel.vertices);
      triangles[rank] = std::move(parcel.triangles);
    }
    vertices = ranks.exchange(std::move(vertices));
    std::vector<int> senders;
    for (const auto& parcel : vertices) senders.push_back(parcel.first);
    mesh = {};
    for (auto& [rank, arrived] : ranks.exchange(std::move(triangles), senders)) {
      mesh.append({std::move(vertices[rank]), std::move(arrived)});
    }
  }
  mesh.make_canonical();
  return mesh;
}

Surface::Surface(Partition partition, Mesh given) : partition_(std::move(partition)) {
  mesh_ = deliver(std::move(given), ranks(),
                  [&](const Corners& corners, std::vector<int>& holders) { find_holders(corners, holders); });
  contacts_ = mesh_.contacts();
  owned_vertices_.reserve(mesh_.vertices.size());
  owned_triangles_.reserve(mesh_.triangles.size());
  std::vector<char> is_owned(mesh_.vertices.size());
  for (int v = 0; v < static_cast<int>(mesh_.vertices.size()); ++v) {
    const int owner = ranks().size() == 1 ? 0 : partition_.owner(mesh_.vertices[v].position);
    is_owned[v] = static_cast<char>(owner == ranks().rank());
    (is_owned[v] != 0 ? owned_vertices_ : borrowed_[owner]).push_back(v);
  }
  for (int t = 0; t < static_cast<int>(mesh_.triangles.size()); ++t) {
    if (is_owned[mesh_.triangles[t].corners[0]] != 0) owned_triangles_.push_back(t);
  }
  if (ranks().size() > 1) find_lent_vertices(is_owned);
}

void Surface::redistribute(Partition partition) {
  if (ranks().size() > 1) *this = Surface(std::move(partition), owned_part());
}

void Surface::find_holders(const Corners& corners, std::vector<int>& holders) const {
  const Column low = partition_.lattice().column(corners[0].cwiseMin(corners[1]).cwiseMin(corners[2]));
  const Column high = partition_.lattice().column(corners[0].cwiseMax(corners[1]).cwiseMax(corners[2]));
  const Rectangle inner = partition_.mine().padded(-1);
  if (inner.contains(low[0], low[1]) && inner.contains(high[0], high[1])) return holders.push_back(ranks().rank());
  partition_.find_owners(Rectangle{low, {high[0] + 1, high[1] + 1}}.padded(1), holders);
}

// A rank has all the triangles of its own vertices, and so knows where their ghosts are without being asked.
void Surface::find_lent_vertices(const std::vector<char>& is_owned) {
  std::vector<int> holders;
  for (const Triangle& triangle : mesh_.triangles) {
    holders.clear();
    find_holders(mesh_.positions(triangle), holders);
    for (const int rank : holders) {
      for (const int v : triangle.corners) {
        if (rank != ranks().rank() && is_owned[v] != 0) lent_[rank].push_back(v);
      }
    }
  }
  for (auto& [rank, vertices] : lent_) sort_without_repeats(vertices);
}

void Surface::collect_flags(std::vector<char>& by_vertex) const {
  Mail<char> outbox;
  for (const auto& [owner, ghosts] : borrowed_) {
    for (const int v : ghosts) outbox[owner].push_back(by_vertex[v]);
  }
  Mail<char> inbox;
  for (const auto& [rank, vertices] : lent_) inbox[rank].resize(vertices.size());
  ranks().trade(outbox, inbox);
  for (const auto& [rank, flags] : inbox) {
    for (std::size_t g = 0; g < flags.size(); ++g) {
      if (flags[g] != 0) by_vertex[lent_.at(rank)[g]] = 1;
    }
  }
  share(by_vertex);
}

}  // namespace meniscus
