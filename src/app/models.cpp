#include "meniscus/app/models.hpp"

#include <set>

#include "meniscus/cellular/cellular.hpp"
#include "meniscus/io/files.hpp"
#include "meniscus/map_files/map_file.hpp"
#include "meniscus/membrane/membrane.hpp"
#include "meniscus/sph/sph.hpp"

namespace meniscus {

std::unique_ptr<Model> make_model(const Case& setup, const Communicator& ranks, Timers& timers) {
  switch (setup.model) {
    case ModelKind::membrane: return membrane::make_model(setup, ranks, timers);
    case ModelKind::sph: return make_sph_model(setup, ranks, timers);
    case ModelKind::cellular: return cellular::make_model(setup, ranks, timers);
  }
  abort_job("the case names no model");
}

namespace {

Forecast forecast_of_model(const Case& setup) {
  switch (setup.model) {
    case ModelKind::membrane: return membrane::forecast(setup);
    case ModelKind::sph: return forecast_sph(setup);
    case ModelKind::cellular: return cellular::forecast(setup);
  }
  abort_job("the case names no model");
}

}  // namespace

Forecast forecast(const Case& setup, const Communicator& ranks) {
  Forecast expected;
  on_root<InputError>(ranks, [&] {
    expected = forecast_of_model(setup);
    expected.memory_bytes += ranks.size() * bytes_on_every_rank(setup);
  });
  expected.memory_bytes = ranks.max(expected.memory_bytes);
  expected.steps = ranks.max(expected.steps);
  return expected;
}

// Both figures are peaks, which come while the search trees are built.
double bytes_on_every_rank(const Case& setup) {
  constexpr double for_a_pixel = 240.0;
  constexpr double for_a_triangle = 320.0;
  double bytes = setup.domain.terrain ? for_a_pixel * setup.domain.heightmap->survey.pixels() : 0.0;
  std::set<const Shape*> shapes;
  for (const Body& body : setup.bodies) shapes.insert(body.shape.get());
  for (const Shape* shape : shapes)
    bytes += for_a_triangle * static_cast<double>(shape->triangulation().triangles.size());
  return bytes;
}

}  // namespace meniscus
