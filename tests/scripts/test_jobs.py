"""The bodies of the job scripts, with the real program and stand-ins for Slurm's commands."""

import csv
import io
import os
import signal
import subprocess
import time

import numpy as np
from meniscus import Run
from support import BODY, SOURCE, ScriptTest

RUN, SWEEP, SCALING = (SOURCE / "jobs" / name for name in ("run.sbatch", "sweep.sh", "scaling.sh"))
GATHER = SOURCE / "postprocess" / "meniscus-gather"


class JobTest(ScriptTest):
    def setUp(self):
        super().setUp()
        self.environment["SLURM_JOB_ID"] = "41"
        self.stub("srun", 'echo $$ >srun.pid; exec "$@"')
        self.stub("scontrol")
        self.stub("sbatch")

    def gather(self, *arguments):
        return list(csv.DictReader(io.StringIO(self.call(GATHER, *arguments).stdout)))


class OneRun(JobTest):
    def wait_for_a_step(self, job):
        table = self.folder / "out" / "diagnostics.csv"
        while not table.exists() or table.read_text().count("\n") < 3:
            self.assertIsNone(job.poll())
            time.sleep(0.05)

    def test_signalled_run_requeues_itself_and_then_finishes(self):
        command = [RUN, self.case, "out", "--quiet", "--set", "time.end=1 s"]
        with subprocess.Popen(command, cwd=self.folder, env=self.environment) as job:
            self.wait_for_a_step(job)
            os.kill(int((self.folder / "srun.pid").read_text()), signal.SIGUSR1)
        self.assertEqual(self.calls("scontrol"), [["requeue", "41"]])

        steps = Run(self.folder / "out").summary["steps"] + 1
        self.call(RUN, self.case, "out", "--set", f"time.end={steps} ms", SLURM_RESTART_COUNT="1")
        run = Run(self.folder / "out")
        self.assertEqual(run.summary["status"], "finished")
        np.testing.assert_array_equal(run.diagnostics["step"], range(steps + 1))
        self.assertEqual(len(self.calls("scontrol")), 1)

    def test_failure_is_not_requeued(self):
        self.call(RUN, self.case, "out", "--set", "gravty=1", status=2)
        self.assertEqual(self.calls("scontrol"), [])

    def test_requeues_are_limited(self):
        self.stub("srun", "exit 75")
        self.call(RUN, self.case, "out", status=75, SLURM_RESTART_COUNT="100")
        self.assertEqual(self.calls("scontrol"), [])

    def test_array_task_requeues_only_itself(self):
        self.stub("srun", "exit 75")
        self.call(RUN, self.case, "out", SLURM_ARRAY_JOB_ID="41", SLURM_ARRAY_TASK_ID="3")
        self.assertEqual(self.calls("scontrol"), [["requeue", "41_3"]])


class Studies(JobTest):
    def test_sweep_runs_every_combination_and_gathers_one_table(self):
        self.call(SWEEP, self.case, "my sweep", "--vary", "bodies.0.density", "300", "0.9 g/cm3",
                  "--vary", "gravity", "[0, 0, -9.81]", "1.62", "--", "--time=10")
        (submitted,) = self.calls("sbatch")
        self.assertEqual(submitted[:3], ["--array=0-3", "--output=my sweep/%a/slurm.log", "--time=10"])
        for task in "01":
            self.call(*submitted[3:], SLURM_ARRAY_JOB_ID="41", SLURM_ARRAY_TASK_ID=task)
        rows = self.gather("my sweep")
        self.assertEqual([(row["bodies.0.density"], row["gravity"], row["status"]) for row in rows],
                         [("300", "[0, 0, -9.81]", "finished"), ("0.9 g/cm3", "[0, 0, -9.81]", "finished"),
                          ("300", "1.62", "not started"), ("0.9 g/cm3", "1.62", "not started")])
        light, heavy = (float(row[f"body.{BODY}.vz"]) for row in rows[:2])
        self.assertGreater(light, heavy)

    def test_values_stay_text(self):
        value = "'$(touch a) `touch b` * \\ \"'"
        self.call(SWEEP, self.case, "sweep", "--vary", "bodies.0.name", value)
        self.stub("srun")
        self.call(RUN, self.case, "sweep/0")
        self.assertEqual(self.calls("srun")[0][-2:], ["--set", f"bodies.0.name={value}"])

    def test_scaling_study_tabulates_the_speedup(self):
        self.stub("srun", 'exec mpirun -n "$RANKS" "$@"')
        self.call(SCALING, self.case, "scaling", 2, 1, 16)
        for submitted in self.calls("sbatch")[:2]:
            self.call(*submitted[-3:], RANKS=submitted[0].removeprefix("--ntasks="))
        one, two = ({key: float(value) for key, value in row.items()} for row in self.gather("--scaling", "scaling"))
        self.assertEqual((one["ranks"], one["speedup"], two["ranks"]), (1, 1, 2))
        self.assertAlmostEqual(two["efficiency"], one["wall_seconds"] / two["wall_seconds"] / 2)
        self.assertEqual(list(self.folder.glob("scaling/*/*.xdmf")), [])

    def test_bad_usage_submits_and_writes_nothing(self):
        for command in ([SWEEP, self.case, "new", "--vary", "gravity"], [SWEEP, self.case, "new", "gravity", 1, 2],
                        [SWEEP, self.case, "stubs", "--vary", "gravity", 1], [SCALING, "absent.yaml", "new", 1],
                        [SCALING, self.case, "new", 1, "two"]):
            self.assertTrue(self.call(*command, status=2).stderr)
        self.assertEqual(self.calls("sbatch"), [])
        self.assertFalse((self.folder / "new").exists())
