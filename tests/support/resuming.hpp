#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "meniscus/app/command.hpp"
#include "support/scratch.hpp"

namespace meniscus {

/// For a case that has the checkpoint of its tenth step beside it, from an earlier release.
class OldCheckpoint : public ScratchTest {
 protected:
  /// The run that resumes ends as an unbroken one does, to within a share of each value.
  void expect_same_ending(const std::filesystem::path& path, double tolerance) const {
    const std::string checkpoint = path.parent_path() / "step_10.h5";
    EXPECT_EQ(run_command({"run", path, "--quiet", "--output", scratch / "old", "--restart", checkpoint}, ranks),
              ExitCode::finished);
    EXPECT_EQ(run_command({"run", path, "--quiet", "--output", scratch / "new"}, ranks), ExitCode::finished);
    ranks.barrier();
    EXPECT_EQ(occurrences(text_of(scratch / "old/diagnostics.csv"), "\n"), 12);  // the header, and steps 10 to 20
    const std::vector<double> resumed = last_row("old");
    const std::vector<double> unbroken = last_row("new");
    ASSERT_EQ(resumed.size(), unbroken.size());
    for (std::size_t k = 0; k < resumed.size(); ++k) {
      EXPECT_NEAR(resumed[k], unbroken[k], tolerance * std::abs(unbroken[k])) << "column " << k;
    }
  }

 private:
  std::vector<double> last_row(const std::string& output) const {
    const std::string table = text_of(scratch / output / "diagnostics.csv");
    std::istringstream row(table.substr(table.rfind('\n', table.size() - 2) + 1));
    std::vector<double> values;
    for (std::string cell; std::getline(row, cell, ',');) values.push_back(std::stod(cell));
    return values;
  }
};

}  // namespace meniscus
