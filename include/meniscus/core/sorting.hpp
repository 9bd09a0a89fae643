#pragma once

#include <algorithm>
#include <vector>

namespace meniscus {

template <class Value>
void sort_without_repeats(std::vector<Value>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

}  // namespace meniscus
