#include "meniscus/particles/pieces.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <set>

#include "meniscus/core/disjoint_sets.hpp"

namespace meniscus {
namespace {

constexpr float widest_gap = ParticleSet::column_width;

/// Two names of one piece. A part's name is its least id, and an anchor's is negative.
using Link = std::array<Id, 2>;

Id name_of_anchor(int anchor) { return -1 - Id{anchor}; }

/// Calls visit(run) from the bottom of a column up.
template <class Visit>
void for_each_run(const ParticleSet& particles, IndexRange column, const Visit& visit) {
  const float* heights = particles.heights();
  for (int first = column.first, slot = first + 1; first < column.last; ++slot) {
    if (slot < column.last && heights[slot] - heights[slot - 1] <= widest_gap) continue;
    visit(IndexRange{first, slot});
    first = slot;
  }
}

/// The runs of a rank's columns and its ghosts', and which of them meet.
class Runs {
 public:
  explicit Runs(const ParticleSet& particles) : particles_(particles), run_at_(particles.slots()) {
    for_each_column(particles.partition().mine().padded(1), [&](int i, int j) {
      for_each_run(particles, particles.column(i, j), [&](IndexRange run) {
        std::fill(run_at_.begin() + run.first, run_at_.begin() + run.last, count());
        runs_.push_back(run);
      });
    });
  }

  int count() const { return static_cast<int>(runs_.size()); }
  int at(int slot) const { return run_at_[slot]; }

  /// Calls visit(slot, other) with a particle of each owned run, and one of each run that it meets.
  template <class Visit>
  void for_each_meeting(const Visit& visit) const {
    for_each_column(particles_.partition().mine(), [&](int i, int j) {
      const IndexRange column = particles_.column(i, j);
      if (column.size() == 0) return;
      for_each_column({{i - 1, j - 1}, {i + 2, j + 2}},
                      [&](int k, int l) { meet(column, particles_.column(k, l), visit); });
    });
  }

 private:
  template <class Visit>
  static void for_each_column(const Rectangle& columns, const Visit& visit) {
    for (int i = columns.begin[0]; i < columns.end[0]; ++i) {
      for (int j = columns.begin[1]; j < columns.end[1]; ++j) visit(i, j);
    }
  }

  template <class Visit>
  void meet(IndexRange one, IndexRange other, const Visit& visit) const {
    const float* heights = particles_.heights();
    while (one.size() > 0 && other.size() > 0) {
      const IndexRange a = runs_[at(one.first)];
      const IndexRange b = runs_[at(other.first)];
      const float top_a = heights[a.last - 1];
      const float top_b = heights[b.last - 1];
      if (std::max(heights[a.first] - top_b, heights[b.first] - top_a) <= widest_gap) visit(a.first, b.first);
      (top_a < top_b ? one : other).first = (top_a < top_b ? a : b).last;
    }
  }

  const ParticleSet& particles_;
  std::vector<int> run_at_;
  std::vector<IndexRange> runs_;
};

/// The pieces that all ranks' links make, and the anchors that have none.
class CommonPieces {
 public:
  CommonPieces(const std::vector<Link>& links, int anchors) {
    for (int anchor = 0; anchor < anchors; ++anchor) names_.push_back(name_of_anchor(anchor));
    for (const Link& link : links) names_.insert(names_.end(), link.begin(), link.end());
    std::ranges::sort(names_);
    names_.erase(std::unique(names_.begin(), names_.end()), names_.end());
    DisjointSets sets(names_.size());
    for (const auto& [one, other] : links) sets.unite(place_of(one), place_of(other));
    for (int k = 0; k < std::ssize(names_); ++k)
      numbers_.push_back(sets.find(k) == k ? count_++ : numbers_[sets.find(k)]);
  }

  int count() const { return count_; }
  std::optional<int> number_of(Id name) const {
    return std::ranges::binary_search(names_, name) ? std::optional(numbers_[place_of(name)]) : std::nullopt;
  }

 private:
  int place_of(Id name) const { return static_cast<int>(std::ranges::lower_bound(names_, name) - names_.begin()); }

  std::vector<Id> names_;
  std::vector<int> numbers_;
  int count_ = 0;
};

}  // namespace

void Pieces::find(const ParticleSet& particles, int anchors, std::span<const Tie> ties) {
  const Runs runs(particles);
  DisjointSets parts(runs.count());
  std::vector<std::array<int, 2>> crossings;
  runs.for_each_meeting([&](int slot, int other) {
    if (other >= particles.count()) return crossings.push_back({slot, other});
    parts.unite(runs.at(slot), runs.at(other));
  });

  fit(pieces_, particles.count());
  std::vector<Id> part_names(runs.count(), std::numeric_limits<Id>::max());
  for (int i = 0; i < particles.count(); ++i) {
    pieces_[i] = parts.find(runs.at(i));
    part_names[pieces_[i]] = std::min(part_names[pieces_[i]], particles[i].id);
  }

  std::set<Link> own_links;
  for (const Tie& tie : ties) own_links.insert({part_names[pieces_[tie.slot]], name_of_anchor(tie.anchor)});
  if (particles.ranks().size() > 1) {
    std::vector<Id> names(particles.slots());
    particles.for_each([&](int i) { names[i] = part_names[pieces_[i]]; });
    particles.share(names);
    for (const auto& [slot, ghost] : crossings) own_links.insert({names[slot], names[ghost]});
  }
  const CommonPieces common(particles.ranks().gather_all(std::vector(own_links.begin(), own_links.end())), anchors);

  count_ = common_ = common.count();
  anchors_.clear();
  for (int anchor = 0; anchor < anchors; ++anchor) anchors_.push_back(*common.number_of(name_of_anchor(anchor)));
  std::vector<int> numbers(runs.count(), -1);
  for (int& piece : pieces_) {
    if (numbers[piece] < 0) {
      const std::optional<int> number = common.number_of(part_names[piece]);
      numbers[piece] = number ? *number : count_++;
    }
    piece = numbers[piece];
  }
}

void Pieces::join(std::span<std::int64_t> sums, int width, const Communicator& ranks) const {
  if (ranks.size() == 1 || common_ == 0) return;
  check(MPI_Allreduce(MPI_IN_PLACE, sums.data(), common_ * width, MPI_INT64_T, MPI_SUM, ranks.handle()));
}

}  // namespace meniscus
