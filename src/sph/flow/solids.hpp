#pragma once

#include <algorithm>
#include <vector>

#include "distance_table.hpp"
#include "flow.hpp"

namespace meniscus::sph {

/// A shape or the ground, as a kernel sees it.
struct SolidForm {
  BoundaryLayer::View layer;
  Distances distances;
  const SolidSurface* exact;  ///< for the processor only
};

/// A body, as a kernel sees it.
struct PlacedBody : Pose {
  int shape;
  int first_patch;  ///< when all the bodies' patches are numbered in a row
};

/// The tank, the ground, the bodies and the nozzles, as a kernel sees them.
template <class Target>
struct SolidsView {
  Double3 size;
  float reach;  ///< of contacts
  Double3 weight;
  bool has_ground;
  SolidForm ground;
  const SolidForm* shapes;
  const PlacedBody* bodies;
  int body_count;
  int patch_count;
  const Mouth* mouths;
  int mouth_count;

  /// A point's distance to a body; or `limit`, with no normal, if that is less. The normal is in the body's frame.
  /// The processor asks the shape itself, which a device cannot.
  PORTABLE Standoff nearest(const PlacedBody& body, const Double3& position, float limit) const {
    if (!body.extent.padded(limit).contains(position)) return {limit, {}};
    const Double3 local = body.to_body(position);
    if constexpr (Target::is_device) {
      const Standoff place = shapes[body.shape].distances.nearest(local);
      return place.distance < limit ? place : Standoff{limit, {}};
    } else {
      const SolidSurface& surface = *shapes[body.shape].exact;
      return surface.distance(local, limit) < limit ? surface.nearest(local) : Standoff{limit, {}};
    }
  }

  PORTABLE int body_of_patch(int patch) const {
    int body = 0;
    for (int count = body_count; count > 1; count -= count / 2) {
      if (bodies[body + count / 2].first_patch <= patch) body += count / 2;
    }
    return body;
  }
  PORTABLE const BoundaryLayer::Point& patch_of(const PlacedBody& body, int patch) const {
    return shapes[body.shape].layer.points[patch - body.first_patch];
  }

  /// The liquid's weight as a body feels it at an arm from its centre of mass, which the pressure's gradient bears.
  PORTABLE Double3 weight_beside(int body, const Double3& arm) const {
    if (body < 0) return weight;
    return weight - (bodies[body].inertial_weight.linear + bodies[body].inertial_weight.angular.cross(arm));
  }

  /// B_n g: what a solid adds to the gradient, since the pressure rises into it by the liquid's weight. Under a ceiling
  /// the pressure falls into the solid, but not below zero.
  PORTABLE Float3 weight_on(const Contact& contact, float pressure) const {
    const Float3 felt = weight_beside(contact.body(), contact.arm.wide()).narrow();
    const float depth = greater(contact.distance, clearance) + static_cast<float>(BoundaryLayer::depth);
    const float suction = lanes::positive_part(felt.dot(contact.normal) - pressure / depth);
    return contact.normal_moment.times(felt - suction * contact.normal);
  }
};

/// Keeps the solids in a target's memory.
template <class Target>
class Solids {
 public:
  explicit Solids(const Setting& setting) : setting_(setting), shapes_(setting.shapes.size()) {
    view_.size = setting.size();
    view_.reach = setting.tension == Setting::Tension::physical ? tension_reach + clearance : guarded_distance;
    view_.has_ground = setting.ground != nullptr;
    std::vector<SolidForm> forms;
    for (std::size_t s = 0; s < shapes_.size(); ++s) {
      const SolidSurface& surface = *setting.shapes[s];
      shapes_[s].take(surface.layer({}));
      if (Target::is_device) {
        constexpr double pitch = 0.5;
        shapes_[s].distances = DistanceTable<Target>(surface, surface.extent().padded(view_.reach), pitch, view_.reach);
        shapes_[s].distances.sample_all();
      }
      forms.push_back({shapes_[s].layer, shapes_[s].distances.view(), &surface});
    }
    forms_.assign(forms);
    view_.shapes = forms_.data();
  }

  const SolidsView<Target>& view() const { return view_; }

  /// Whenever the particles or the solids have moved.
  void prepare(const ParticlesOn<Target>& set, const Scene& scene) {
    std::vector<PlacedBody> bodies;
    view_.patch_count = 0;
    for (std::size_t b = 0; b < scene.bodies.size(); ++b) {
      bodies.push_back({scene.bodies[b], setting_.bodies[b].shape, view_.patch_count});
      view_.patch_count += shapes_[bodies[b].shape].layer.count;
    }
    bodies_.assign(bodies);
    mouths_.assign(scene.mouths);
    view_.weight = scene.weight;
    view_.bodies = bodies_.data();
    view_.body_count = static_cast<int>(bodies.size());
    view_.mouths = mouths_.data();
    view_.mouth_count = static_cast<int>(scene.mouths.size());
    if (!view_.has_ground) return;
    cover_ground(set.territory());
    ground_.distances.sample(unknown_ground(set));
    view_.ground = {ground_.layer, ground_.distances.view(), nullptr};
  }

  /// The ground's exact distance is slow to find, so it is sampled only where particles and bodies come. These are the
  /// tiles that they have newly reached.
  std::vector<int> unknown_ground(const ParticlesOn<Target>& set) const {
    const ParticleView particles = set.view();
    const SolidsView<Target> solids = view_;
    const Distances ground = ground_.distances.view();
    return set.target().template collect<int>(
        particles.count + solids.patch_count, [=] PORTABLE(const ChunkOn<Target>& chunk, BasketOn<Target, int>& found) {
          const auto patch_centre = [&](int patch) {
            const PlacedBody& body = solids.bodies[solids.body_of_patch(patch)];
            return body.centre + body.turn.of(solids.patch_of(body, patch).centre);
          };
          for (int k = chunk.first; k < chunk.last; ++k) {
            const int tile =
                ground.tile_at(k < particles.count ? particles[k].position : patch_centre(k - particles.count));
            if (tile >= 0 && ground.tiles[tile].kind == Distances::Tile::unknown) found.push_back(tile);
          }
        });
  }

 private:
  struct Form {
    ArrayOn<Target, BoundaryLayer::Point> points;
    ArrayOn<Target, int> starts;
    BoundaryLayer::View layer = {};
    DistanceTable<Target> distances;

    void take(const BoundaryLayer& made) {
      points.assign(made.points);
      starts.assign(made.starts);
      layer = made.view();
      layer.points = points.data();
      layer.starts = starts.data();
    }
  };

  // The tiles' corners are the same on every rank. They reach a tile past the tank, for patches on its sides.
  void cover_ground(const Territory& territory) {
    const Rectangle mine = territory.mine();
    const Rectangle overlap = mine & covered_;
    if (overlap.begin == mine.begin && overlap.end == mine.end) return;
    const int room_to_shift = std::max(mine.width(0), mine.width(1)) / 4;
    covered_ = mine.padded(room_to_shift) & territory.whole();
    // A boundary particle in reach must have all its own neighbours, or its volume would depend on the partition.
    constexpr int fringe = 4;
    ground_.take(setting_.ground->layer(covered_.padded(fringe)));

    constexpr int tile = Distances::tile_cells;
    Extent box = {Double3::all(-tile), {}};
    for (const int axis : {0, 1}) {
      const int first_tile = covered_.begin[axis] * column_width / tile - 1;
      box.low[axis] = first_tile * tile;
      box.high[axis] = covered_.end[axis] * column_width + tile;
    }
    box.high.z = std::min(setting_.ground->extent().high.z + view_.reach, view_.size.z);
    ground_.distances = {*setting_.ground, box, 1.0, view_.reach};
  }

  const Setting& setting_;
  SolidsView<Target> view_ = {};
  std::vector<Form> shapes_;
  ArrayOn<Target, SolidForm> forms_;
  Form ground_;
  Rectangle covered_;  ///< by the ground's layer and table
  ArrayOn<Target, PlacedBody> bodies_;
  ArrayOn<Target, Mouth> mouths_;
};

}  // namespace meniscus::sph
