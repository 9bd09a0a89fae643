"""Render a run with ParaView to PNG frames and an MP4."""

import argparse
import itertools
import json
import math
import os
import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from .command import run_command
from .frames import Array, Mesh, Particles
from .results import ResultsError, Run
from .surface import liquid_surface
from .tank import Tank, read_tank

VIEW_ANGLE = 25.0  # degrees, from the bottom of the picture to its top


def camera(run: Run, tank: Tank, options: argparse.Namespace) -> dict[str, list[float]]:
    """Where the camera is, and its axes. At a zoom of 1 it just sees the whole tank."""
    azimuth, elevation = np.radians([options.azimuth, options.elevation])
    back = np.array([np.cos(elevation) * np.cos(azimuth), np.cos(elevation) * np.sin(azimuth), np.sin(elevation)])
    right = np.array([-np.sin(azimuth), np.cos(azimuth), 0.0])
    up = np.cross(back, right)
    corners = np.array(list(itertools.product([-0.5, 0.5], repeat=3))) * tank.size
    slope = 0.94 * np.tan(np.radians(VIEW_ANGLE / 2))
    extent = np.maximum(abs(corners @ up), abs(corners @ right) * options.size[1] / options.size[0])
    distance = np.max(corners @ back + extent / slope) / options.zoom
    focus = first_position(run, options.focus) if options.focus else tank.origin + tank.size / 2
    vectors = {"position": focus + distance * back, "focus": focus, "right": right, "up": up, "back": back}
    return {name: vector.tolist() for name, vector in vectors.items()}


def first_position(run: Run, body: str) -> Array:
    if body not in run.bodies:
        raise ResultsError(f"--focus: no body is named {body!r}; the run has {list(run.bodies)}")
    return np.array([run.bodies[body][axis][0] for axis in "xyz"])


def pictures_to_make(times: Array, frame: int | None, output: Path) -> dict[Path, float]:
    indices = range(len(times))
    if frame is not None:
        if not -len(times) <= frame < len(times):
            raise ResultsError(f"--frame {frame}: the run has frames 0 to {len(times) - 1}")
        indices = indices[frame:][:1]
    return {output / f"frame_{index:05}.png": float(times[index]) for index in indices}


def write_ply(mesh: Mesh, path: Path) -> None:
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(mesh.points)}",
              *(f"property float {axis}" for axis in "xyz"), f"element face {len(mesh.triangles)}",
              "property list int int vertex_indices", "end_header", ""]
    faces = np.insert(mesh.triangles, 0, 3, axis=1)
    path.write_bytes("\n".join(header).encode() + mesh.points.astype("<f4").tobytes() + faces.astype("<i4").tobytes())


def write_surfaces(run: Run, tank: Tank, times: list[float], folder: Path) -> list[str]:
    """A mesh file of the liquid around the particles, for each time."""
    series = run.series("particles")
    terrain = run.series("terrain")[0] if (run.folder / "terrain.xdmf").exists() else None
    paths = [folder / f"{number}.ply" for number in range(len(times))]
    for time, path in zip(times, paths):
        particles = series[int(np.searchsorted(series.times, time))]
        assert isinstance(particles, Particles) and (terrain is None or isinstance(terrain, Mesh))
        write_ply(liquid_surface(particles, tank, terrain), path)
    return [str(path) for path in paths]


def call(*command: str, folder: Path | None = None, text: str = "") -> None:
    done = subprocess.run(command, cwd=folder, input=text, text=True, capture_output=True)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")


def require(programs: list[str]) -> None:
    if missing := [program for program in programs if not shutil.which(program)]:
        raise ResultsError(f"{', '.join(missing)} not found; on Debian, install python3-paraview xvfb xauth ffmpeg")


def render(options: argparse.Namespace) -> None:
    run = Run(options.run)
    output = options.output or run.folder / "render"
    has_particles = (run.folder / "particles.xdmf").exists()
    pictures = pictures_to_make(run.series("particles" if has_particles else "surface").times, options.frame, output)
    tank = replace(read_tank(run), mirrors=()) if options.no_mirrors else read_tank(run)
    whole = tank.whole()
    settings = {"folder": str(run.folder), "pictures": {str(path): time for path, time in pictures.items()},
                "origin": whole.origin.tolist(), "tank": whole.size.tolist(), "camera": camera(run, whole, options),
                "mirrors": [(side, tank.plane(side)) for side in tank.mirrors], "see_through": options.see_through,
                "view_angle": VIEW_ANGLE, "size": options.size, "clock": not options.no_clock}
    # ParaView connects twice, and by default Xvfb restarts in between, at times refusing the second connection.
    virtual = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1280x1024x24 -noreset"]
    display = [] if os.environ.get("DISPLAY") or options.headless else virtual
    require(display[:1] + ["pvpython"] + (["ffmpeg"] if options.frame is None else []))

    output.mkdir(parents=True, exist_ok=True)
    scene = str(Path(__file__).with_name("scene.py"))
    with tempfile.TemporaryDirectory(dir=output) as scratch:
        settings["meshes"] = write_surfaces(run, tank, list(pictures.values()), Path(scratch)) if has_particles else []
        call(*display, "pvpython", "--force-offscreen-rendering", scene, text=json.dumps(settings))
    if options.frame is not None:
        print(*pictures)
        return
    call("ffmpeg", "-y", "-framerate", str(options.fps), "-i", "frame_%05d.png", "-frames:v", str(len(pictures)),
         "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p", "-crf", "18", "movie.mp4", folder=output)
    print(output / "movie.mp4")


def finite(text: str) -> float:
    if not math.isfinite(float(text)):
        raise ValueError(text)
    return float(text)


def positive(text: str) -> float:
    if finite(text) <= 0:
        raise ValueError(text)
    return float(text)


def pixels(text: str) -> tuple[int, int]:
    width, height = (int(side) for side in text.lower().split("x"))
    if not all(16 <= side <= 8192 for side in (width, height)):
        raise argparse.ArgumentTypeError("each side must have 16 to 8192 pixels")
    return width, height


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("run", metavar="RUN", type=Path, help="the output folder of a run")
    add("--output", metavar="FOLDER", type=Path, help="default: render/ in the run")
    add("--frame", metavar="N", type=int, help="render only this frame, and no movie; 0 is the first and -1 the last")
    add("--azimuth", metavar="DEGREES", type=finite, default=-65.0, help="of the camera, from +x to +y; default: -65")
    add("--elevation", metavar="DEGREES", type=finite, default=28.0, help="above the horizon; default: 28")
    add("--zoom", metavar="FACTOR", type=positive, default=1.0, help="default: 1, which shows the whole tank")
    add("--focus", metavar="BODY", help="look at where this body starts; default: the centre of the tank")
    add("--size", metavar="WIDTHxHEIGHT", type=pixels, default=(1280, 720), help="default: 1280x720")
    add("--fps", type=positive, default=15.0, help="frames per second of the movie; default: 15")
    add("--no-clock", action="store_true", help="leave out the simulated time")
    add("--no-mirrors", action="store_true", help="show the tank as it was given, without its mirror images")
    add("--see-through", action="store_true", help="draw the bodies as glass")
    add("--headless", action="store_true", help="start no virtual display, for a ParaView built with EGL or OSMesa")
    run_command(parser, render)
