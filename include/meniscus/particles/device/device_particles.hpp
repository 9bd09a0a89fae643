#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "meniscus/particles/device/device.hpp"

namespace meniscus {

/// A rank's particles on a device. It does what `ParticleSet` does, and sorts them alike. Only the ghosts and the
/// particles that change their rank pass through the host.
template <class System>
class DeviceParticles {
 public:
  using Target = Device<System>;

  DeviceParticles(const Target& target, Territory& territory, double reach, std::vector<Particle> particles)
      : target_(target),
        territory_(territory),
        ghost_columns_(static_cast<int>(std::ceil(reach / column_width))),
        particles_(particles),
        count_(static_cast<int>(particles.size())),
        count_over_ranks_(territory.sum_of(count_)) {
    view_.all_columns = territory.whole().end;
    rearrange();
  }

  void rearrange() {
    particles_.fit(count_);
    admit(territory_.migrate({count_, count_over_ranks_, [&] { return owned(); }, [&] { return take_leavers(); }}));
    on_host_ = std::vector<Particle>();
    view_.mine = territory_.mine();
    view_.seen = view_.mine.padded(ghost_columns_) & territory_.whole();
    if (std::int64_t{view_.seen.width(0)} * view_.seen.width(1) > std::numeric_limits<int>::max()) {
      throw std::runtime_error("a rank holds more columns than it can count; use more ranks or a narrower tank");
    }
    sort();
    columns_.clear();
    columns_.fit(column_count(view_.seen));
    find_sites({0, count_});
    if (!territory_.is_shared()) return;
    import_ghosts();
    find_sites({count_, slots()});
  }

  template <class Leaves>
  std::int64_t exchange(const Leaves& leaves, std::span<const Particle> arrivals) {
    const int left = take_out(leaves);
    admit(arrivals);
    count_over_ranks_ = territory_.sum_of(count_);
    return territory_.sum_of(left);
  }

  const Target& target() const { return target_; }
  const Territory& territory() const { return territory_; }
  std::int64_t count_over_ranks() const { return count_over_ranks_; }
  int count() const { return count_; }
  int slots() const { return static_cast<int>(particles_.size()); }
  const ParticleView& view() const { return view_; }
  /// A copy in the host's memory, which lasts until the next call or `rearrange`.
  std::span<const Particle> owned() const { return on_host_ = particles_.read(0, count_); }

  template <class Value>
  void share(Value* field) const {
    if (halo_.empty()) return;
    std::vector<Value> parcel = packed(field);
    const std::size_t ghosts = slots() - count_;
    parcel.resize(sent_.size() + ghosts);
    territory_.share(halo_, parcel.data(), sizeof(Value));
    if (ghosts > 0) System::copy(field + count_, &parcel[sent_.size()], ghosts * sizeof(Value));
  }

  // The parts of those.

  void admit(std::span<const Particle> arrivals) {
    particles_.append(arrivals);
    count_ = slots();
  }

  /// Returns how many there were.
  template <class Leaves>
  int take_out(const Leaves& leaves) {
    Particle* first = particles_.data();
    const auto kept = static_cast<int>(thrust::remove_if(System::policy(), first, first + count_, leaves) - first);
    particles_.fit(kept);
    return std::exchange(count_, kept) - kept;
  }

  std::vector<Particle> take_leavers() {
    view_.mine = territory_.mine();
    view_.particles = particles_.data();
    const ParticleView particles = view_;
    std::vector<Particle> leavers =
        target_.template collect<Particle>(count_, [=] PORTABLE(const Single& one, BasketOn<Target, Particle>& found) {
          if (!particles.owns(particles[one.first].position)) found.push_back(particles[one.first]);
        });
    if (!leavers.empty())
      take_out([=] PORTABLE(const Particle& particle) { return !particles.owns(particle.position); });
    return leavers;
  }

  // The bits of positive heights rise with them. Ties are few, and the thread of the first sorts each run of them by
  // id.
  void sort() {
    keys_.fit(count_);
    order_.fit(count_);
    spare_.fit(count_);
    view_.particles = particles_.data();
    const ParticleView particles = view_;
    const int count = count_;
    std::uint64_t* keys = keys_.data();
    int* order = order_.data();
    Particle* sorted = spare_.data();
    target_.for_each(count, [=] PORTABLE(int i) {
      const Double3 position = particles[i].position;
      const auto place = static_cast<std::uint64_t>(particles.place_of(particles.column_of(position)));
      keys[i] = place << 32U | lanes::bits_of(lanes::positive_part(static_cast<float>(position.z)));
      order[i] = i;
    });
    thrust::sort_by_key(System::policy(), keys, keys + count, order);
    target_.for_each(count, [=] PORTABLE(int first) {
      if (first > 0 && keys[first - 1] == keys[first]) return;
      for (int k = first + 1; k < count && keys[k] == keys[first]; ++k) {
        const int slot = order[k];
        int to = k;
        for (; to > first && particles[order[to - 1]].id > particles[slot].id; --to) order[to] = order[to - 1];
        order[to] = slot;
      }
    });
    target_.for_each(count, [=] PORTABLE(int i) { sorted[i] = particles[order[i]]; });
    std::swap(particles_, spare_);
  }

  /// With the heights and the columns, of slots that hold whole columns.
  void find_sites(IndexRange range) {
    sites_.fit(range.last);
    heights_.fit(range.last);
    lanes::Quad* sites = sites_.data();
    float* heights = heights_.data();
    IndexRange* columns = columns_.data();
    view_.count = count_;
    view_.columns = columns;
    view_.particles = particles_.data();
    view_.sites = sites;
    view_.heights = heights;
    const ParticleView particles = view_;
    target_.for_each(range.size(), [=] PORTABLE(int k) {
      const auto place_at = [&](int slot) { return particles.place_of(particles.column_of(particles[slot].position)); };
      const int slot = range.first + k;
      const int place = place_at(slot);
      sites[slot] = site::of(particles[slot]);
      heights[slot] = static_cast<float>(particles[slot].position.z);
      if (slot == range.first || place_at(slot - 1) != place) columns[place].first = slot;
      if (slot + 1 == range.last || place_at(slot + 1) != place) columns[place].last = slot + 1;
    });
  }

  // The halo tells of a parcel on the host: all that is sent, and then the ghosts.
  void import_ghosts() {
    const std::vector<IndexRange> columns = columns_.read();
    halo_ = territory_.borders(ghost_columns_, [&](Column at) { return columns[view_.place_of(at)]; });
    std::vector<int> sent;
    for (Border& border : halo_) {
      const auto first = static_cast<int>(sent.size());
      for (const IndexRange& range : border.sent) {
        for (int slot = range.first; slot < range.last; ++slot) sent.push_back(slot);
      }
      border.sent = {{first, static_cast<int>(sent.size())}};
    }
    sent_.assign(sent);
    particles_.append(territory_.trade_ghosts(halo_, packed(particles_.data()).data(), static_cast<int>(sent.size())));
  }

  template <class Value>
  std::vector<Value> packed(const Value* field) const {
    TargetArray<Value, System> parcel(sent_.size());
    Value* values = parcel.data();
    const int* sent = sent_.data();
    target_.for_each(static_cast<int>(sent_.size()), [=] PORTABLE(int k) { values[k] = field[sent[k]]; });
    return parcel.read();
  }

 private:
  Target target_;
  Territory& territory_;
  int ghost_columns_;
  TargetArray<Particle, System> particles_;
  int count_;
  std::int64_t count_over_ranks_;
  mutable std::vector<Particle> on_host_;

  ParticleView view_ = {};
  TargetArray<IndexRange, System> columns_;
  Halo halo_;
  TargetArray<int, System> sent_;  ///< the slots of the parcel's first part
  TargetArray<lanes::Quad, System> sites_;
  TargetArray<float, System> heights_;

  // Room for sorting.
  TargetArray<std::uint64_t, System> keys_;
  TargetArray<int, System> order_;
  TargetArray<Particle, System> spare_;
};

}  // namespace meniscus
