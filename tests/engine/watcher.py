"""Runs the command, and reports on stderr each input that it takes without the doorway.

An audit hook sees files being opened and listed. Python raises no audit event for `stat`,
variables and the like, so a profile function watches for those.
"""

import os
import sys

from aletheia.cli import start
from aletheia.runtime import programs, repositories
from aletheia.state import inputs

_EVENTS = {"open", "os.listdir", "os.scandir", "os.walk", "glob.glob", "pathlib.Path.glob"}
_EVENTS |= {"pathlib.Path.rglob", "subprocess.Popen", "os.system", "socket.connect"}
_CALLS = {"stat", "lstat", "access", "readlink", "getcwd", "getcwdb", "isatty", "uname", "getpwuid"}
_VARIABLES = {type(os.environ).__getitem__.__code__, type(os.environ).__iter__.__code__}
#: Python reads code as it imports, ruamel.yaml lists its own plug-ins, and argparse looks for
#: translations of its help. None of those is an input.
_NOT_OURS = (
    "<frozen importlib._bootstrap",
    os.path.join("ruamel", "yaml", "main.py"),
    "gettext.py",
)
#: In a checkout, the package's folder also holds the libraries, in `.venv`.
_FOLDERS = ("cli", "memory", "providers", "reconcile", "resources", "runtime", "scanner", "state")
_OURS = tuple(os.path.join(inputs.PACKAGE, name, "") for name in _FOLDERS)
#: The doorway, and the cache, which asks its questions again.
_MODULES = ("inputs", "answers", "unchanged")
_DOORWAY = [os.path.join(inputs.PACKAGE, "state", f"{name}.py") for name in _MODULES]


def _report(what, frame):
    while frame:
        file = frame.f_code.co_filename
        if file in _DOORWAY or any(name in file for name in _NOT_OURS):
            return
        # These two look at the disk for whoever calls them, so their caller is judged.
        if file.startswith(_OURS) and file not in (programs.__file__, repositories.__file__):
            os.write(2, f"BYPASS {what} at {file}:{frame.f_lineno}\n".encode())
            return
        frame = frame.f_back


def _audit(event, _arguments):
    if event in _EVENTS:
        _report(event, sys._getframe(1))


def _profile(frame, event, function):
    if event == "c_call" and function.__name__ in _CALLS:
        _report(function.__name__, frame)
    elif event == "call" and frame.f_code in _VARIABLES:
        _report("variable", frame)


if __name__ == "__main__":
    # The control: code that passes for the engine's.
    control = os.environ.get("CONTROL", "")
    planted = compile(control, os.path.join(inputs.PACKAGE, "state", "planted.py"), "exec")
    sys.addaudithook(_audit)
    sys.setprofile(_profile)
    exec(planted)
    start.run()
