"""Driving the solver from Python. Each script has a process of its own, since it starts MPI."""

import signal
import subprocess
import sys
import textwrap

from support import BODY, BUILD, PROGRAM, ScriptTest

PREAMBLE = f"""
import os, warnings
import numpy as np
from unittest import TestCase
from numpy.testing import assert_allclose, assert_equal
warnings.simplefilter("ignore")
test, CASE, BODY = TestCase(), "my case.yaml", {BODY!r}
DRY = {{"domain": {{"size": [0.1, 0.1, 0.1], "spacing": 0.01}}, "gravity": 0, "time": {{"end": 1, "step": 1e-3}},
       "initial": [{{"pool": {{"level": 0.02}}}}], "liquid": {{"surface_tension": 0}},
       "bodies": [{{"name": "ball", "shape": {{"sphere": {{"radius": 0.02}}}}, "mass": 0.5,
                   "position": [0.05, 0.05, 0.06]}}]}}
"""


class Scripted(ScriptTest):
    def command(self, script, ranks=1):
        (self.folder / "script.py").write_text(PREAMBLE + textwrap.dedent(script))
        self.environment["PYTHONPATH"] = str(BUILD / "python")
        return [*(["mpirun", "-n", str(ranks)] if ranks > 1 else []), sys.executable, "script.py"]

    def test_it_gives_the_commands_tables_and_frames_to_the_bit(self):
        graded = {"domain.refine": [{"z": [0.006, 0.007], "spacing": 0.0004}]}
        particles = {"model": "sph", "liquid.surface_tension": 0}
        for ranks, overrides, series in ((1, {}, "surface grid bodies"), (2, graded, "surface grid"),
                                         (2, particles, "particles")):
            self.call("mpirun", "-n", ranks, PROGRAM, "run", self.case, "--output", "out", "--overwrite",
                      *(f"--set={key}={value}" for key, value in overrides.items()))
            self.call(*self.command(f"""
                from meniscus import Run, Simulation
                simulation, run = Simulation(CASE, {overrides}), Run("out")
                simulation.run()
                assert_equal(simulation.diagnostics, {{name: values[-1] for name, values in run.diagnostics.items()}})
                assert_equal(simulation.probes, {{"edge": run.probes["edge"][-1]}})
                ball, row = simulation.bodies[BODY], [values[-1] for values in run.bodies[BODY].values()]
                assert_equal([simulation.time, *ball.position, *ball.rotation, *ball.velocity, *ball.angular_velocity,
                              *ball.liquid_force, *ball.liquid_torque, *ball.columns.values()], row)
                for series in "{series}".split():
                    assert_equal(vars(simulation.frame(series)), vars(run.series(series)[-1]))
                """, ranks))

    def test_loads_give_their_whole_impulse_and_survive_a_checkpoint(self):
        self.call(*self.command("""
            from meniscus import InputError, Simulation
            for model in ("membrane", "sph"):
                simulation = Simulation(DRY, {"model": model})
                ball = simulation.bodies["ball"]
                for push in (1, 3, -2):
                    ball.force, ball.torque = [push, 0, 0], [0, 0, 1e-4 * push]
                    simulation.step()
                assert_allclose(ball.velocity, [2e-3 / ball.mass, 0, 0], atol=1e-9)
                assert_allclose(ball.angular_velocity, [0, 0, 2e-7 / (0.4 * ball.mass * 0.02**2)], atol=1e-9)

                ball.force = np.array([0, 1, 0])
                simulation.save(f"{model}.h5")
                test.assertRaisesRegex(InputError, "exists already", simulation.save, f"{model}.h5")
                resumed = Simulation.resume(f"{model}.h5", {"time.end": "6 ms"})
                simulation.run(until=6e-3)
                resumed.run()
                assert_equal(resumed.bodies["ball"].position, ball.position)
                assert_equal(resumed.diagnostics, simulation.diagnostics)
            """))

    def test_faults_raise_and_the_interpreter_goes_on(self):
        self.call(*self.command("""
            from meniscus import CaseWarning, InputError, RunError, Simulation
            test.assertRaisesRegex(InputError, 'bodies.0.densty.*"density"', Simulation, CASE, {"bodies.0.densty": 1})
            test.assertRaisesRegex(InputError, "absent.yaml: cannot be read", Simulation, "absent.yaml")
            test.assertRaisesRegex(InputError, "is no number", Simulation, {"gravity": 1j})
            test.assertRaisesRegex(InputError, "not a sound checkpoint", Simulation.resume, CASE)
            with Simulation(DRY, {"liquid.density": 1}) as simulation:
                ball = simulation.bodies["ball"]
                test.assertRaisesRegex(InputError, "three finite", setattr, ball, "force", [0, np.nan, 0])
                test.assertRaises(ValueError, ball.force.__setitem__, 2, 1.0)
                test.assertRaisesRegex(InputError, 'did you mean "surface"', simulation.frame, "surfce")
                test.assertRaisesRegex(RunError, "yaml", simulation.save, f"{CASE}/now.h5")
            test.assertRaisesRegex(RunError, "closed", simulation.step)

            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", CaseWarning)
                simulation = Simulation(CASE, {"bodies.0.density": 2})
            assert ("density of 2 kg/m3" in "".join(str(each.message) for each in caught)) == (simulation.rank == 0)
            simulation.bodies[BODY].force = [0, 0, -1e200]
            test.assertRaises(RunError, simulation.step)
            simulation.bodies[BODY].force = [0, 0, 0]
            simulation.run()
            test.assertRaisesRegex(RunError, "has reached its time.end", simulation.step)
            """, ranks=2))

    def test_it_runs_beside_mpi4py_whichever_comes_first(self):
        imports = ["from mpi4py import MPI", "from meniscus import Simulation"]
        for lines in (imports, imports[::-1]):
            self.call(*self.command(f"""
                {"; ".join(lines)}
                world = MPI.COMM_WORLD
                alone = Simulation(DRY, {{"gravity": 1 + world.rank}}, comm=world.Split(world.rank))
                together = Simulation(DRY, {{"gravity": 3}})
                for simulation in (alone, together, alone, together):
                    simulation.step()
                speeds = world.allgather(alone.bodies["ball"].velocity[2]) + [together.bodies["ball"].velocity[2]]
                assert_allclose(speeds, [-2e-3, -4e-3, -6e-3])
                """, ranks=2))

    def test_an_exception_on_one_rank_ends_the_job(self):
        done = self.call(*self.command("""
            from meniscus import Simulation
            simulation = Simulation(CASE)
            assert simulation.rank == 0, "a slip"
            simulation.run()
            """, ranks=2), status=1)
        self.assertIn("a slip", done.stderr)

    def test_ctrl_c_interrupts_settling_and_stepping(self):
        command = self.command("""
            import signal
            from meniscus import Simulation
            simulation = Simulation(DRY, {"time.end": 1e4})
            signal.signal(signal.SIGALRM, signal.default_int_handler)
            signal.setitimer(signal.ITIMER_REAL, 0.2)
            test.assertRaises(KeyboardInterrupt, Simulation, CASE, {"time.settle": True, "domain.spacing": "0.125 mm"})
            try:
                print("stepping", flush=True)
                simulation.run()
            except KeyboardInterrupt:
                simulation.step()
                print("interrupted")
            """)
        with subprocess.Popen(command, cwd=self.folder, env=self.environment, stdout=subprocess.PIPE, text=True,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as script:
            self.assertEqual(script.stdout.readline(), "stepping\n")
            script.send_signal(signal.SIGINT)
            self.assertEqual(script.stdout.read(), "interrupted\n")
        self.assertEqual(script.returncode, 0)

    def test_memory_is_level_over_simulations(self):
        self.call(*self.command("""
            from meniscus import Simulation
            def megabytes_after(count):
                for _ in range(count):
                    simulation = Simulation(DRY)
                    simulation.step()
                    simulation.frame("grid")
                return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20
            warm = megabytes_after(10)
            test.assertLess(megabytes_after(40) - warm, 4)
            """))
