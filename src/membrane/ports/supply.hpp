#pragma once

#include <vector>

#include "membrane/ledger/account.hpp"
#include "membrane/ports/mouths.hpp"
#include "meniscus/solver/block_system.hpp"

namespace meniscus::membrane {

/// What a solve found to enter through each of a mouth's shares, in m^3/s.
using Inflows = std::vector<double>;

/// The mouths' part of the coupled system. A discharge is a source in its nodes. A nozzle with a given pressure is a
/// piston without mass, whose speed is one of the last unknowns of the bodies' block. A reservoir ties its nodes to
/// its pressure through a large conductance.
class Supply {
 public:
  /// The pistons among `ports`, which the first rank holds.
  static int count_unknowns(const std::vector<Port>& ports, const Communicator& ranks);

  Supply(const Step& step, const std::vector<Mouth>& mouths, const NodeNumbers& pressures, const Numbering& numbering);

  void add_to(BlockSystem& system) const;
  /// Adds the reservoirs' conductances.
  void add_yield(NodeField& yield) const;
  /// By mouth. Collective.
  std::vector<Inflows> inflows(const Solution& solution, const NodeField& pressure) const;

 private:
  double conductance(const Mouth& mouth, const Mouth::Share& share) const;
  void add_piston(BlockSystem& system, const Mouth& mouth, Unknown speed) const;

  const Step& step_;
  const std::vector<Mouth>& mouths_;
  const NodeNumbers& pressures_;
  Unknown first_unknown_;
  Unknown first_piston_;
};

/// Gives the pieces of a `moved` scene the volumes that they must now keep, and books what came and went with its
/// energy. A piece at a given pressure keeps the volume that it has reached. Throws StepError if a nozzle would draw
/// most of a piece. Collective.
void take_delivery(const Step& step, const std::vector<Mouth>& mouths, const std::vector<Inflows>& inflows,
                   const NodeField& pressure, Scene& moved, Account& account);

}  // namespace meniscus::membrane
