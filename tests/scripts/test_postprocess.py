import json
import shutil
import unittest

import matplotlib.image
import numpy as np
from meniscus import InputError, Particles, ResultsError, Run
from meniscus.measurements import read_measurements
from meniscus.plot import plot, plot_columns
from meniscus.surface import liquid_surface
from meniscus.tank import Tank
from support import BODY, CASE, PROGRAM, SOURCE, call, scratch_folder

PLOT, RENDER = (SOURCE / "postprocess" / f"meniscus-{name}" for name in ("plot", "render"))


def setUpModule():
    global RESULTS
    folder = scratch_folder(unittest.addModuleCleanup)
    (folder / "case.yaml").write_text(CASE)
    call("mpirun", "-n", 2, PROGRAM, "run", folder / "case.yaml", "--output", folder / "first")
    RESULTS = (folder / "first").rename(folder / "moved & renamed 100%")


class ResultsTest(unittest.TestCase):
    def setUp(self):
        self.results = shutil.copytree(RESULTS, scratch_folder(self.addCleanup) / RESULTS.name)


class Loading(ResultsTest):
    def test_tables_are_arrays(self):
        run = Run(self.results)
        np.testing.assert_allclose(run.diagnostics["time"], [0, 1e-3, 2e-3])
        np.testing.assert_allclose([run.bodies[BODY][axis][0] for axis in "xyz"], [5e-3, 5e-3, 6.1e-3])
        np.testing.assert_allclose(run.probes["edge"], 6.1e-3, rtol=0.01)
        self.assertEqual(run.summary["status"], "finished")

    def test_surface_encloses_the_reported_volume(self):
        run = Run(self.results)
        surface = run.series("surface")[-1]
        volume = np.linalg.det(surface.points[surface.triangles]).sum() / 6
        self.assertAlmostEqual(volume / run.diagnostics["volume"][-1], 1)
        self.assertEqual(surface.point_data["velocity"].shape, surface.points.shape)
        self.assertLessEqual({-1, 6}, set(surface.triangle_data["solid"]))

    def test_grid_is_indexed_z_y_x(self):
        first, _, last = Run(self.results).series("grid")[:]
        self.assertAlmostEqual(last.time, 2e-3)
        np.testing.assert_allclose([first.origin, first.size], [[1e-3, 2e-3, 3e-3], [8e-3, 6e-3, 5e-3]])
        self.assertEqual(first.cell_data["velocity"].shape, (10, 12, 16, 3))
        np.testing.assert_allclose(first.cell_data["liquid_fraction"][[0, -1], 0, 0], [1, 0], atol=1e-6)

    def test_row_that_is_being_written_is_left_out(self):
        with open(self.results / "diagnostics.csv", "a") as table:
            table.write("3,0.00")
        self.assertEqual(len(Run(self.results).diagnostics["time"]), 3)

    def test_run_that_failed_before_its_first_row_still_has_its_frames(self):
        for table in self.results.glob("*.csv"):
            table.unlink()
        run = Run(self.results)
        self.assertEqual((run.diagnostics, run.bodies, len(run.series("surface"))), ({}, {}, 3))

    def test_damaged_row_is_named(self):
        with open(self.results / "diagnostics.csv", "a") as table:
            table.write("3,0.003\n")
        with self.assertRaisesRegex(ResultsError, "diagnostics.csv:5"):
            Run(self.results).diagnostics


class Plotting(ResultsTest):
    def test_command_writes_each_plot(self):
        call(PLOT, self.results)
        for kind in ("bodies", "probes", "energies"):
            self.assertGreater(matplotlib.image.imread(self.results / "plots" / f"{kind}.png").std(), 0.02)

    def test_comparison_draws_each_run_under_its_name(self):
        runs = [Run(RESULTS), Run(self.results)]
        figure = plot("bodies", runs)
        height = next(axis for axis in figure.axes if axis.get_ylabel() == "position z [m]")
        np.testing.assert_array_equal([line.get_ydata() for line in height.lines], [runs[0].bodies[BODY]["z"]] * 2)
        labels = [text.get_text().strip() for text in figure.axes[0].get_legend().texts]
        self.assertEqual(labels, [f"{run.folder} {BODY}" for run in runs])

    def test_any_column_is_drawn_against_another_under_measurements(self):
        table, run = self.results / "my balance.csv", Run(self.results)
        table.write_text("lift (mN),note,sd,height (mm)\n0.07,first,0.01,6.1\n")
        x, y = f"bodies.{BODY}.z", f"bodies.{BODY}.fz"
        (axis,) = plot_columns(x, [y], [run], [read_measurements(table, ["height", "1", "sd"])]).axes
        np.testing.assert_array_equal(axis.lines[0].get_data(), [run.bodies[BODY]["z"], run.bodies[BODY]["fz"]])
        np.testing.assert_allclose(axis.collections[0].get_segments(), [[[6.1e-3, 6e-5], [6.1e-3, 8e-5]]])
        path = call(PLOT, self.results, "--x", x, "--y", y, "--measured", table, "--columns", 4, 1).stdout.strip()
        self.assertGreater(matplotlib.image.imread(path).std(), 0.02)
        self.assertIn('did you mean "probes.edge"', call(PLOT, self.results, "--y", "probe.edge", status=2).stderr)

    def test_measurements_read_alike_however_they_were_saved(self):
        table = self.results / "table.csv"
        for text, encoding in (("0.0015,-2e-3\n0.003,0.004", "ascii"), ("z_mm\tF_mN\r\n1.5\t-2\r\n3\t4\r\n", "utf-16"),
                               ("Run 7;\r\nz [mm];F (mN)\r\n1,5;-2\r\n;\r\n2;\r\n3;4\r\n", "utf-8-sig"),
                               ("# z (µm)  F (g m/s²)\n1500 -2\n3000  4\n", "utf-8"),
                               (',z,F\n,cm,dyn\n,"0.15","-200"\n,0.3,400\n', "ascii")):
            table.write_bytes(text.encode(encoding))
            found = read_measurements(table)
            np.testing.assert_allclose([found.x, found.y], [[1.5e-3, 3e-3], [-2e-3, 4e-3]], err_msg=text)
        for text, message in (("1,2\n3,x\n", "table.csv:2: expected a number"),
                              ("1,2\n#DIV/0!,4\n", "table.csv:2: expected a number"),
                              ("1,x\n3,4\n", "table.csv:1: is neither"),
                              ("1,2\n3,4,5\n", "table.csv:2: has more numbers"), ("1,2,3\n", "--columns"),
                              ("z (furlong),F\n1,2\n", "--units"), ("1;2,5\n1.000;2\n", "one kind of decimal")):
            table.write_text(text)
            self.assertRaisesRegex(InputError, message, read_measurements, table)

    def test_missing_results_are_named(self):
        (self.results / "probes.csv").unlink()
        self.assertIn("no probes", call(PLOT, self.results, "--only", "probes", status=2).stderr)
        self.assertIn("holds no results", call(PLOT, self.results.parent, status=2).stderr)


class ParticleSurface(unittest.TestCase):
    TANK = Tank(np.array([1.0, 2.0, 3.0]), np.array([2.0, 2.0, 2.0]), 0.1)

    def surface(self, is_liquid):
        cells = np.argwhere(np.ones((20, 20, 20))) + 0.5
        points = self.TANK.origin + 0.1 * cells[is_liquid(cells)]
        return liquid_surface(Particles(0.0, points, {}), self.TANK)

    def test_ball_is_round_and_keeps_its_radius(self):
        surface = self.surface(lambda cells: np.linalg.norm(cells - 10, axis=1) < 7)
        np.testing.assert_allclose(np.linalg.norm(surface.points - [2, 3, 4], axis=1), 0.7, atol=0.035)

    def test_pool_faces_outward_and_meets_the_walls(self):
        surface = self.surface(lambda cells: cells[:, 2] < 8)
        self.assertAlmostEqual(np.linalg.det(surface.points[surface.triangles]).sum() / 6, 2 * 2 * 0.8, delta=0.05)
        np.testing.assert_allclose(surface.points.min(axis=0), self.TANK.origin, atol=0.005)

    def test_lone_particle_shows_and_none_is_no_error(self):
        surface = self.surface(lambda cells: (cells == 10.5).all(axis=1))
        np.testing.assert_allclose(np.linalg.norm(surface.points - [2.05, 3.05, 4.05], axis=1), 0.062, atol=0.025)
        self.assertEqual(len(self.surface(lambda cells: cells[:, 0] < 0).triangles), 0)


@unittest.skipUnless(shutil.which("pvpython"), "ParaView is not installed")
class ParticleRun(unittest.TestCase):
    def test_drop_is_blue_water_on_sandy_ground(self):
        results = scratch_folder(self.addCleanup)
        case = SOURCE / "inputs" / "drop_on_terrain.yaml"
        call(PROGRAM, "run", case, "--output", results, "--set", "time.end=0.2 ms", "--set", "domain.spacing=0.25 mm")
        run = Run(results)
        particles = run.series("particles")[-1]
        self.assertAlmostEqual(particles.points[:, 2].mean() / run.diagnostics["com_z"][-1], 1)
        self.assertEqual(len(np.unique(particles.point_data["id"])), run.diagnostics["particles"][-1])
        call(RENDER, results, "--frame", -1, "--size", "200x200", "--elevation", 90)
        (path,) = (results / "render").iterdir()
        picture = matplotlib.image.imread(path)
        blueness = picture[..., 2] - picture[..., 0]
        self.assertGreater(np.median(blueness[90:110, 90:110]), 0)
        self.assertLess(np.median(blueness[90:110, 150:160]), -0.1)


@unittest.skipUnless(shutil.which("pvpython"), "ParaView is not installed")
class Rendering(ResultsTest):
    def test_movie_has_every_frame(self):
        call(RENDER, self.results, "--size", "161x121")
        self.assertEqual(len(list(self.results.glob("render/frame_*.png"))), 3)
        probe = call("ffprobe", "-show_streams", "-of", "json", self.results / "render" / "movie.mp4")
        self.assertEqual(json.loads(probe.stdout)["streams"][0]["nb_frames"], "3")

    def test_view_from_above_shows_a_grey_body_in_blue_water(self):
        call(RENDER, self.results, "--frame", -1, "--size", "200x200", "--elevation", 90, "--focus", BODY, "--zoom", 2)
        (path,) = (self.results / "render").iterdir()
        self.assertEqual(path.name, "frame_00002.png")
        picture = matplotlib.image.imread(path)
        blueness = picture[..., 2] - picture[..., 0]
        self.assertLess(blueness[95:105, 95:105].max(), 0.01)
        self.assertGreater(np.median(blueness[95:105, 170:190]), 0.1)

    def test_wrong_requests_are_named(self):
        self.assertIn("frames 0 to 2", call(RENDER, self.results, "--frame", 3, status=2).stderr)
        self.assertIn("no body is named", call(RENDER, self.results, "--focus", "bal", status=2).stderr)
        (self.results / "surface.xdmf").unlink()
        self.assertIn("writes no frames", call(RENDER, self.results, status=2).stderr)
