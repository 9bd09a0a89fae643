#pragma once

#include "membrane/scene.hpp"
#include "membrane/step/step.hpp"

namespace meniscus::membrane {

/// Sets the vertices' surface pressure to what it will be at the end of a step, once the liquid has answered it. That
/// makes Marangoni's stress implicit. Collective.
void foresee_soap(Scene& predicted, const Step& step);

}  // namespace meniscus::membrane
