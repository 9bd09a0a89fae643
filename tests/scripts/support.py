"""What the tests of the scripts share. MENISCUS_BUILD names the build folder, if it is not build/."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MENISCUS_BUILD", SOURCE / "build")).resolve()
PROGRAM = BUILD / "meniscus"

# Special to CSV, XML, shells and matplotlib.
BODY = '_a "b", <c> & $(d) $x^$'
CASE = f"""\
model: membrane
domain: {{size: [8 mm, 6 mm, 5 mm], origin: [1 mm, 2 mm, 3 mm], spacing: 0.5 mm}}
initial:
  - pool: {{level: 6.1 mm}}
bodies:
  - name: '{BODY}'
    shape: {{sphere: {{radius: 1.2 mm}}}}
    density: 500
    position: [5 mm, 5 mm, 6.1 mm]
probes:
  - {{name: edge, height: [1.5 mm, 5 mm]}}
time: {{end: 2 ms, step: 1 ms}}
output: {{every: 1 ms}}
"""


def call(*command, status=0, **options):
    """Runs a command, and fails with its output unless it ends with `status`."""
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=900, **options)
    if done.returncode != status:
        raise AssertionError(f"{words} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done


def scratch_folder(add_cleanup):
    folder = Path(tempfile.mkdtemp(prefix="meniscus-"))
    add_cleanup(shutil.rmtree, folder)
    return folder


class ScriptTest(unittest.TestCase):
    """Gives each test a folder, with a small case in it and a place for stand-ins of system commands."""

    def setUp(self):
        self.folder = scratch_folder(self.addCleanup)
        self.case = self.folder / "my case.yaml"
        self.case.write_text(CASE)
        (self.folder / "stubs").mkdir()
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("SLURM_")}
        self.environment |= {"PATH": f"{self.folder / 'stubs'}:{os.environ['PATH']}", "MENISCUS": str(PROGRAM)}

    def stub(self, name, script=""):
        """Puts a command first on PATH that notes its arguments, and then runs `script`."""
        path = self.folder / "stubs" / name
        path.write_text(f'#!/bin/bash\n{{ printf "%s\\t" "$@"; echo; }} >>"$0.calls"\n{script}\n')
        path.chmod(0o755)

    def calls(self, name):
        log = self.folder / "stubs" / f"{name}.calls"
        return [line.split("\t")[:-1] for line in log.read_text().splitlines()] if log.exists() else []

    def call(self, *command, status=0, **variables):
        return call(*command, status=status, cwd=self.folder, env=self.environment | variables)
