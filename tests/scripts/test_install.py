"""Meniscus as it is installed, away from the checkout."""

import os
import re
import shutil
import site
import sys
import unittest

from meniscus import Run
from support import BUILD, SOURCE, ScriptTest


class Installed(ScriptTest):
    def check_installation(self, prefix):
        self.environment.pop("PYTHONPATH", None)
        self.call(prefix / "bin/meniscus", "check", prefix / "share/meniscus/inputs/paperclip.yaml")
        self.stub("srun", 'exec "$@"')
        self.call(prefix / "share/meniscus/jobs/run.sbatch", self.case, "out",
                  MENISCUS=str(prefix / "bin/meniscus"), SLURM_JOB_ID="1")
        self.assertEqual(Run(self.folder / "out").summary["status"], "finished")
        self.call(prefix / "bin/meniscus-plot", "out", "--only", "probes")
        self.assertTrue((self.folder / "out/plots/probes.png").exists())

    def check_tutorial(self, docs, commands, python, **variables):
        """Runs the page's code. Young and Laplace give 218.4 mg in a round tank, and a square one is within 1 mg."""
        shutil.copytree(docs / "tutorial", self.folder, dirs_exist_ok=True)
        del self.environment["MENISCUS"]
        for language, code in re.findall(r"```(python|sh)\n(.*?)```", (docs / "tutorial.md").read_text(), re.DOTALL):
            printed = self.call(*([python] if language == "python" else ["bash", "-e"]), "-c", code,
                                PATH=f"{commands}:{os.environ['PATH']}", **variables).stdout
        load, error = map(float, re.findall(r"([\d.]+) (?:\+-|mg)", printed))
        self.assertLess(abs(load - 218.4), error + 1)
        self.assertLess(error, 4)

    def test_moved_installation_runs_a_case_and_builds_the_example(self):
        self.call("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "moved")
        self.check_installation(prefix)
        (packages,) = prefix.glob("lib/python*/site-packages")
        self.call(sys.executable, "-c", "from meniscus import Simulation", PYTHONPATH=str(packages))
        for path in prefix.rglob("*.cmake"):
            self.assertNotIn(f"{SOURCE}/", path.read_text(), path)

        self.call("cmake", "-G", "Ninja", "-S", prefix / "share/doc/meniscus/docs/example", "-B", "example",
                  f"-DCMAKE_PREFIX_PATH={prefix}")
        self.call("cmake", "--build", "example")
        printed = self.call(self.folder / "example/floating_ball").stdout
        light, middling, heavy = map(float, re.findall(r"z = (\S+) mm", printed))
        self.assertTrue(6 > light > middling > heavy > 4, printed)

    @unittest.skipIf("CONDA_PREFIX" in os.environ, "a Debian package needs Debian's libraries")
    def test_debian_package_runs_a_case_and_the_tutorial(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (package,) = self.folder.glob("meniscus_*.deb")
        self.assertRegex(self.call("dpkg-deb", "--field", package, "Depends").stdout, "libpetsc-real")
        self.call("dpkg-deb", "--extract", package, "root")
        self.check_installation(self.folder / "root/usr")
        (packages,) = (folder for folder in site.getsitepackages() if (self.folder / f"root{folder}/meniscus").exists())
        prefix = self.folder / "root/usr"
        self.check_tutorial(prefix / "share/doc/meniscus/docs", prefix / "bin", sys.executable,
                            PYTHONPATH=f"root{packages}")

    @unittest.skipUnless("MENISCUS_TEST_PIP" in os.environ, "it builds everything again")
    def test_pip_installs_what_the_tutorial_needs(self):
        self.environment.pop("PYTHONPATH", None)
        self.call(sys.executable, "-m", "venv", "--system-site-packages", "venv")
        self.call("venv/bin/pip", "install", *os.environ["MENISCUS_TEST_PIP"].split(), SOURCE)
        self.check_tutorial(SOURCE / "docs", self.folder / "venv/bin", "venv/bin/python")
