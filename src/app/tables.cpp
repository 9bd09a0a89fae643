#include "tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace meniscus {
namespace {

using Row = CsvTable::Row;

std::vector<std::string> diagnostic_columns(const Report& report) {
  std::vector<std::string> columns = {"step", "time", "dt"};
  for (const Diagnostic& diagnostic : report.diagnostics) columns.push_back(diagnostic.name);
  return columns;
}

std::vector<Row> diagnostic_rows(const Case&, const Moment& now, const Report& report) {
  Row row = {static_cast<double>(now.step), now.time, now.dt};
  for (const Diagnostic& diagnostic : report.diagnostics) row.emplace_back(diagnostic.value);
  return {row};
}

std::vector<std::string> body_columns(const Report& report) {
  std::vector<std::string> columns = {"time", "name", "x",  "y",  "z",  "qw", "qx", "qy", "qz", "vx", "vy",
                                      "vz",   "wx",   "wy", "wz", "fx", "fy", "fz", "tx", "ty", "tz"};
  if (report.bodies.empty()) return columns;
  for (const Diagnostic& column : report.bodies.front().more) columns.push_back(column.name);
  return columns;
}

std::vector<Row> body_rows(const Case& setup, const Moment& now, const Report& report) {
  std::vector<Row> rows;
  for (const BodyReport& body : report.bodies) {
    Row row = {now.time, setup.bodies.at(rows.size()).name};
    const auto add = [&](const Vec3& vector) { row.insert(row.end(), vector.begin(), vector.end()); };
    add(body.position);
    row.emplace_back(body.rotation.w());
    add(body.rotation.vec());
    for (const Vec3& vector : {body.velocity, body.angular_velocity, body.force, body.torque}) add(vector);
    for (const Diagnostic& column : body.more) row.emplace_back(column.value);
    rows.push_back(row);
  }
  return rows;
}

std::vector<std::string> probe_columns(const Case& setup) {
  std::vector<std::string> columns = {"time"};
  for (const Probe& probe : setup.probes) columns.push_back(probe.name);
  return columns;
}

std::vector<Row> probe_rows(const Case&, const Moment& now, const Report& report) {
  if (report.probes.empty()) return {};
  Row row = {now.time};
  row.insert(row.end(), report.probes.begin(), report.probes.end());
  return {row};
}

/// Only a file that has the rows of the moment is known to be this run's, so no other is cut. Returns what is amiss.
std::optional<std::string> cut_back_or_set_aside(CsvTable& file, const Moment& moment, std::size_t rows, bool goes_on) {
  if (file.lines_at(moment.time).size() < std::max<std::size_t>(rows, 1)) {
    return fmt::format("does not reach step {}, so it was cut or replaced; it is now {}", moment.step,
                       ResultsFolder::set_aside(file.path(), moment.step).filename().string());
  }
  file.cut_back(moment.time);
  if (goes_on && file.widen()) return std::nullopt;
  const std::string aside = ResultsFolder::set_aside(file.path(), moment.step).filename().string();
  if (!goes_on) return std::nullopt;
  return "has other columns than this run writes; it is now " + aside;
}

}  // namespace

Tables::Tables(const ResultsFolder& folder, const Case& setup, const Report& report)
    : setup_(setup),
      tables_{Table{{folder.table("diagnostics"), diagnostic_columns(report)}, diagnostic_rows, 1},
              Table{{folder.table("bodies"), body_columns(report)}, body_rows, setup.bodies.size()},
              Table{{folder.table("probes"), probe_columns(setup)}, probe_rows, setup.probes.empty() ? 0U : 1U}} {}

void Tables::discard() const {
  for (const Table& table : tables_) {
    if (table.rows_in_a_step == 0 || !table.file.is_started()) continue;
    if (table.file.starts_with_its_columns()) {
      std::filesystem::remove(table.file.path());
    } else {
      ResultsFolder::set_aside(table.file.path(), 0);
    }
  }
}

std::vector<std::string> Tables::rejoin(const Moment& moment, const Report& report, Past past) {
  std::vector<std::string> warnings;
  for (Table& table : tables_) {
    const bool goes_on = past == Past::same_probes || (past == Past::other_probes && &table != &tables_.back());
    if (goes_on && table.rows_in_a_step == 0) continue;
    std::optional<std::string> fault;
    if (table.file.is_started()) {
      fault = cut_back_or_set_aside(table.file, moment, table.rows_in_a_step, goes_on);
    } else if (goes_on) {
      fault = "is missing";
    }
    if (fault) {
      warnings.push_back(
          fmt::format("{}: {}, and a new table starts at {:g} s", table.file.path().string(), *fault, moment.time));
    }
    if (!table.file.is_started()) table.file.append(table.rows(setup_, moment, report));
  }
  return warnings;
}

void Tables::append(const Moment& moment, const Report& report) {
  for (Table& table : tables_) table.file.append(table.rows(setup_, moment, report));
}

void Tables::sync() {
  for (Table& table : tables_) table.file.sync();
}

}  // namespace meniscus
