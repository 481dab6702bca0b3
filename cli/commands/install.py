"""`aletheia install`"""

import argparse

from aletheia import reconcile
from aletheia.cli import console, installs, options
from aletheia.cli.commands import verify
from aletheia.reconcile import AletheiaError, Scope
from aletheia.reconcile.tasks import detection, installation


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "hosts", metavar="HOST", nargs="*", help="the hosts to connect; --list shows their ids"
    )
    parser.add_argument(
        "--detected", action="store_true", help="connect every host that is found on this machine"
    )
    mode = installs.configure(parser)
    mode.add_argument(
        "--verify",
        action="store_true",
        help="check the installed files, and exit 1 if they have changed",
    )
    mode.add_argument("--list", action="store_true", help="list the hosts")
    options.adopt(parser, "back up and replace an existing install, such as aletheia-mem's")


def run(args: argparse.Namespace) -> int:
    scope = Scope.user()
    if args.list:
        return _list(detection.survey(scope), args)
    hosts = list(args.hosts)
    if args.detected:
        hosts += [h.id for h in detection.survey(scope) if h.detected and h.capability != "none"]
    if args.verify:
        return _verify(scope, hosts, args)
    if not hosts:
        cause = "no host was found" if args.detected else "no host is named"
        raise AletheiaError(
            "usage", cause, "Name a host. `aletheia install --list` shows their ids."
        )
    plan = installation.install(scope, list(dict.fromkeys(hosts)), adopt=args.adopt)
    return installs.conclude(plan, args)


def _list(hosts: list[detection.HostInfo], args: argparse.Namespace) -> int:
    if args.json:
        console.document(hosts=[host.to_json() for host in hosts])
        return 0
    rows = [
        (
            h.id,
            h.capability,
            h.evidence.level,
            "yes" if h.detected else "no",
            ", ".join(h.events) or "none",
        )
        for h in hosts
    ]
    console.result(
        console.table(("tool", "capability", "verification", "detected", "events"), rows)
    )
    return 0


def _verify(scope: Scope, hosts: list[str], args: argparse.Namespace) -> int:
    installation.check(scope, hosts)
    installed = installation.installed(scope)
    absent = [host for host in hosts if host not in installed]
    if installed and not absent:
        return verify.show(reconcile.verify(scope, hosts=hosts), args)
    text = f"Not installed: {', '.join(absent)}." if absent else "No host is installed."
    if args.json:
        console.as_json(reconcile.Verification((), (text,)).to_json() | {"ok": False})
    else:
        console.result([text])
    return 1
