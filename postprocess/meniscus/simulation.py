"""A simulation that a script steps, reads and steers."""

import atexit
import json
import math
import os
import sys
import warnings
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from .errors import CaseWarning, InputError
from .frames import Array, Frame, Grid, Mesh, Particles

try:
    from . import _core
except ImportError as error:
    raise ImportError("this copy of the package has no solver for this Python; put build/python on PYTHONPATH, or "
                      "install Meniscus, built with pybind11 (see docs/python.md)") from error

FilePath = str | os.PathLike[str]
Self = TypeVar("Self", bound="Simulation")


class Communicator(Protocol):
    """Such as mpi4py's."""

    def py2f(self) -> int: ...


class Body:
    """A body of a simulation, as it is now. Vectors are in the tank's axes, and cannot be changed in place."""

    def __init__(self, session: _core.Session, index: int, overrides: dict[str, Any]) -> None:
        self._session, self._index, self._overrides = session, index, overrides

    @property
    def position(self) -> Array:
        """Of the centre of mass, in m."""
        return self._vector("position")

    @property
    def rotation(self) -> Array:
        """The unit quaternion (w, x, y, z)."""
        return self._vector("rotation")

    @property
    def velocity(self) -> Array:
        return self._vector("velocity")

    @property
    def angular_velocity(self) -> Array:
        return self._vector("angular_velocity")

    @property
    def liquid_force(self) -> Array:
        """The liquid's whole action, in N."""
        return self._vector("liquid_force")

    @property
    def liquid_torque(self) -> Array:
        """About the centre of mass, in N m."""
        return self._vector("liquid_torque")

    @property
    def mass(self) -> float:
        return self._session.body_mass(self._index)

    @property
    def columns(self) -> dict[str, float]:
        """The model's further columns of bodies.csv, such as `wetted_area`."""
        return self._session.body_columns(self._index)

    @property
    def force(self) -> Array:
        """The case's `force`, in N. One that is set holds from now on, in place of the case's."""
        return self._load("force")

    @force.setter
    def force(self, force: ArrayLike) -> None:
        self._set_load("force", force)

    @property
    def torque(self) -> Array:
        """Likewise, in N m."""
        return self._load("torque")

    @torque.setter
    def torque(self, torque: ArrayLike) -> None:
        self._set_load("torque", torque)

    def _vector(self, name: str) -> Array:
        return _frozen(self._session.body_vector(self._index, name))

    def _load(self, name: str) -> Array:
        now = self._session.time
        return _frozen(self._session.mean_load(self._index, name, now, now))

    def _set_load(self, name: str, given: ArrayLike) -> None:
        """It becomes a table with a jump, since a step of second order also asks what the one before it received."""
        key = f"bodies.{self._index}.{name}"
        try:
            load = np.array(given, dtype=float)
        except (TypeError, ValueError):
            load = np.empty(0)
        if load.shape != (3,) or not np.isfinite(load).all():
            raise InputError(f"{key}: expected three finite numbers in SI, but got {given!r}")
        now, dt = self._session.time, self._session.dt
        times, values = [now], [load]
        if dt > 0:
            before = math.nextafter(now, 0)
            times, values = [before, now], [self._session.mean_load(self._index, name, now - dt, before), load]
        self._session.set_load(self._index, name, times, values)
        self._overrides[key] = {"at": times, "value": values}


class Simulation:
    """A case, started at time 0. It writes no files, and all its values are in SI.

    `case` is a file, or a mapping with a file's keys. `overrides` are as for --set, such as {"time.end": "2 s"}.
    Meshes, maps and tables are found in the folder `files`; by default beside the case file, or in the working folder.
    It runs on all ranks, or on those of `comm`. Each of them makes the same calls, and sees the same values.
    """

    def __init__(self, case: FilePath | Mapping[str, Any], overrides: Mapping[str, Any] | None = None, *,
                 files: FilePath | None = None, comm: Communicator | None = None) -> None:
        session = self._open(comm)
        if isinstance(case, Mapping):
            self._adopt(session.start_text(_yaml(case), _assignments(overrides), Path(files or ".")))
        else:
            self._adopt(session.start_file(Path(case), _assignments(overrides), Path(files) if files else None))

    @classmethod
    def resume(cls: type[Self], checkpoint: FilePath, overrides: Mapping[str, Any] | None = None, *,
               comm: Communicator | None = None) -> Self:
        """Goes on from a checkpoint of `save` or of the command, with the case that it holds."""
        self = cls.__new__(cls)
        self._adopt(self._open(comm).resume(Path(checkpoint), _assignments(overrides)))
        return self

    def step(self) -> None:
        """Takes one step towards the end. Raises RunError if none succeeds."""
        self._session.step()

    def run(self, until: float = math.inf) -> None:
        """Steps to the end, or to the first time that is not before `until`."""
        while not self.finished and self.time < until - 1e-6 * self.dt:
            self.step()

    def save(self, checkpoint: FilePath, *, overwrite: bool = False) -> None:
        """Writes a checkpoint, with the forces that have been set."""
        self._session.save(Path(checkpoint), _assignments(self._overrides), overwrite)

    def close(self) -> None:
        """Frees the memory now, and not when the last reference to it or its bodies is gone."""
        self._session.close()

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def finished(self) -> bool:
        return self._session.finished

    @property
    def time(self) -> float:
        return self._session.time

    @property
    def dt(self) -> float:
        """The length of the last step."""
        return self._session.dt

    @property
    def steps(self) -> int:
        return self._session.steps

    @property
    def rank(self) -> int:
        """Of this process. Let only rank 0 print and write files."""
        return self._session.rank

    @property
    def diagnostics(self) -> dict[str, float]:
        """The present row of diagnostics.csv."""
        return {"step": self.steps, "time": self.time, "dt": self.dt, **self._session.diagnostics()}

    @property
    def probes(self) -> dict[str, float]:
        return self._session.probes()

    def frame(self, series: str) -> Frame:
        """The whole of `surface`, `particles`, `bodies`, `terrain` or `grid`, as `Run.series` would read it."""
        parts = self._session.frame(series)
        if "triangles" in parts:
            return Mesh(self.time, **parts)
        return Particles(self.time, **parts) if "points" in parts else _grid(self.time, **parts)

    def _open(self, comm: Communicator | None) -> _core.Session:
        self._session = _core.Session(None if comm is None else comm.py2f())
        _sessions[self._session] = None
        return self._session

    def _adopt(self, cautions: list[str]) -> None:
        self._overrides: dict[str, Any] = {}
        self.bodies: Mapping[str, Body] = {name: Body(self._session, index, self._overrides)
                                           for index, name in enumerate(self._session.body_names())}
        for caution in cautions:
            warnings.warn(caution, CaseWarning, stacklevel=3)


def _frozen(vector: Array) -> Array:
    """`body.force[2] = 1` would change only a copy, so it is made an error."""
    vector.flags.writeable = False
    return vector


def _plain(value: object) -> object:
    if isinstance(value, (np.ndarray, np.generic)):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"{value!r} is no number, text, list or mapping")


def _yaml(value: object) -> str:
    try:
        return json.dumps(value, default=_plain, ensure_ascii=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"the case: {error}") from None


def _assignments(overrides: Mapping[str, Any] | None) -> list[str]:
    return [f"{key}={_yaml(value)}" for key, value in (overrides or {}).items()]


def _grid(time: float, origin: Array, spacing: float, graded_faces: list[Array], blocks: Any,
          cell_data: dict[str, Array]) -> Grid:
    """Puts the ranks' blocks together. Each is (cells, begin, end), and their values follow each other."""
    cells = blocks[0, 0]
    numbers = np.arange(cells.prod()).reshape(cells[::-1])
    places = np.concatenate([numbers[tuple(map(slice, begin[::-1], end[::-1]))].ravel() for _, begin, end in blocks])
    order = np.argsort(places).reshape(numbers.shape)
    cell_data = {name: values[order] for name, values in cell_data.items()}
    if graded_faces:
        return Grid.graded(time, graded_faces, cell_data)
    return Grid.cubic(time, origin, spacing, cells, cell_data)


# In the order in which they were made, which is the same on every rank.
_sessions: "weakref.WeakKeyDictionary[_core.Session, None]" = weakref.WeakKeyDictionary()


@atexit.register
def _end_mpi() -> None:
    """A rank that an exception has ended must not wait for the others. If it leaves at once, mpirun ends the job."""
    if hasattr(sys, "last_value") and _core.world_size() > 1:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(1)
    for session in list(_sessions):
        session.close()
    _core.end_runtime()
