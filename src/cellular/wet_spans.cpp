#include "wet_spans.hpp"

#include <algorithm>
#include <utility>

namespace meniscus::cellular {

WetSpans::WetSpans(const Tile& tile, std::vector<CellRange> fed) : tile_(tile), fed_(std::move(fed)) {}

std::size_t WetSpans::index_of(int panel, int j) const {
  return static_cast<std::size_t>(panel - panels_.begin + 1) * (rows_.end - rows_.begin) + (j - rows_.begin);
}

void WetSpans::survey() {
  panels_ = tile_.panels().over(tile_.columns());
  rows_ = tile_.rows().padded(halo);
  next_marks_.assign(index_of(panels_.end + 1, rows_.begin), {});
  marks_ = next_marks_;
  chosen_.resize(rows_.end - rows_.begin);
  for (int panel = panels_.begin; panel < panels_.end; ++panel) {
    for (int j = tile_.rows().begin; j < tile_.rows().end; ++j) mark(panel, j, tile_.panels()[panel]);
  }
  commit();
}

void WetSpans::mark(int panel, int j, Span span) {
  const double* h = tile_(depth, j);
  while (!span.empty() && h[span.begin] == 0.0) ++span.begin;
  while (!span.empty() && h[span.end - 1] == 0.0) --span.end;
  next_marks_[index_of(panel, j)] = span;
}

void WetSpans::commit() {
  const Span own = tile_.columns();
  const Span held = columns_of(tile_.held());
  for (int j = rows_.begin; j < rows_.end; ++j) {
    mark(panels_.begin - 1, j, {held.begin, own.begin});
    mark(panels_.end, j, {own.end, held.end});
    if (tile_.rows().contains(j)) continue;
    for (int panel = panels_.begin; panel < panels_.end; ++panel) mark(panel, j, tile_.panels()[panel]);
  }
  marks_.swap(next_marks_);
  std::ranges::fill(next_marks_, Span());
}

bool WetSpans::choose_panel(int panel) {
  const Span columns = tile_.panels()[panel];
  const Span within_reach = columns.padded(halo);
  for (int j = rows_.begin; j < rows_.end; ++j) {
    chosen_[j - rows_.begin] = (marks_[index_of(panel - 1, j)] & within_reach) | marks_[index_of(panel, j)] |
                               (marks_[index_of(panel + 1, j)] & within_reach);
  }
  for (const CellRange& area : fed_) {
    const Span fed = columns_of(area) & within_reach;
    const Span rows = fed.empty() ? Span() : rows_of(area) & rows_;
    for (int j = rows.begin; j < rows.end; ++j) chosen_[j - rows_.begin] = chosen_[j - rows_.begin] | fed;
  }
  bool is_wet = false;
  for (Span& span : chosen_) {
    span = span.empty() ? Span() : span.padded(2 * halo).aligned() & columns.aligned().padded(lanes);
    is_wet = is_wet || !span.empty();
  }
  return is_wet;
}

Span WetSpans::span_near(int j) const {
  Span near;
  for (int row = std::max(j - halo, rows_.begin); row < std::min(std::max(j, rows_.begin + halo) + halo + 1, rows_.end);
       ++row) {
    near = near | chosen_[row - rows_.begin];
  }
  return near;
}

}  // namespace meniscus::cellular
