#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "meniscus/parallel/partition.hpp"
#include "meniscus/surface/mesh.hpp"

namespace meniscus {

/// Sends each triangle of `mesh`, with its vertices, to the ranks that `address` appends to a list. Returns what
/// arrives here, in canonical order. Collective.
Mesh deliver(Mesh mesh, const Communicator& ranks,
             const std::function<void(const Corners&, std::vector<int>&)>& address);

struct NamedTriangle {
  std::array<Id, 3> corners;
  SolidId solid;
};

/// Makes a mesh of this rank's triangles, whose vertices may have been given by any rank. Collective.
Mesh join_by_id(const std::vector<Vertex>& vertices, const std::vector<NamedTriangle>& triangles,
                const Communicator& ranks);

/// The distributed mesh. A vertex belongs to the rank that held its column when the surface was made, and a triangle
/// to the owner of its lowest-id vertex. A rank also holds, as ghosts, all that lies within a cell of its columns.
class Surface {
 public:
  /// Each triangle is given by one rank, any rank. Collective.
  Surface(Partition partition, Mesh given);

  const Partition& partition() const { return partition_; }
  const Communicator& ranks() const { return partition_.ranks(); }
  const Mesh& mesh() const { return mesh_; }
  const std::vector<int>& owned_vertices() const { return owned_vertices_; }
  const std::vector<int>& owned_triangles() const { return owned_triangles_; }
  /// By vertex; right for the owned ones.
  const std::vector<Contact>& contacts() const { return contacts_; }
  /// The owned triangles.
  Mesh owned_part() const { return mesh_.part(owned_triangles_); }

  /// Gives each vertex to the rank that now holds its column, under a partition of the same lattice. Collective.
  void redistribute(Partition partition);

  /// Calls change(index, vertex) on the owned vertices, and passes the result on to their ghosts. Collective.
  template <class Change>
  void change_vertices(Change change) {
    for (const int v : owned_vertices_) change(v, mesh_.vertices[v]);
    share(mesh_.vertices);
  }

  /// The same with no messages, for a `change` that treats a ghost as its owner does.
  template <class Change>
  void change_copies(Change change) {
    for (int v = 0; v < std::ssize(mesh_.vertices); ++v) change(v, mesh_.vertices[v]);
  }

  /// Calls change(triangle) on all of this rank's, to set their conserved fields. It must treat a ghost as its owner
  /// does.
  template <class Change>
  void change_triangles(Change change) {
    for (Triangle& triangle : mesh_.triangles) change(triangle);
  }

  /// Copies each owned vertex's value to its ghosts. Collective.
  template <class Value>
  void share(std::vector<Value>& by_vertex) const {
    Mail<Value> outbox;
    for (const auto& [rank, vertices] : lent_) {
      for (const int v : vertices) outbox[rank].push_back(by_vertex[v]);
    }
    Mail<Value> inbox;
    for (const auto& [rank, ghosts] : borrowed_) inbox[rank].resize(ghosts.size());
    ranks().trade(outbox, inbox);
    for (const auto& [rank, values] : inbox) {
      const std::vector<int>& ghosts = borrowed_.at(rank);
      for (std::size_t g = 0; g < ghosts.size(); ++g) by_vertex[ghosts[g]] = values[g];
    }
  }

  /// Flags each vertex, on every rank that holds it, if any of those has flagged it. Collective.
  void collect_flags(std::vector<char>& by_vertex) const;

 private:
  /// Appends the ranks that hold a triangle.
  void find_holders(const Corners& corners, std::vector<int>& holders) const;
  void find_lent_vertices(const std::vector<char>& is_owned);

  Partition partition_;
  Mesh mesh_;
  std::vector<Contact> contacts_;
  std::vector<int> owned_vertices_;
  std::vector<int> owned_triangles_;
  Mail<int> lent_;      ///< owned vertices, by the rank that holds ghosts of them
  Mail<int> borrowed_;  ///< ghosts, by their owner
};

}  // namespace meniscus
