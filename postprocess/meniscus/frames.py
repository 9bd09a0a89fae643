"""The frames of a run: an XDMF time series over HDF5 files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, overload
from xml.etree import ElementTree

import h5py
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Mesh:
    """Triangles, as rows of three indices into `points`."""

    time: float
    points: Array
    triangles: NDArray[np.int64]
    point_data: dict[str, Array]
    triangle_data: dict[str, Array]


@dataclass(frozen=True)
class Grid:
    """`origin` and `size` are (x, y, z); arrays of cell data are indexed [z, y, x].

    `spacing` is the greatest width of a cell. `faces` has their places along x, y and z.
    """

    time: float
    origin: Array
    size: Array
    spacing: float
    cell_data: dict[str, Array]
    faces: tuple[Array, ...] = ()

    @staticmethod
    def cubic(time: float, origin: Array, spacing: float, cells: NDArray[Any], cell_data: dict[str, Array]) -> "Grid":
        faces = tuple(start + spacing * np.arange(count + 1) for start, count in zip(origin, cells))
        return Grid(time, origin, cells * spacing, spacing, cell_data, faces)

    @staticmethod
    def graded(time: float, faces: Sequence[Array], cell_data: dict[str, Array]) -> "Grid":
        low, high = (np.array([places[end] for places in faces]) for end in (0, -1))
        widest = max(float(np.diff(places).max()) for places in faces)
        return Grid(time, low, high - low, widest, cell_data, tuple(faces))


@dataclass(frozen=True)
class Particles:
    time: float
    points: Array
    point_data: dict[str, Array]


Frame = Mesh | Grid | Particles


class Series(Sequence[Frame]):
    """The frames of one .xdmf file. Each is read when it is asked for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._frames = ElementTree.parse(path).findall("Domain/Grid/Grid")
        self.times: Array = np.array([float(_child(frame, "Time").attrib["Value"]) for frame in self._frames])

    def __len__(self) -> int:
        return len(self._frames)

    @overload
    def __getitem__(self, index: int) -> Frame: ...

    @overload
    def __getitem__(self, index: slice) -> list[Frame]: ...

    def __getitem__(self, index: int | slice) -> Frame | list[Frame]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        frame, time = self._frames[index], float(self.times[index])
        topology = _child(frame, "Topology")
        geometry = [self._array(item) for item in _child(frame, "Geometry")]
        if topology.attrib["TopologyType"] == "3DCoRectMesh":
            cells = np.array(topology.attrib["Dimensions"].split(), dtype=int) - 1
            origin, spacing = geometry
            return Grid.cubic(time, origin[::-1], float(spacing[0]), cells[::-1], self._data(frame, "Cell"))
        if topology.attrib["TopologyType"] == "3DRectMesh":
            return Grid.graded(time, geometry, self._data(frame, "Cell"))
        is_empty = topology.attrib["NumberOfElements"] == "0"
        if self.path.stem == "particles":
            return Particles(time, np.empty((0, 3)) if is_empty else geometry[0], self._data(frame, "Node"))
        if is_empty:
            return Mesh(time, np.empty((0, 3)), np.empty((0, 3), dtype=np.int64), {}, {})
        return Mesh(time, geometry[0], self._array(topology[0]), self._data(frame, "Node"), self._data(frame, "Cell"))

    def _data(self, frame: ElementTree.Element, center: str) -> dict[str, Array]:
        return {data.attrib["Name"]: self._array(data[0]) for data in frame.findall(f"Attribute[@Center='{center}']")}

    def _array(self, item: ElementTree.Element) -> NDArray[Any]:
        text = item.text or ""
        if item.attrib["Format"] == "XML":
            return np.array(text.split(), dtype=float)
        name, dataset = text.split(":", 1)
        with h5py.File(self.path.parent / name, "r") as file:
            return np.asarray(file[dataset])


def _child(element: ElementTree.Element, tag: str) -> ElementTree.Element:
    (child,) = element.findall(tag)
    return child
