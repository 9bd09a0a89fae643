#include "meniscus/particles/particle_set.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

namespace meniscus {
namespace {

constexpr double tolerated_imbalance = 1.05;
constexpr int most_slots = 1 << 30;  // whose offsets fit in 32 bits

}  // namespace

Lattice ParticleSet::columns_of(const Index3& cells) {
  const auto across = [&](int axis) { return (cells[axis] + column_width - 1) / column_width; };
  return {Vec3::Zero(), column_width, {across(0), across(1), 1}};
}

ParticleSet::ParticleSet(const Communicator& ranks, const Index3& cells, double reach, std::vector<Particle> particles)
    : processor_(Processor::detect(ranks)),
      partition_(ranks, columns_of(cells)),
      ghost_columns_(static_cast<int>(std::ceil(reach / column_width))),
      particles_(std::move(particles)),
      count_(static_cast<int>(particles_.size())),
      count_over_ranks_(ranks.sum(std::int64_t{count_})) {
  if (ranks.size() > 1) repartition();
  rearrange();
}

Column ParticleSet::column_of(const Vec3& position) const {
  const Index3& columns = partition_.lattice().cells;
  const auto along = [&](int axis) {
    return std::clamp(static_cast<int>(position[axis]) / column_width, 0, columns[axis] - 1);
  };
  return {along(0), along(1)};
}

void ParticleSet::rearrange() {
  particles_.resize(count_);
  if (ranks().size() > 1) even_out();
  bin_by_column();
  sort_columns();
  permute();
  import_ghosts();
  find_sites();
}

std::int64_t ParticleSet::exchange(const std::function<bool(const Particle&)>& leaves,
                                   std::span<const Particle> arrivals) {
  particles_.resize(count_);
  const auto left = static_cast<std::int64_t>(std::erase_if(particles_, leaves));
  fit(particles_, particles_.size() + arrivals.size());
  std::copy_backward(arrivals.begin(), arrivals.end(), particles_.end());
  count_ = static_cast<int>(particles_.size());
  count_over_ranks_ = ranks().sum(std::int64_t{count_});
  return ranks().sum(left);
}

// Whole columns may allow no even split. The fullest rank is then measured against the best that they have allowed.
void ParticleSet::even_out() {
  const double fullest = ranks().max(count_);
  least_fullest_ = std::min(least_fullest_, fullest);
  const double share = static_cast<double>(count_over_ranks_) / ranks().size();
  const bool is_uneven = fullest > tolerated_imbalance * std::max(share, least_fullest_);
  if (is_uneven) repartition();
  migrate();
  if (is_uneven) least_fullest_ = ranks().max(count_);
}

void ParticleSet::repartition() {
  std::vector<Load> loads;
  for (const Particle& particle : particles_) {
    const Column column = column_of(particle.position);
    if (loads.empty() || loads.back().column != column) loads.push_back({column, 0});
    loads.back().weight += particle_cost;
  }
  partition_ = Partition(ranks(), partition_.lattice(), std::move(loads));
}

void ParticleSet::migrate() {
  Mail<Particle> outbox;
  std::erase_if(particles_, [&](const Particle& particle) {
    if (owns(particle.position)) return false;
    outbox[partition_.owner(column_of(particle.position))].push_back(particle);
    return true;
  });
  for (const auto& [rank, arrivals] : ranks().exchange(std::move(outbox))) {
    fit(particles_, particles_.size() + arrivals.size());
    std::copy_backward(arrivals.begin(), arrivals.end(), particles_.end());
  }
  count_ = static_cast<int>(particles_.size());
}

// A counting sort.
void ParticleSet::bin_by_column() {
  seen_ = partition_.mine().padded(ghost_columns_) & partition_.whole();
  const std::int64_t seen_columns = std::int64_t{seen_.width(0)} * seen_.width(1);
  if (seen_columns > std::numeric_limits<int>::max()) {
    abort_job("a rank holds more columns than it can count; use more ranks or a narrower tank");
  }
  columns_.assign(seen_columns, {});
  fit(places_, count_);
  fit(heights_, count_);
  fit(keys_, count_);
  for_each([&](int i) {
    places_[i] = place_of(column_of(particles_[i].position));
    heights_[i] = static_cast<float>(particles_[i].position.z());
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

// Ghosts travel as whole columns, so they arrive sorted.
void ParticleSet::import_ghosts() {
  halo_.neighbours.clear();
  std::vector<int> owners;
  partition_.find_owners(seen_, owners);
  std::erase(owners, ranks().rank());
  Mail<Particle> outbox;
  for (const int rank : owners) {
    Halo::Neighbour& neighbour = halo_.neighbours.emplace_back(Halo::Neighbour{rank, {}, {}});
    const Rectangle wanted = partition_.rectangle(rank).padded(ghost_columns_) & partition_.mine();
    for (int i = wanted.begin[0]; i < wanted.end[0]; ++i) {
      const IndexRange row = {column(i, wanted.begin[1]).first, column(i, wanted.end[1] - 1).last};
      neighbour.sent.push_back(row);
      outbox[rank].insert(outbox[rank].end(), particles_.begin() + row.first, particles_.begin() + row.last);
    }
  }
  Mail<Particle> inbox = ranks().exchange(std::move(outbox));
  for (Halo::Neighbour& neighbour : halo_.neighbours) neighbour.received = add_ghosts(inbox[neighbour.rank]);
}

IndexRange ParticleSet::add_ghosts(const std::vector<Particle>& ghosts) {
  const IndexRange added = {slots(), slots() + static_cast<int>(ghosts.size())};
  fit(particles_, added.last);
  for (int slot = added.first; slot < added.last; ++slot) {
    particles_[slot] = ghosts[slot - added.first];
    IndexRange& column = columns_[place_of(column_of(particles_[slot].position))];
    column = {column.size() == 0 ? slot : column.first, slot + 1};
  }
  return added;
}

void ParticleSet::find_sites() {
  if (slots() > most_slots) abort_job("a rank holds more particles than it can count; use more ranks");
  fit(sites_, slots());
  fit(heights_, slots() + lanes::width);
  for (std::vector<std::uint32_t>& along : coordinates_) fit(along, slots() + lanes::width);
  for_each_chunk(processor_, slots(), [&](const Chunk& chunk) {
    for (int i = chunk.first; i < chunk.last; ++i) {
      const Vec3& position = particles_[i].position;
      const auto along = [&](int axis) {
        return std::bit_cast<float>(coordinates_[axis][i] = site::coordinate(position[axis]));
      };
      sites_[i] = {along(0), along(1), along(2), particles_[i].pressure};
      heights_[i] = static_cast<float>(position.z());
    }
  });
}

}  // namespace meniscus
