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
# For a stand-in of srun, whose fifth word is the output folder.
CHECKPOINT = 'mkdir -p "$5/checkpoints" && touch "$5/checkpoints/step_000000000001.h5"'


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
        self.stub("srun", f"{CHECKPOINT}; exit 75")
        self.call(RUN, self.case, "out", status=75, SLURM_RESTART_COUNT="100")
        self.assertEqual(self.calls("scontrol"), [])

    def test_stop_without_a_checkpoint_is_not_requeued(self):
        self.stub("srun", "exit 75")
        self.assertIn("more time", self.call(RUN, self.case, "out", status=75).stderr)
        self.assertEqual(self.calls("scontrol"), [])

    def test_stop_is_requeued_though_slurm_kills_the_slower_ranks(self):
        self.stub("srun", '"$@"; exit 143')
        self.call(RUN, self.case, "out", "--walltime", "0.001s")
        self.stub("srun", "exit 143")
        self.call(RUN, self.case, "out", status=143)
        self.assertEqual(self.calls("scontrol"), [["requeue", "41"]])

    def test_options_in_the_home_folder_change_nothing(self):
        self.call(RUN, self.case, "plain")
        (self.folder / ".petscrc").write_text("-ksp_rtol 0.1\n")
        self.call(RUN, self.case, "out", HOME=str(self.folder))
        self.call(RUN, self.case, "loose", "--", "-ksp_rtol", "0.1")
        plain, home, loose = (Run(self.folder / name) for name in ("plain", "out", "loose"))
        np.testing.assert_equal(home.bodies, plain.bodies)
        self.assertNotEqual(loose.bodies[BODY]["vz"][-1], plain.bodies[BODY]["vz"][-1])
        self.assertEqual([run.summary["petsc_options"] for run in (home, loose)], ["", "-ksp_rtol 0.1"])

    def test_array_task_requeues_only_itself(self):
        self.stub("srun", f"{CHECKPOINT}; exit 75")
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

    def test_sweep_runs_its_case_as_it_was_submitted(self):
        (self.folder / "ground.csv").write_text("0,0\n0,0\n")
        self.case.write_text("{model: cellular, domain: {size: [2, 2], spacing: 1, floor: {heightmap: ground.csv}},"
                             " initial: [{pool: {level: 1}}], time: {end: 1}}")
        self.call(SWEEP, self.case, "sweep", "--vary", "initial.0.pool.level", "3")
        self.case.write_text("another case")
        self.call(*self.calls("sbatch")[0][2:], SLURM_ARRAY_JOB_ID="41", SLURM_ARRAY_TASK_ID="0")
        self.assertEqual(float(self.gather("sweep")[0]["volume"]), 12)

    def test_sweep_that_slurm_refuses_leaves_nothing(self):
        self.stub("sbatch", "exit 1")
        self.call(SWEEP, self.case, "sweep", "--vary", "gravity", 1, 2, status=2)
        self.assertFalse((self.folder / "sweep").exists())

    def test_gather_reads_only_last_rows_and_goes_past_damage(self):
        unreadable = "a row that no reader could take\n" * 10000
        for name, file, text in (("0", "diagnostics.csv", "step,time,volume\n0,0\n"), ("1", "summary.json", "{"),
                                 ("2", "diagnostics.csv", f"step,time,volume\n{unreadable}7,0.5,3\n8,0.6"),
                                 ("2", "bodies.csv", f"time,name,z\n{unreadable}0.5,'=a,1\n0.5,b,2\n"),
                                 ("2", "overrides.txt", "bodies.0.name==a\ngravity=-1\n")):
            (self.folder / "sweep" / name).mkdir(parents=True, exist_ok=True)
            (self.folder / "sweep" / name / file).write_text(text)
        rows = self.gather("sweep")
        self.assertEqual([row["status"] for row in rows], ["damaged", "damaged", "unfinished"])
        self.assertEqual([rows[2][key] for key in ("volume", "body.=a.z", "body.b.z", "bodies.0.name", "gravity")],
                         ["3.0", "1.0", "2.0", "'=a", "-1"])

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
            self.call(*submitted[-5:], RANKS=submitted[0].removeprefix("--ntasks="))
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
