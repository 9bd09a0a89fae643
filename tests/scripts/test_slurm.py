"""The job scripts' options, as a real Slurm controller reads them. It has no node, so the jobs stay queued."""

import getpass
import os
import shutil
import socket
import subprocess
import time
import unittest

from support import SOURCE, ScriptTest

MUNGED, SLURMCTLD = (shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin") for name in ("munged", "slurmctld"))

CONFIGURATION = """\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={port}
SlurmdPort={node_port}
SlurmUser={user}
AuthInfo=socket={folder}/munge.sock
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/pgid
TaskPlugin=task/none
StateSaveLocation={folder}
SlurmctldPidFile={folder}/slurmctld.pid
MailProg=/bin/true
NodeName=node NodeAddr=127.0.0.1 CPUs=32 RealMemory=128000 State=DOWN
PartitionName=all Nodes=ALL Default=YES MaxTime=1-00:00:00
"""


def loopback_socket():
    held = socket.socket()
    held.bind(("127.0.0.1", 0))
    return held


@unittest.skipUnless(MUNGED and SLURMCTLD and shutil.which("sbatch"), "tests/run.sh --lint installs Slurm's controller")
class Controller(ScriptTest):
    def setUp(self):
        super().setUp()
        self.folder.chmod(0o711)  # munged insists that its clients can reach the socket
        self.start_munge()
        self.start_controller()

    def start_daemon(self, command, is_ready):
        log = self.folder / "daemons.log"
        with open(log, "a") as output:
            daemon = subprocess.Popen(command, env=self.environment, stdout=output, stderr=output)
        self.addCleanup(daemon.wait)
        self.addCleanup(daemon.kill)
        while not is_ready():
            self.assertIsNone(daemon.poll(), log.read_text())
            time.sleep(0.1)

    def start_munge(self):
        key = self.folder / "munge.key"
        key.touch(mode=0o600)
        key.write_bytes(os.urandom(128))
        files = [f"--{kind}-file={self.folder}/munge.{kind}" for kind in ("key", "pid", "seed", "log")]
        address = self.folder / "munge.sock"
        self.start_daemon([MUNGED, "--foreground", f"--socket={address}", *files], address.exists)

    def start_controller(self):
        node = loopback_socket()  # held, so that the node's address is nobody else's
        self.addCleanup(node.close)
        with loopback_socket() as free:
            port = free.getsockname()[1]
        configuration = self.folder / "slurm.conf"
        configuration.write_text(CONFIGURATION.format(host=socket.gethostname().split(".")[0], user=getpass.getuser(),
                                                      port=port, node_port=node.getsockname()[1], folder=self.folder))
        self.environment["SLURM_CONF"] = str(configuration)
        self.start_daemon([SLURMCTLD, "-D"], lambda: "Running as primary" in (self.folder / "daemons.log").read_text())

    def queued_jobs(self):
        lines = self.call("scontrol", "--oneliner", "show", "jobs").stdout.splitlines()
        return [dict(word.split("=", 1) for word in line.split() if "=" in word) for line in lines]

    def test_scripts_queue_the_jobs_that_they_describe(self):
        self.call("sbatch", SOURCE / "jobs" / "run.sbatch", self.case, "out")
        self.call(SOURCE / "jobs" / "sweep.sh", self.case, "sweep", "--vary", "gravity", 1, 2, 3, "--", "--ntasks=4")
        self.call(SOURCE / "jobs" / "scaling.sh", self.case, "scaling", 2, 8)
        jobs = self.queued_jobs()
        self.assertEqual([(job["NumTasks"], job["Requeue"], job.get("ArrayTaskId")) for job in jobs],
                         [("16", "1", None), ("4", "1", "0-2"), ("2", "0", None), ("8", "0", None)])
        self.assertEqual({(job["JobName"], job["TimeLimit"], job["MinMemoryCPU"]) for job in jobs},
                         {("meniscus", "04:00:00", "2G")})
