#pragma once

#include <pybind11/numpy.h>

#include "meniscus/io/frame.hpp"
#include "meniscus/parallel/communicator.hpp"

namespace meniscus::python {

namespace py = pybind11;

inline py::array_t<double> array_of(const Vec3& vector) { return py::array_t<double>(3, vector.data()); }

/// The ranks' parts of a frame, end to end, under the names of the classes in frames.py. Collective.
py::dict gathered(const Frame& frame, const Communicator& ranks);

}  // namespace meniscus::python
