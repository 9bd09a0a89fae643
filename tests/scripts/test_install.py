"""Meniscus as it is installed, away from the checkout."""

import os
import re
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

    def test_moved_installation_runs_a_case_and_builds_the_example(self):
        self.call("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "moved")
        self.check_installation(prefix)
        for path in prefix.rglob("*.cmake"):
            self.assertNotIn(f"{SOURCE}/", path.read_text(), path)

        self.call("cmake", "-G", "Ninja", "-S", prefix / "share/doc/meniscus/docs/example", "-B", "example",
                  f"-DCMAKE_PREFIX_PATH={prefix}")
        self.call("cmake", "--build", "example")
        printed = self.call(self.folder / "example/floating_ball").stdout
        light, middling, heavy = map(float, re.findall(r"z = (\S+) mm", printed))
        self.assertTrue(6 > light > middling > heavy > 4, printed)

    @unittest.skipIf("CONDA_PREFIX" in os.environ, "a Debian package needs Debian's libraries")
    def test_debian_package_runs_a_case(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (package,) = self.folder.glob("meniscus_*.deb")
        self.assertRegex(self.call("dpkg-deb", "--field", package, "Depends").stdout, "libpetsc-real")
        self.call("dpkg-deb", "--extract", package, "root")
        self.check_installation(self.folder / "root/usr")
