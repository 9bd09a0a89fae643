"""tests/validate.py and tests/benchmark.py, and the exact solutions that they judge by."""

import re
import sys
import unittest
from dataclasses import replace
from math import pi, radians, sqrt

import numpy as np

from support import PROGRAM, SOURCE, ScriptTest

sys.path.append(str(SOURCE / "tests"))
import benchmark  # noqa: E402
import validate  # noqa: E402
from studies import cases, exact, fitting, traffic  # noqa: E402
from studies.bench import Bench  # noqa: E402
from studies.page import Page  # noqa: E402

PAGE = """\
# Title
<!-- cellular.flows -->
stale
<!-- end -->
Prose.
<!-- cellular.dam -->
kept
<!-- end -->
"""


class Solutions(unittest.TestCase):
    def test_thin_liquids_decay_at_lambs_rates(self):
        thin = replace(exact.WATER, viscosity=1e-8)
        self.assertAlmostEqual(exact.wave_rate(thin, 1000, 1).real / (-2 * 1e-11 * 1000**2), 1, delta=1e-3)
        self.assertAlmostEqual(exact.drop_rate(thin, 1e-3).real / (-5 * 1e-11 / 1e-6), 1, delta=1e-3)

    def test_a_thread_breaks_fastest_at_rayleighs_wavelength(self):
        rates = {x: exact.jet_rate(exact.Liquid(1, 0, 1), 1, x / 1000) for x in range(600, 800)}
        self.assertEqual(max(rates, key=rates.get), 697)
        self.assertAlmostEqual(rates[697], 0.3433, places=4)

    def test_a_weightless_drop_is_a_spherical_cap(self):
        self.assertAlmostEqual(exact.sessile_height(cases.WEIGHTLESS, pi * 1.5**2 * 1.5 / 3, radians(120)), 1.5, 4)

    def test_a_sphere_of_half_the_density_floats_half_under_at_ninety_degrees(self):
        densities, heights = exact.floating_spheres(exact.WATER, 1e-3, pi / 2, 1e-4)
        self.assertAlmostEqual(np.interp(500, densities, heights), 2 / 3 * pi * 1e-9 / 1e-4, delta=1e-7)

    def test_a_dam_break_keeps_its_volume(self):
        x = np.linspace(-50, 50, 100001)
        for tail in (0, 0.2):
            self.assertAlmostEqual(exact.dam_break(x, 6, 1, tail).mean(), (1 + tail) / 2, places=4)

    def test_the_fit_finds_a_rate_on_uneven_steps(self):
        time = np.linspace(0, sqrt(3), 100) ** 2
        found = fitting.fitted_rate(time, 5 + np.exp(-0.3 * time) * np.cos(7.1 * time + 1), 2 * pi)
        self.assertAlmostEqual(found, complex(-0.3, 7.1), places=8)


class Commands(ScriptTest):
    def setUp(self):
        super().setUp()
        self.page = self.folder / "page.md"
        self.page.write_text(PAGE)

    def study(self, command, *words, status=0):
        return self.call(SOURCE / "tests" / command, "--output", self.folder / "runs", *words, status=status)

    def test_the_manual_has_a_block_for_every_study(self):
        for name, studies in (("validation", validate.STUDIES), ("performance", benchmark.STUDIES)):
            blocks = re.findall(r"<!-- (\w+\.\w+) -->", (SOURCE / f"docs/{name}.md").read_text(encoding="utf-8"))
            self.assertEqual(blocks, list(studies))

    def test_a_study_rewrites_its_own_block_alone(self):
        self.study("validate.py", "flows", "--page", self.page)
        block = Page(self.page).block("cellular.flows")[1]
        self.assertIn("| Manning |", block)
        self.assertEqual(self.page.read_text(), PAGE.replace("stale\n", block))

    def test_a_plot_goes_beside_the_page(self):
        self.study("validate.py", "cellular.dam", "--page", self.page)
        self.assertIn("](page/cellular.dam.png)", self.page.read_text())
        self.assertTrue((self.folder / "page/cellular.dam.png").read_bytes().startswith(b"\x89PNG"))

    def test_a_run_that_fails_leaves_the_page(self):
        self.stub("broken", "echo 'out of order' >&2; exit 1")
        done = self.study("validate.py", "flows", "--page", self.page, "--program", "stubs/broken", status=1)
        self.assertRegex(done.stderr, "FAILED cellular.flows: .* out of order")
        self.assertEqual(self.page.read_text(), PAGE)

    def test_an_error_over_its_limit_fails(self):
        self.stub("rough", f'"{PROGRAM}" "$@" --set cellular.rules=local --set cellular.manning=null')
        done = self.study("validate.py", "flows", "--page", self.page, "--program", "stubs/rough", status=1)
        self.assertRegex(done.stderr, "depth of a river .* is off by")

    def test_bad_usage_runs_nothing(self):
        for command, words, message in (
            ("validate.py", ["flow"], "flow is no study"),
            ("validate.py", ["cellular", "--page", self.page], "has no block for cellular.waves"),
            ("validate.py", ["--program", "absent"], "absent: no such program"),
            ("benchmark.py", ["flood", "--peer", "wav", "true"], "wav has a peer"),
        ):
            self.assertIn(message, self.study(command, *words, status=2).stderr)
        self.assertFalse((self.folder / "runs").exists())

    def test_a_peer_runs_once_and_gets_a_ratio(self):
        self.stub("peer")
        done = self.study("benchmark.py", "flood", "--peer", "flood", "peer --cells 400")
        self.assertIn("| times faster |", done.stdout)
        self.assertEqual(self.calls("peer"), [["--cells", "400"]])

    def test_a_cellular_rank_sends_three_rows_to_each_neighbour(self):
        if "HYDRA" in self.call("mpirun", "--version").stdout:
            self.skipTest("MPICH has no counter of messages like Open MPI's monitoring")
        case = cases.plan({"rules": "local"}, [100, 40], 1, 0, {"pool": {"level": 1}}) | {"time": {"step": 1}}
        partners, messages, kibibytes, *_ = traffic.busiest(Bench(PROGRAM, self.folder), case, 4, 1, 5)
        self.assertEqual((partners, messages), (2, 2))
        self.assertEqual(1024 * kibibytes, 2 * 3 * 3 * 100 * 8)  # three rows of three fields
