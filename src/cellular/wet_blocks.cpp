#include "wet_blocks.hpp"

#include <algorithm>
#include <functional>

namespace meniscus::cellular {

WetBlocks::WetBlocks(const Strip& strip) : strip_(strip), near_((strip.width() + block - 1) / block) { fit_strip(); }

void WetBlocks::fit_strip() {
  marks_.assign(start_of(strip_.end() + halo), 0);
  next_marks_ = marks_;
}

void WetBlocks::mark(int j, const std::vector<Span>& spans) {
  const double* h = strip_(depth, j);
  std::uint8_t* marks = &next_marks_[start_of(j)];
  std::fill_n(marks, near_.size(), 0);
  for (const Span span : spans) {
    for (int first = span.begin; first < span.end; first += block) {
      const bool is_wet =
          std::any_of(h + first, h + std::min(first + block, span.end), [](double x) { return x != 0.0; });
      marks[first / block] = is_wet ? 1 : 0;
    }
  }
}

const std::vector<Span>& WetBlocks::spans_near(int j) {
  std::ranges::fill(near_, 0);
  for (int row = std::max(j, strip_.begin()) - halo; row <= std::min(j, strip_.end() - 1) + halo; ++row) {
    std::transform(near_.begin(), near_.end(), &marks_[start_of(row)], near_.begin(), std::bit_or());
  }
  spans_.clear();
  for (auto wet = std::ranges::find(near_, 1); wet != near_.end();) {
    const auto dry = std::find(wet, near_.end(), 0);
    const Span span{std::max(static_cast<int>(wet - near_.begin()) - 1, 0) * block,
                    std::min((static_cast<int>(dry - near_.begin()) + 1) * block, strip_.width())};
    if (!spans_.empty() && span.begin <= spans_.back().end) {
      spans_.back().end = span.end;
    } else {
      spans_.push_back(span);
    }
    wet = std::find(dry, near_.end(), 1);
  }
  return spans_;
}

}  // namespace meniscus::cellular
