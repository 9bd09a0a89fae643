"""The scene that ParaView draws. render.py runs this under pvpython, with its settings as JSON on standard input."""

import json
import os
from pathlib import Path
from typing import Any

from paraview import simple

FREE_SURFACE, TANK_SIDES, BODIES = (-1, -1), range(6), (6, 2**31)  # of the triangle data `solid`
Mirrors = list[tuple[int, float]]  # the number of a side, and its place
BACKGROUND = [0.93, 0.95, 0.97]
LINES = [0.62, 0.69, 0.75]


def shader(name: str, camera: dict[str, list[float]]) -> str:
    """Replaces ParaView's lighting by the fragment shader <name>.glsl, which may use what studio.glsl defines."""
    axes = ", ".join(str(x) for axis in ("right", "up", "back") for x in camera[axis])
    parts = [Path(__file__).with_name(f"{part}.glsl").read_text() for part in ("studio", name)]
    code = "\n".join(["//VTK::Light::Impl", "{", f"mat3 to_world = mat3({axes});", *parts, "}"])
    return json.dumps([{"type": "fragment", "original": "//VTK::Light::Impl", "replacement": code}])


def with_images(source: Any, mirrors: Mirrors) -> Any:
    for side, place in mirrors:
        source = simple.Reflect(Input=source, Plane="XYZ"[side // 2], Center=place, CopyInput=1)
    return simple.CleantoGrid(Input=source) if mirrors else source


def show_shaded(source: Any, view: Any, replacements: str, crease: float, opacity: float = 1.0) -> Any:
    """Draws triangles smoothly, but for edges that bend by more than `crease` degrees."""
    normals = getattr(simple, "SurfaceNormals", None) or simple.GenerateSurfaceNormals  # its name before 5.13
    smooth = normals(Input=simple.ExtractSurface(Input=source), FeatureAngle=crease)
    display = simple.Show(smooth, view, Opacity=opacity, UseShaderReplacements=1, ShaderReplacements=replacements)
    display.ColorArrayName = ["POINTS", ""]
    return display


def tint_by_coverage(display: Any) -> None:
    """Hands the coverage to the shader as the lack of green in a colour that is otherwise white."""
    display.ColorArrayName = ["POINTS", "coverage"]
    display.LookupTable = simple.GetColorTransferFunction(
        "coverage", RGBPoints=[0, 1, 1, 1, 1, 1, 0, 1], ColorSpace="RGB", AutomaticRescaleRangeMode="Never")


def show_liquid(path: Path, mirrors: Mirrors, see_through: bool, view: Any, camera: dict[str, list[float]]) -> None:
    """The free surface and the liquid against the glass. Where it wets a body, only the body is drawn, unless
    that is of glass too."""
    boundary = simple.Xdmf3ReaderS(FileName=[str(path)])
    glass = [(side, side) for side in TANK_SIDES if side not in dict(mirrors)] + ([BODIES] if see_through else [])
    for ranges, crease in (([FREE_SURFACE], 80), (glass, 30)):
        # ParaView takes a threshold of 0 for one that was left out.
        parts = [simple.Threshold(Input=boundary, Scalars=["CELLS", "solid"],
                                  LowerThreshold=low - 0.5, UpperThreshold=high + 0.5) for low, high in ranges]
        display = show_shaded(with_images(simple.AppendDatasets(Input=parts), mirrors),
                              view, shader("water", camera), crease, opacity=0.5)
        if ranges == [FREE_SURFACE] and "coverage" in boundary.PointData.keys():
            tint_by_coverage(display)


def show_solids(folder: Path, mirrors: Mirrors, see_through: bool, view: Any, camera: dict[str, list[float]]) -> None:
    for series, look, crease in (("bodies", "solid", 35), ("terrain", "ground", 60)):
        if (path := folder / f"{series}.xdmf").exists():
            solids = with_images(simple.Xdmf3ReaderS(FileName=[str(path)]), mirrors)
            show_shaded(solids, view, shader(look, camera), crease, 0.05 if see_through and look == "solid" else 1.0)


def show_tank(origin: list[float], size: list[float], view: Any) -> None:
    """An outline, over a tiled floor that shows how clear the liquid is."""
    centre = [low + length / 2 for low, length in zip(origin, size)]
    glass = simple.Box(Center=centre, XLength=size[0], YLength=size[1], ZLength=size[2])
    simple.Show(glass, view, Representation="Outline", AmbientColor=LINES, DiffuseColor=LINES)
    x, y, z = origin[0], origin[1], origin[2] - 0.002 * max(size)
    along_x, along_y = (max(round(10 * length / max(size[:2])), 1) for length in size[:2])
    floor = simple.Plane(Origin=[x, y, z], Point1=[x + size[0], y, z], Point2=[x, y + size[1], z],
                         XResolution=along_x, YResolution=along_y)
    simple.Show(floor, view, Representation="Surface With Edges", EdgeColor=LINES, Ambient=1.0, Diffuse=0.0)


def aim(view: Any, camera: dict[str, list[float]], view_angle: float) -> None:
    view.CameraPosition, view.CameraFocalPoint, view.CameraViewUp = camera["position"], camera["focus"], camera["up"]
    view.CameraViewAngle = view_angle


def main(settings: dict[str, Any]) -> None:
    folder, camera, mirrors = Path(settings["folder"]), settings["camera"], settings["mirrors"]
    simple._DisableFirstRenderCameraReset()
    view = simple.CreateRenderView(ViewSize=settings["size"], OrientationAxesVisibility=0, UseFXAA=1,
                                   UseColorPaletteForBackground=0, Background=BACKGROUND, MaximumNumberOfPeels=8)
    show_tank(settings["origin"], settings["tank"], view)
    show_solids(folder, mirrors, settings["see_through"], view, camera)
    if meshes := settings["meshes"]:
        liquid = simple.PLYReader(FileNames=meshes[:1])
        show_shaded(with_images(liquid, mirrors), view, shader("water", camera), 50, opacity=0.5)
    else:
        show_liquid(folder / "surface.xdmf", mirrors, settings["see_through"], view, camera)
    clock = simple.Text(Text="")
    simple.Show(clock, view, Color=[0.2, 0.25, 0.3], BackgroundColor=[*BACKGROUND, 0.85], BorderColor=BACKGROUND,
                ShowBorder="Always", Padding=4, FontSize=max(settings["size"][1] // 30, 8))
    aim(view, camera, settings["view_angle"])
    last = max(settings["pictures"].values())
    for number, (picture, time) in enumerate(settings["pictures"].items()):
        if meshes:
            liquid.FileNames = [meshes[number]]
        view.ViewTime = time
        if settings["clock"]:
            clock.Text = f"{time:.3f} s" if last >= 2 else f"{1e3 * time:.2f} ms"
        if not simple.SaveScreenshot(picture, view, ImageResolution=settings["size"]):
            raise SystemExit(f"{picture}: cannot be written")


if __name__ == "__main__":
    with os.fdopen(0, closefd=False) as standard_input:  # pvpython replaces sys.stdin
        main(json.load(standard_input))
