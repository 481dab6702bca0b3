"""One person's clone and home. All that they do is noted as a line of a shell script."""

import json
import shlex

import tomlkit

from tests.sandbox import Sandbox

GIT_CONFIG = """\
[user]
name = Someone
email = someone@example.com
[init]
defaultBranch = main
[maintenance]
auto = false
"""


class Clone(Sandbox):
    def __init__(self, root, script):
        super().__init__(root)
        self.script = script
        self.env["GIT_CONFIG_NOSYSTEM"] = "1"
        #: What was in this person's files before Aletheia came to it.
        self.firsts = set()
        #: Those of them that are switched off. They may be out of their files, but must come back.
        self.aside = set()
        #: The last apply succeeded, so the next plan has only what the next move causes.
        self.is_settled = False
        self.sit_down()
        self.put("~/.gitconfig", GIT_CONFIG)
        self.git("init", "--quiet", "--template=")

    def sit_down(self):
        home, project = (f'"$TOP/{self.root.name}/{name}"' for name in ("home", "project"))
        self.script.append(f"\nexport HOME={home}; mkdir -p {home} {project}; cd {project}")

    def text(self, file):
        return self.read(file) if self.path(file).is_file() else ""

    def table(self, file):
        return self.data(file) if self.text(file).strip() else {}

    def put(self, file, text):
        """Write a file that ends in a line break, or delete it if there is no text."""
        if not text:
            self.path(file).unlink(missing_ok=True)
            self.script.append(f"rm -f {file}")
            return
        self.write(file, text)
        portable = text.replace(str(self.root.parent), "@TOP@").removesuffix("\n")
        self.script.append(f"put {file} <<'END'\n{portable}\nEND")

    def save(self, file, table):
        dumped = tomlkit.dumps(table) if file.endswith(".toml") else json.dumps(table, indent=2)
        self.put(file, dumped.strip() + "\n")

    def append(self, file, line):
        self.put(file, f"{self.text(file)}{line}\n")

    def git(self, *args):
        self.script.append(shlex.join(["git", *args]))
        return self.spawn(*args, command=["git"]).out

    def aletheia(self, *args):
        self.script.append(shlex.join(["aletheia", *args]))
        result = self.run(*args, "--json", status=None)
        if result.status:
            self.script[-1] += f"  # exits {result.status}"
        return result

    def ignores(self, file):
        """Whatever is in the home is as private as an ignored file."""
        if file.startswith("~/"):
            return True
        return self.spawn("check-ignore", file, command=["git"], status=None).status == 0

    def shared_files(self):
        """What `git commit` would hold after `git add --all`."""
        listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]
        names = self.spawn(*listing, command=["git"]).out.split("\0")
        return {name for name in names if self.path(name).is_file()}
