#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "meniscus/io/frame.hpp"

namespace meniscus {

/// That which this release writes. It reads the earlier ones too.
inline constexpr std::int64_t checkpoint_format_version = 6;

/// Where a model puts the state that it needs to go on. Every call is collective; a name may hold slashes.
class StateWriter {
 public:
  virtual ~StateWriter() = default;

  /// A short list, possibly empty, that every rank holds.
  virtual void put_shared(const std::string& name, std::span<const double> values) = 0;
  /// This rank's rows of a table that is `width` values wide.
  virtual void put_rows(const std::string& name, int width, std::span<const double> values) = 0;
  virtual void put_rows(const std::string& name, int width, std::span<const std::int64_t> values) = 0;
  /// This rank's block of a grid with `width` values in a cell; x runs fastest and z slowest.
  virtual void put_grid(const std::string& name, const GridBlock& block, int width, std::span<const double> values) = 0;
};

/// Gives back what a StateWriter was given, on any number of ranks. Every call is collective.
class StateReader {
 public:
  virtual ~StateReader() = default;

  virtual std::int64_t format_version() const = 0;
  /// The simulated time of the state.
  virtual double time() const = 0;
  virtual std::vector<double> shared(const std::string& name) const = 0;
  /// This rank's even share of a table's rows. Tables of the same length are shared out alike.
  virtual std::vector<double> real_rows(const std::string& name, int width) const = 0;
  virtual std::vector<std::int64_t> integer_rows(const std::string& name, int width) const = 0;
  virtual std::vector<double> grid(const std::string& name, const GridBlock& block, int width) const = 0;
};

}  // namespace meniscus
