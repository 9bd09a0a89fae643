"""How jobs/setup.sh installs packages, with stand-ins for the system's commands."""

import shutil

from support import SOURCE, ScriptTest


class Installing(ScriptTest):
    def setUp(self):
        super().setUp()
        self.stub("dpkg-query", '[[ ${*: -1} != absent ]] && echo installed')
        self.stub("apt-get")
        self.stub("id", "echo 1000")
        self.environment["PATH"] = f"{self.folder / 'stubs'}:/usr/bin:/bin"
        shutil.copy(SOURCE / "environment.yml", self.folder)

    def stub_conda(self, name):
        hooks = "$4/etc/conda/activate.d"
        self.stub(name, f'mkdir -p "{hooks}" && echo "export CXX=\\$UNSET-from-conda" >"{hooks}/compiler.sh"')

    def install(self, package, status=0, debian="true"):
        script = f'set -euo pipefail; source "$0"; is_debian() {{ {debian}; }}; install_packages "$1"; echo "${{CXX-}}"'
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
        advice = self.install("absent", status=1).stderr
        self.assertIn("apt-get install --no-install-recommends absent\n", advice)
        self.assertIn("micromamba-installation", advice)
        self.assertEqual(self.calls("apt-get"), [])

    def test_user_without_sudo_gets_the_environment_once_and_keeps_it(self):
        self.stub("sudo", "exit 1")
        self.stub_conda("micromamba")
        self.install("absent")
        for package in ("absent", "present"):
            self.assertEqual(self.install(package).stdout, "-from-conda\n")
        self.assertEqual(len(self.calls("micromamba")), 1)

    def test_another_system_uses_its_own_petsc_or_else_the_environment(self):
        self.stub_conda("conda")
        self.stub("pkg-config")
        self.install("absent", debian="false")
        self.assertEqual(self.calls("conda"), [])
        self.stub("pkg-config", "exit 1")
        self.assertIn("-from-conda", self.install("absent", debian="false").stdout)
        self.assertEqual(self.calls("apt-get"), [])
