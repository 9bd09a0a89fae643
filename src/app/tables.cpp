#include "tables.hpp"

#include <string>

namespace meniscus {
namespace {

using Row = CsvTable::Row;

std::vector<std::string> diagnostic_columns(const Simulation& simulation) {
  std::vector<std::string> columns = {"step", "time", "dt"};
  for (const Diagnostic& diagnostic : simulation.report().diagnostics) columns.push_back(diagnostic.name);
  return columns;
}

std::vector<Row> diagnostic_rows(const Simulation& simulation) {
  const Moment& now = simulation.moment();
  Row row = {static_cast<double>(now.step), now.time, now.dt};
  for (const Diagnostic& diagnostic : simulation.report().diagnostics) row.emplace_back(diagnostic.value);
  return {row};
}

std::vector<std::string> body_columns(const Simulation& simulation) {
  std::vector<std::string> columns = {"time", "name", "x",  "y",  "z",  "qw", "qx", "qy", "qz", "vx", "vy",
                                      "vz",   "wx",   "wy", "wz", "fx", "fy", "fz", "tx", "ty", "tz"};
  if (simulation.report().bodies.empty()) return columns;
  for (const Diagnostic& column : simulation.report().bodies.front().more) columns.push_back(column.name);
  return columns;
}

std::vector<Row> body_rows(const Simulation& simulation) {
  std::vector<Row> rows;
  for (const BodyReport& body : simulation.report().bodies) {
    Row row = {simulation.moment().time, simulation.setup().bodies.at(rows.size()).name};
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

std::vector<std::string> probe_columns(const Simulation& simulation) {
  std::vector<std::string> columns = {"time"};
  for (const Probe& probe : simulation.setup().probes) columns.push_back(probe.name);
  return columns;
}

std::vector<Row> probe_rows(const Simulation& simulation) {
  const std::vector<double>& values = simulation.report().probes;
  if (values.empty()) return {};
  Row row = {simulation.moment().time};
  row.insert(row.end(), values.begin(), values.end());
  return {row};
}

}  // namespace

Tables::Tables(const ResultsFolder& folder, const Simulation& simulation)
    : simulation_(simulation),
      tables_{Table{{folder.table("diagnostics"), diagnostic_columns(simulation)}, diagnostic_rows},
              Table{{folder.table("bodies"), body_columns(simulation)}, body_rows},
              Table{{folder.table("probes"), probe_columns(simulation)}, probe_rows}} {}

bool Tables::hold_the_present() const { return tables_.front().file.has_row_at(simulation_.moment().time); }

void Tables::rejoin() {
  for (Table& table : tables_) {
    table.file.cut_back(simulation_.moment());
    if (!table.file.is_started()) table.file.append(table.rows(simulation_));
  }
}

void Tables::append() {
  for (Table& table : tables_) table.file.append(table.rows(simulation_));
}

void Tables::sync() {
  for (Table& table : tables_) table.file.sync();
}

}  // namespace meniscus
