"""Sweeps and studies of convergence."""

import csv
import json
import signal
import subprocess
import time
import unittest

import matplotlib.image
import numpy as np
import yaml
from meniscus import InputError, ResultsError, Run, extrapolate
from meniscus.quantities import frequency, peak
from meniscus.sweep import array_ranges, split_values
from support import BODY, SOURCE, ScriptTest

SWEEP, CONVERGE = (SOURCE / "postprocess" / f"meniscus-{name}" for name in ("sweep", "converge"))
SEICHE = """\
model: cellular
domain: {size: [100, 10], spacing: 10}
initial: [{pool: {level: 2, wave: {amplitude: 1 mm, mode: [1, 0]}}}]
probes: [{name: end, height: [20, 5]}]
time: {end: 150}
"""


class Sweeping(ScriptTest):
    def setUp(self):
        super().setUp()
        self.case.write_text(SEICHE)

    def rows(self):
        with open(self.folder / "out/sweep.csv", newline="") as file:
            return list(csv.DictReader(file))

    def test_values_are_split_outside_brackets_and_quotes(self):
        self.assertEqual(split_values("1 mm,[0, 1],{a: [1, 2], b: 3},'x, [y'"),
                         ["1 mm", "[0, 1]", "{a: [1, 2], b: 3}", "'x, [y'"])
        self.assertEqual(array_ranges([0, 1, 2, 5, 7, 8]), "0-2,5,7-8")

    def test_every_combination_runs_once_and_another_sweep_is_refused(self):
        command = [SWEEP, self.case, "--output", "out", "--set", "time.end=1",
                   "--vary", "initial.0.pool.level=1,300 cm"]
        self.call(*command, "--vary", "domain.size=[100, 10],[50, 10]", "--ranks", 2)
        np.testing.assert_allclose([float(row["volume"]) for row in self.rows()], [1000, 3000, 500, 1500])
        (self.folder / "out/2/summary.json").unlink()
        self.assertEqual(self.call(*command, "--vary", "domain.size=[100, 10],[50, 10]").stderr.count("finished"), 1)
        self.assertIn("name a new folder", self.call(*command, "--vary", "gravity=1,2", status=2).stderr)
        self.assertEqual({row["status"] for row in self.rows()}, {"finished"})

    def test_a_bad_combination_is_named_and_nothing_is_written(self):
        error = self.call(SWEEP, self.case, "--output", "out", "--vary", "gravity=1,2 kg", status=2).stderr
        self.assertRegex(error, r"\A[^\n]*wrong dimension[^\n]*with gravity=2 kg\)\n\Z")
        self.assertFalse((self.folder / "out").exists())

    def test_a_failure_spares_the_other_runs(self):
        self.call(SWEEP, self.case, "--output", "out", "--vary", "time.step=50,1", status=1)
        self.assertEqual([row["status"] for row in self.rows()], ["failed", "finished"])

    def test_a_signal_leaves_a_checkpoint_and_starts_no_more(self):
        command = [SWEEP, self.case, "--output", "out", "--vary", "gravity=1,2", "--set", "time.end=1e7", "--jobs", "1"]
        with subprocess.Popen(command, cwd=self.folder, env=self.environment, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL) as sweep:
            while not (self.folder / "out/0/diagnostics.csv").exists():
                self.assertIsNone(sweep.poll())
                time.sleep(0.02)
            sweep.send_signal(signal.SIGTERM)
        self.assertEqual((sweep.returncode, [row["status"] for row in self.rows()]), (75, ["stopped", "not started"]))
        self.assertTrue(list(self.folder.glob("out/0/checkpoints/*.h5")))

    def test_slurm_gets_only_what_is_neither_finished_nor_queued(self):
        self.stub("sbatch", "echo Submitted batch job 41")
        self.stub("srun", 'exec "$@"')
        command = [SWEEP, self.case, "--output", "out", "--vary", "gravity=1,2,3", "--slurm"]
        self.call(*command)
        self.call(*self.calls("sbatch")[0][2:], SLURM_JOB_ID="42", SLURM_ARRAY_JOB_ID="41", SLURM_ARRAY_TASK_ID="1")
        self.stub("squeue", "echo 41_0")
        self.assertIn("1 of 3 runs have finished", self.call(*command).stderr)
        self.stub("squeue", "echo 'slurm_load_jobs error: Invalid job id specified' >&2; exit 1")
        self.call(*command)
        self.assertEqual([call[0] for call in self.calls("sbatch")], ["--array=0-2", "--array=0,2"])
        self.assertEqual([row["status"] for row in self.rows()], ["not started", "finished", "not started"])


class Converging(ScriptTest):
    def test_the_error_bar_of_a_seiche_holds_its_exact_frequency(self):
        self.case.write_text(SEICHE)
        printed = self.call(CONVERGE, self.case, "--output", "out", "--quantity", "probes.end:frequency",
                            "--quantity", "volume", "--quantity", "step", "--set", "time.step=0.3").stdout
        study = json.loads((self.folder / "out/convergence.json").read_text())
        found, exact = study["probes.end:frequency"], np.sqrt(9.81 * 2) / 200
        self.assertLess(abs(found["value"] - exact), found["error"])
        self.assertLess(found["error"], 0.2 * abs(found["cells"]["values"][0] - exact))
        self.assertAlmostEqual(found["order"], 2, delta=0.5)
        self.assertLess(study["volume"]["error"], 1e-9)
        self.assertIn("step: does not converge", printed)
        self.assertIsNone(study["step"]["error"])
        steps = [Run(folder).diagnostics["dt"][1] for folder in self.folder.glob("out/cells_*")]
        self.assertEqual(steps, [found["steps"]["sizes"][0]] * 4)
        self.assertGreater(matplotlib.image.imread(self.folder / "out/convergence.png").std(), 0.02)

    def test_the_mesh_on_a_body_refines_with_the_cells(self):
        self.call(CONVERGE, self.case, "--output", "out", "--set", "time.end=0", "--levels", 3,
                  "--set", "domain.spacing=1 mm", "--quantity", f"bodies.{BODY}.line_length")
        study = json.loads((self.folder / "out/convergence.json").read_text())
        shortfalls = 2 * np.pi * 1.2e-3 - np.array(study[f"bodies.{BODY}.line_length"]["cells"]["values"])
        self.assertGreater(shortfalls[0] / shortfalls[-1], 5)  # 9 at second order

    def test_graded_cells_all_shrink_alike(self):
        self.call(CONVERGE, self.case, "--output", "out", "--set", "time.end=0", "--set", "bodies=[]", "--levels", 3,
                  "--set", "domain.refine=[{x: [1 mm, 2 mm], spacing: 0.2 mm}]", "--quantity", "volume")
        finest = yaml.safe_load((self.folder / "out/cells_2.25/case.yaml").read_text())["domain"]
        np.testing.assert_allclose([finest["spacing"], finest["refine"][0]["spacing"], np.log(finest["growth"])],
                                   np.array([0.5e-3, 0.2e-3, np.log(1.15)]) / 2.25)

    def test_a_wrong_quantity_costs_one_run(self):
        error = self.call(CONVERGE, self.case, "--output", "out", "--quantity", "probes.egde", status=2).stderr
        self.assertIn('did you mean "probes.edge"', error)
        self.assertEqual(len(list(self.folder.glob("out/*/summary.json"))), 1)


class Estimates(unittest.TestCase):
    SIZES = 1.5 ** -np.arange(4.0)

    def test_a_power_law_gives_its_limit_and_order(self):
        for order in (0.7, 1, 2):
            estimate = extrapolate(self.SIZES, 3 - 0.1 * self.SIZES**order)
            np.testing.assert_allclose([estimate.value, estimate.order], [3, order])

    def test_the_bar_holds_the_limit_of_mixed_orders_and_of_swings(self):
        h = self.SIZES
        for errors in (h + h**2, h**2 - 0.3 * h**3, h**4, h - 0.3 * h**2, h**0.4, 0.2 * h + h**3,
                       h**2 * [1, -1, 1, -1]):
            estimate = extrapolate(h, 3 + errors)
            self.assertLess(abs(estimate.value - 3), estimate.error, errors)

    def test_what_does_not_settle_has_no_error(self):
        for values in (np.log(self.SIZES), 1 / self.SIZES, [1, 2, 1, 2], [1, 1.1, 0.8, 1.5]):
            self.assertIsNone(extrapolate(self.SIZES, values).error, values)
        self.assertRaises(InputError, extrapolate, [1, 2], [1, 2])

    def test_frequency_and_peak_lie_between_the_steps(self):
        times = np.linspace(0, 1, 200)
        damped = 5 + np.exp(-2 * times) * np.cos(2 * np.pi * 3.3 * times) + 0.2 * np.sin(50 * times) + 0.3 * times
        self.assertAlmostEqual(frequency(times, damped), 3.3, places=6)
        self.assertRaises(ResultsError, frequency, times, np.exp(-3 * times))
        self.assertAlmostEqual(peak(times[::10], np.sin(3 * times[::10])), 1, places=4)
