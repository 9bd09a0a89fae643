// The module meniscus._core. Its types are in _core.pyi, and simulation.py gives it the interface that users see.

#include <fmt/format.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "arrays.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/core/text.hpp"
#include "meniscus/parallel/runtime.hpp"
#include "session.hpp"

namespace meniscus::python {
namespace {

using Path = std::filesystem::path;

/// Python ends it, before mpi4py ends MPI. No destructor does, at a time when MPI may be gone.
Runtime* runtime = nullptr;

/// A message may quote a file that is not UTF-8.
void raise_from_package(const char* name, std::string_view message) {
  const py::object text = py::bytes(message).attr("decode")("utf-8", "replace");
  PyErr_SetObject(py::module_::import("meniscus.errors").attr(name).ptr(), text.ptr());
}

void translate(std::exception_ptr thrown) {
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    raise_from_package("InputError", error.what());
  } catch (const RunError& error) {
    raise_from_package("RunError", error.what());
  }
}

/// Settling may take long, so Python's handlers of signals run meanwhile. If one raises on any rank, all do.
Texts start_interruptibly(Session& session, CaseFile file) {
  return session.start(std::move(file), [&] {
    const bool raised = PyErr_CheckSignals() != 0;
    if (!session.ranks().any(raised)) return;
    if (!raised) PyErr_SetNone(PyExc_KeyboardInterrupt);
    throw py::error_already_set();
  });
}

Texts start_file(Session& session, const Path& path, const Texts& overrides, const std::optional<Path>& files) {
  return start_interruptibly(session, load_case(path, session.ranks(), overrides, files.value_or(Path())));
}

Texts start_text(Session& session, const std::string& text, const Texts& overrides, const Path& files) {
  return start_interruptibly(session, parse_case(text, "the case", session.ranks(), overrides, files));
}

py::dict by_name(const std::vector<Diagnostic>& columns) {
  py::dict values;
  for (const Diagnostic& column : columns) values[column.name.c_str()] = column.value;
  return values;
}

py::dict probes(const Session& session) {
  const Simulation& simulation = session.simulation();
  py::dict values;
  for (std::size_t i = 0; i < simulation.setup().probes.size(); ++i) {
    values[simulation.setup().probes[i].name.c_str()] = simulation.report().probes[i];
  }
  return values;
}

py::dict frame(const Session& session, const std::string& series) {
  const std::vector<Frame> frames = session.simulation().frames();
  Words names;
  for (const Frame& frame : frames) {
    if (frame.series == series) return gathered(frame, session.ranks());
    names.push_back(frame.series);
  }
  throw InputError(fmt::format("this simulation has no frame \"{}\" {}", excerpt(series), suggestion(series, names)));
}

const Body& given_body(const Session& session, int body) { return session.simulation().setup().bodies.at(body); }
const BodyReport& body_report(const Session& session, int body) {
  return session.simulation().report().bodies.at(body);
}

Texts body_names(const Session& session) {
  Texts names;
  for (const Body& body : session.simulation().setup().bodies) names.push_back(body.name);
  return names;
}

py::array_t<double> body_vector(const Session& session, int index, const std::string& name) {
  static const std::map<std::string, Vec3 BodyReport::*> vectors = {{"position", &BodyReport::position},
                                                                    {"velocity", &BodyReport::velocity},
                                                                    {"angular_velocity", &BodyReport::angular_velocity},
                                                                    {"liquid_force", &BodyReport::force},
                                                                    {"liquid_torque", &BodyReport::torque}};
  const BodyReport& body = body_report(session, index);
  if (name != "rotation") return array_of(body.*vectors.at(name));
  const std::array quaternion = {body.rotation.w(), body.rotation.x(), body.rotation.y(), body.rotation.z()};
  return py::array_t<double>(4, quaternion.data());
}

py::array_t<double> mean_load(const Session& session, int index, const std::string& name, double from, double to) {
  const Body& body = given_body(session, index);
  return array_of((name == "force" ? body.force : body.torque).mean(from, to));
}

void set_load(Session& session, int index, const std::string& name, const std::vector<double>& times,
              const std::vector<std::array<double, 3>>& values) {
  VectorTable load;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> components;
    for (const std::array<double, 3>& value : values) components.push_back(value[axis]);
    load[axis] = {times, components};
  }
  const Body& body = given_body(session, index);
  session.simulation().load_body(index, name == "force" ? load : body.force, name == "force" ? body.torque : load);
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  runtime = new Runtime();
  py::register_local_exception_translator(translate);
  module.def("world_size", [] { return Communicator::world().size(); });
  module.def("end_runtime", [] { delete std::exchange(runtime, nullptr); });

  py::class_<Session>(module, "Session")
      .def(py::init<std::optional<MPI_Fint>>())
      .def("start_file", start_file)
      .def("start_text", start_text)
      .def("resume", &Session::resume)
      .def("step", &Session::step)
      .def("save", &Session::save)
      .def("close", &Session::close)
      .def_property_readonly("rank", [](const Session& self) { return self.ranks().rank(); })
      .def_property_readonly("finished", [](const Session& self) { return self.simulation().is_finished(); })
      .def_property_readonly("time", [](const Session& self) { return self.simulation().moment().time; })
      .def_property_readonly("dt", [](const Session& self) { return self.simulation().moment().dt; })
      .def_property_readonly("steps", [](const Session& self) { return self.simulation().moment().step; })
      .def("diagnostics", [](const Session& self) { return by_name(self.simulation().report().diagnostics); })
      .def("probes", probes)
      .def("frame", frame)
      .def("body_names", body_names)
      .def("body_mass", [](const Session& self, int body) { return given_body(self, body).mass; })
      .def("body_vector", body_vector)
      .def("body_columns", [](const Session& self, int body) { return by_name(body_report(self, body).more); })
      .def("mean_load", mean_load)
      .def("set_load", set_load);
}

}  // namespace meniscus::python
