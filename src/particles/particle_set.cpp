#include "meniscus/particles/particle_set.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace meniscus {

ParticleSet::ParticleSet(const Processor& processor, Territory& territory, double reach,
                         std::vector<Particle> particles)
    : processor_(processor),
      territory_(territory),
      ghost_columns_(static_cast<int>(std::ceil(reach / column_width))),
      particles_(std::move(particles)),
      count_(static_cast<int>(particles_.size())),
      count_over_ranks_(territory.sum_of(count_)) {
  view_.all_columns = territory.whole().end;
  rearrange();
}

void ParticleSet::rearrange() {
  particles_.resize(count_);
  migrate();
  bin_by_column();
  sort_columns();
  permute();
  import_ghosts();
  find_sites();
}

void ParticleSet::admit(std::span<const Particle> arrivals) {
  fit(particles_, particles_.size() + arrivals.size());
  std::copy_backward(arrivals.begin(), arrivals.end(), particles_.end());
  count_ = static_cast<int>(particles_.size());
}

void ParticleSet::migrate() {
  const auto take_leavers = [&] {
    view_.mine = territory_.mine();
    std::vector<Particle> leavers;
    std::erase_if(particles_, [&](const Particle& particle) {
      if (view_.owns(particle.position)) return false;
      leavers.push_back(particle);
      return true;
    });
    return leavers;
  };
  admit(territory_.migrate({count_, count_over_ranks_, [&] { return owned(); }, take_leavers}));
  view_.mine = territory_.mine();
  view_.seen = view_.mine.padded(ghost_columns_) & territory_.whole();
}

// A counting sort.
void ParticleSet::bin_by_column() {
  const std::int64_t seen_columns = std::int64_t{view_.seen.width(0)} * view_.seen.width(1);
  if (seen_columns > std::numeric_limits<int>::max()) {
    abort_job("a rank holds more columns than it can count; use more ranks or a narrower tank");
  }
  columns_.assign(seen_columns, {});
  fit(places_, count_);
  fit(heights_, count_);
  fit(keys_, count_);
  processor_.for_each(count_, [&](int i) {
    places_[i] = view_.place_of(view_.column_of(particles_[i].position));
    heights_[i] = static_cast<float>(particles_[i].position.z);
  });
  for (const int place : places_) ++columns_[place].last;
  int next = 0;
  for (IndexRange& column : columns_) {
    const int size = column.last;
    column = {next, next};
    next += size;
  }
  for (int i = 0; i < count_; ++i) keys_[columns_[places_[i]].last++] = {heights_[i], i};
}

void ParticleSet::sort_columns() {
  const auto is_before = [&](const SortKey& a, const SortKey& b) {
    return a.height != b.height ? a.height < b.height : particles_[a.slot].id < particles_[b.slot].id;
  };
#pragma omp parallel for num_threads(processor_.threads) schedule(dynamic, 32) if (count_ > 4 * Chunk::capacity)
  for (const IndexRange& column : columns_) {
    std::sort(keys_.begin() + column.first, keys_.begin() + column.last, is_before);
  }
}

// In place, a cycle at a time, since a second array would add a tenth to a run's memory.
void ParticleSet::permute() {
  for (int start = 0; start < count_; ++start) {
    if (keys_[start].slot == start) continue;
    const Particle last = particles_[start];
    int to = start;
    for (int from = 0; (from = std::exchange(keys_[to].slot, to)) != start; to = from)
      particles_[to] = particles_[from];
    particles_[to] = last;
  }
  fit(particles_, lanes::padded(count_));
}

void ParticleSet::import_ghosts() {
  halo_ = territory_.borders(ghost_columns_, [&](Column at) { return columns_[view_.place_of(at)]; });
  const int first = slots();
  const std::vector<Particle> ghosts = territory_.trade_ghosts(halo_, particles_.data(), first);
  fit(particles_, first + ghosts.size());
  for (int slot = first; slot < slots(); ++slot) {
    particles_[slot] = ghosts[slot - first];
    IndexRange& column = columns_[view_.place_of(view_.column_of(particles_[slot].position))];
    column = {column.size() == 0 ? slot : column.first, slot + 1};
  }
}

void ParticleSet::find_sites() {
  constexpr int most_slots = 1 << 30;  // whose offsets fit in 32 bits
  if (slots() > most_slots) abort_job("a rank holds more particles than it can count; use more ranks");
  fit(sites_, slots());
  fit(heights_, slots() + lanes::width);
  for (int axis = 0; axis < 3; ++axis) {
    fit(coordinates_[axis], slots() + lanes::width);
    view_.coordinates[axis] = coordinates_[axis].data();
  }
  processor_.for_each(slots(), [&](int i) {
    const lanes::Quad site = site::of(particles_[i]);
    sites_[i] = site;
    for (int axis = 0; axis < 3; ++axis) coordinates_[axis][i] = lanes::bits_of(site.vector[axis]);
    heights_[i] = static_cast<float>(particles_[i].position.z);
  });
  view_.count = count_;
  view_.columns = columns_.data();
  view_.particles = particles_.data();
  view_.sites = sites_.data();
  view_.heights = heights_.data();
}

}  // namespace meniscus
