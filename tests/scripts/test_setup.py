"""How jobs/setup.sh installs packages, with stand-ins for the system's commands."""

from support import SOURCE, ScriptTest


class Installing(ScriptTest):
    def setUp(self):
        super().setUp()
        self.stub("dpkg-query", '[[ ${*: -1} != absent ]] && echo installed')
        self.stub("apt-get")
        self.stub("id", "echo 1000")

    def install(self, package, status=0):
        script = 'set -euo pipefail; source "$0"; install_packages "$1"'
        return self.call("bash", "-c", script, SOURCE / "jobs" / "setup.sh", package, status=status)

    def test_nothing_is_done_if_nothing_is_missing(self):
        self.stub("sudo")
        self.install("present")
        self.assertEqual(self.calls("sudo") + self.calls("apt-get"), [])

    def test_root_installs_only_what_is_missing(self):
        self.stub("id", "echo 0")
        self.install("absent")
        update, install = self.calls("apt-get")
        self.assertEqual((update[0], [word for word in install if word[0] != "-"]), ("update", ["install", "absent"]))

    def test_user_installs_through_sudo(self):
        self.stub("sudo")
        self.install("absent")
        self.assertEqual(self.calls("sudo")[-1][-1], "absent")
        self.assertEqual(self.calls("apt-get"), [])

    def test_user_without_sudo_is_told_what_to_ask_for(self):
        self.stub("sudo", "exit 1")
        self.assertIn("apt-get install --no-install-recommends absent\n", self.install("absent", status=1).stderr)
        self.assertEqual(self.calls("apt-get"), [])
