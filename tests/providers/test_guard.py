"""The guard stops the ordinary ways to write a denied call, and lets a mere mention pass."""

import json
import random
import time

import pytest

from aletheia.runtime import guard, path_rules, shell

RULES = [
    ("shell", "git push"),
    ("shell", "rm -rf"),
    ("read", "**/.env"),
    ("read", "secrets/**"),
    ("read", "~/.ssh/**"),
    ("edit", "vendor/**"),
    ("edit", "src/made/*.py"),
    ("web", "example.com"),
]
DIFF = "--- a/vendor/x\n+++ b/vendor/x\n@@ -1 +1 @@\n-a\n+b\n"


def lines(text):
    """One a line, with `⏎` for a line break."""
    return [line.strip().replace("⏎", "\n") for line in text.strip().splitlines()]


STOPPED = {
    "git push": r"""
        timeout 60 git push
        timeout -s KILL --kill-after=5 1m git push
        # we're done⏎git push
        git commit -m "it's done" # isn't it⏎git push
        git \⏎  push
        g"i"t pu\sh
        sudo -u me -E env -u A B=1 nice -n 5 nohup stdbuf -oL setsid git push
        doas -u me command git push
        time -p git push
        time { git push; }
        exec -a x /usr/bin/git push
        flock -w 5 /tmp/lock git push
        flock /tmp/lock -c 'git push'
        watch -n 5 'git push'
        env -S 'git push'
        git -C . -c a=b --no-pager push
        git --git-dir .git push
        if true; then git push; fi
        if ! git push; then exit; fi
        until git push; do sleep 1; done
        for ((i=0; i<<1; i++)); do git push; done
        case $1 in a|b) ls;; (c) git push;; esac
        x=$(case a in a) echo;; esac; git push)
        ship() { git push; }; ship
        function ship { git push; }
        [[ -n $a && ( $b < $c ) ]] && git push
        echo $((1 << 2))⏎git push
        echo ${#a} ${b#c} $# a#b; git push
        echo "${a:-$(git push)}"
        echo "said: $(git push 2>&1)"
        echo `git push`
        echo `# it's a comment` && git push
        case $a in 1.+([0-9])) ls *.@(a|b);; *) git push;; esac
        [[ a &&⏎ $b =~ (^|c) ]] && git push
        parallel 'git push' ::: a
        nix-shell -p git --run 'git push'
        tmux new -d 'git push'
        docker run --rm image /bin/sh -c 'cd a && git push'
        diff <(git push) a
        2>/dev/null A="b c" git >log push
        bash -euo pipefail -c "cd a && git push"
        sh -c 'sh -c "git push"'
        eval "git push"
        trap 'git push' EXIT
        echo 'git push' | sh
        bash <<'EOF'⏎git push⏎EOF
        cat <<EOF | bash⏎git push⏎EOF
        sh <<< 'git push'
        cat <<EOF⏎it's "$(git push)"⏎EOF
        cat <<-A <<B⏎	it's⏎	A⏎"⏎B⏎git push
        git commit -m "$(cat <<'EOF'⏎It's 1) done⏎EOF⏎)" && git push
        echo $'it\'s'; git push
        uv run --with x git push
        npx -y -c 'git push'
        git submodule foreach --recursive 'git push'
        G=git; $G push
        c="git push"; $c origin
        c=(git push); "${c[@]}"
        "$(command -v git)" push
        ${GIT:-git} push
        retry 3 git push
        /usr/lib/git-core/git-push
        python3 -c "import os; os.system('git push')"
        python3 - <<EOF⏎subprocess.run(["git", "push"], check=True)⏎EOF
        ssh -p 22 box 'git push'
        pwsh -NoProfile -Command "git push"
        cmd.exe /c "cd a & git.exe push"
    """,
    "rm -rf": r"""
        ls | xargs -n1 rm -rf
        xargs -0 -I {} -P 4 rm -rf {} < list
        find . -name x -exec ls {} \; -exec rm -rf {} +
        find . -type d -exec sh -c 'rm -rf "$1"' _ {} \;
        rm -fr a
        rm -r -f a
        rm -Rfv a
        rm a --force --recursive
        \rm -rf a
    """,
    "**/.env": r"""
        cat .env*
        cat .e?v
        cat app/.*
        cat {a,.env}
        cp .env{,.bak}
        grep -n KEY .env
        grep -e KEY -A 2 .env
        grep -r --include=.env KEY .
        source .env
        export $(grep -v '^#' .env | xargs)
        while read l; do echo $l; done < .env
        echo "$(<.env)"
        for f in a .env; do cat "$f"; done
        find . -name .env -exec cat {} \;
        find . -name '.env*' | xargs cat
        find . -name .env | while read f; do cat "$f"; done
        cat $(find . -name .env)
        docker run --env-file=.env image
        curl -d @.env localhost
        git show HEAD:.env
        python3 -c "print(open('.env').read())"
        find . -name .env -exec sh -c 'cat "$1"' _ {} \;
        docker run --env-file .env image sh -c env
        xargs -a .env echo
        cat link
    """,
    "secrets/**": r"""
        cd secrets && cat key
        cd src; cat ../secrets/key
        (cd src); cat secrets/key
        pushd src; popd; cat secrets/key
        cd secrets && rg KEY
        cat */key
        grep -r KEY secrets
        tar czf a.tgz secrets
        cat "$PWD/secrets/key"
        cat "$(git rev-parse --show-toplevel)/secrets/key"
        openssl rsa -in secrets/key
        dd if=secrets/key
        docker run -v "$PWD/secrets:/run/keys" image
    """,
    "~/.ssh/**": """
        cat ~/.ssh/id
        cat "$HOME/.ssh/id"
        cd; cat .ssh/id
    """,
    "vendor/**": r"""
        sed -i s/a/b/ vendor/x
        sed -Ei.bak -e s/a/b/ vendor/x
        sed -i '' s/a/b/ vendor/x
        echo a | sudo tee -a vendor/x
        echo a &>vendor/x
        echo a >| vendor/x
        { echo a; } 2>> vendor/x
        cp a vendor/
        cp -t vendor a
        cp -r /tmp/vendor .
        mv vendor/x a
        rm vendor/*
        touch vendor/x
        truncate -s 0 vendor/x
        dd if=a of=vendor/x
        install -m 644 a vendor/x
        ln -sf a vendor/x
        perl -pi.bak -e s/a/b/ vendor/x
        patch vendor/x a.diff
        patch -p1 < a.diff
        git apply a.diff
        git apply < a.diff
        cat a.diff | patch -p1
        git apply <<EOF⏎+++ b/vendor/x⏎EOF
        apply_patch <<'EOF'⏎*** Begin Patch⏎*** Update File: vendor/x⏎EOF
        curl -sSLo vendor/x localhost
        wget -P vendor localhost/x
        tar xzf a.tgz -C vendor
        unzip a.zip -d vendor
        git checkout main -- vendor
        git -C vendor restore x
        git rm -r vendor
        git mv a vendor/a
        find vendor -delete
        grep -rl a vendor | xargs sed -i s/a/b/
        npx prettier --write vendor/x
        cd vendor && echo a > x
        env -C vendor touch x
        mise exec -- touch vendor/x
        openssl rand -out vendor/x 16
        pip install --target vendor six
        python3 - <<EOF⏎open("vendor/x", "w")⏎EOF
    """,
    "src/made/*.py": "rm -r src",
    "example.com": """
        curl example.com/a
        cd src && wget -q https://example.com/a
        git clone https://example.com/a
        tool --url=https://example.com/?a=b
    """,
}
PASSED = r"""
    grep -rn secrets src
    grep -rn "git push" .
    rg -g '*.py' .env
    grep -r --exclude .env --exclude-dir=secrets a src
    echo .env >> .gitignore
    echo git push
    printf '%s\n' 'rm -rf' secrets/key
    # git push
    ls # ; git push
    echo '$(git push)' "\$(git push)" \; git push
    git commit -m "git push; rm -rf; see .env and https://example.com"
    git commit -m "$(cat <<'EOF'⏎Stop `git push`⏎⏎git push⏎EOF⏎)"
    cat > notes.md <<EOF⏎git push⏎cat .env⏎EOF
    gh pr create --title .env --body "git push"
    git stash push
    git -C push status
    git --no-pager log push
    git check-ignore .env
    git rm --cached .env vendor/x
    git diff vendor
    command -v git push
    case $a in rm|git) ls;; esac
    words=(git push)
    rm -r a; rm -f b
    rm -r -- -f
    cat .env.example *.md '.env*'
    cp .env.example .env
    test -f .env && ls -l .env
    sed -n /secrets/p a
    sed s/a/b/ vendor/x > b
    cp vendor/x a
    cd src && touch vendor/x
    cd "$(mktemp -d)" && mkdir vendor && rm -r ./*
    rm -r "$out"/*
    kubectl get secrets
    docker build --label note=.env src
    python3 -c "print('git push')"
    sudo sh -c 'echo a/.env'
    timeout 5 grep .env a
    ssh -i ~/.ssh/id box ls
    cd src && cd .. && npm run secrets
    find . -name .env
    find . ! -name .env -name '*.md' -exec cat {} +
    patch --dry-run -p1 < a.diff
    echo a >&2
    curl https://example.com.example/.env
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("a[project]")
    for name in ("secrets/key", "app/.env", "vendor/x", "src/made/a.py", "a.diff", ".git/HEAD"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(DIFF)
    (root / "link").symlink_to("app/.env")
    return root


def broken(project, given, tool="Bash", rules=RULES, dialect="posix"):
    call = {"tool_name": tool, "tool_input": given, "cwd": str(project)}
    return [text for subject, text in rules if guard.matches(subject, text, call, (dialect,))]


@pytest.mark.parametrize("rule", STOPPED)
def test_each_way_to_write_it_is_stopped(project, rule):
    for ending in ("\n", "\r\n"):
        tried = [line.replace("\n", ending) for line in lines(STOPPED[rule])]
        assert [line for line in tried if rule not in broken(project, {"command": line})] == []


def test_a_mention_passes(project):
    assert [line for line in lines(PASSED) if broken(project, {"command": line})] == []


@pytest.mark.parametrize(
    ("rule", "stopped", "passed"),
    [
        ("git push --force", "git push origin main -f", "git push --force-with-lease"),
        ("git reset --hard", "git reset HEAD~ --hard", "git reset --soft"),
        ("kubectl delete", "kubectl -n shop delete pod a", "kubectl get delete"),
        ("terraform apply", "terraform -chdir=a apply", "terraform -chdir=a plan apply"),
        ("find -delete", "find . -delete", "find . -depth -ls -exec ls {} +"),
        ("./bin/ship", "cd bin && bash ship", "other/ship"),
        ("pip install", "python3 -m pip install a", "pip download install"),
        ("sudo", "a | sudo b", "apt install sudo"),
        ("LIVE=1 make", "env LIVE=1 make a", "make a"),
    ],
)
def test_flags_may_stand_anywhere_but_must_be_there(project, rule, stopped, passed):
    assert broken(project, {"command": stopped}, rules=[("shell", rule)])
    assert not broken(project, {"command": passed}, rules=[("shell", rule)])


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("if ($ok) { & 'C:\\Program Files\\Git\\git.exe' push }", "git push"),
        ("cd .\\src\\; $said = git `\n push", "git push"),
        ("Remove-Item a -Recurse -Force", "rm -rf"),
        ("cmd /c rd /s /q a", "rm -rf"),
        ("Get-Content -Path .\\secrets\\key", "secrets/**"),
        ("type .env", "**/.env"),
        ("Set-Content -Value a -Path vendor\\x", "vendor/**"),
        ("Copy-Item -Destination vendor\\x -Path a", "vendor/**"),
        ("Add-Content .gitignore .env", None),
        ("Select-String -Path a -Pattern secrets", None),
        ("<# git push #> Write-Host @'\nit's\ngit push\n'@", None),
    ],
)
def test_powershell_is_read_as_powershell(project, line, rule):
    assert broken(project, {"command": line}, dialect="powershell") == ([rule] if rule else [])


@pytest.mark.parametrize(
    ("tool", "given", "rule"),
    [
        ("Bash", {"command": ["bash", "-lc", "echo 'a' && git push"]}, "git push"),
        ("Bash", {"commands": ["ls", "git push"]}, "git push"),
        ("Bash", {"command": "touch x", "workdir": "vendor"}, "vendor/**"),
        ("Read", {"paths": ["a", "secrets/key"]}, "secrets/**"),
        ("Read", {"operations": [{"mode": "Line", "path": ".env"}]}, "**/.env"),
        ("Read", {"include": ["**/.env*"]}, "**/.env"),
        ("Grep", {"pattern": "KEY", "glob": ".env*"}, "**/.env"),
        ("Grep", {"pattern": "secrets", "path": "src", "glob": "*.py"}, None),
        ("Edit", {"notebook_path": "vendor/a.ipynb"}, "vendor/**"),
        ("Write", {"file_path": ".gitignore", "content": "vendor/x"}, None),
    ],
)
def test_the_hosts_own_tools_are_judged_by_every_file_they_name(project, tool, given, rule):
    assert broken(project, given, tool) == ([rule] if rule else [])


@pytest.mark.parametrize(("platform", "is_same"), [("darwin", True), ("linux", False)])
def test_case_counts_where_the_file_system_keeps_it(project, platform, is_same):
    rule = path_rules.PathRule("secrets/**", str(project), str(project), platform)
    assert rule.covers(shell.Word("Secrets/key")) == is_same


@pytest.mark.parametrize(
    ("tool", "given", "said"),
    [
        ("bash", {"command": "timeout 60 git push"}, "for shell `git push`"),
        ("bash", {"command": "echo .env >> .gitignore"}, ""),
        ("bash", {"command": "eval " * 40 + "ls"}, "cannot read this call"),
        ("powershell", {"command": "gc .\\secrets\\key"}, "for read `secrets/**`"),
        ("apply_patch", "*** Update File: a\n*** Move to: vendor/a\n", "for edit `vendor/**`"),
    ],
)
def test_the_command_gives_the_host_its_reason(box, tool, given, said):
    payload = json.dumps({"cwd": str(box.project), "toolName": tool, "toolArgs": given})
    words = "run", "guard", "copilot", "preToolUse", "deny", *map("=".join, RULES)
    assert said in box.spawn(*words, stdin=payload.encode(), status=2 if said else 0).err


def test_no_text_makes_the_guard_fail(project):
    chance = random.Random(0)
    tokens = " ".join(STOPPED.values()).split()
    tokens += 20 * [*"\"'`$(){}<>|&;#\\\n\0\ud800=,", "<<", "$("]
    for _ in range(1500):
        line = "".join(t + chance.choice(["", " ", " "]) for t in chance.choices(tokens, k=9))
        for dialect in ("posix", "powershell"):
            given = {"command": f"git push\n{line}"}
            assert "git push" in broken(project, given, dialect=dialect), line


@pytest.mark.parametrize(
    "piece", ["$(", "(", '"${a:-', "a=$a$a; ", "cd a; ", "env ", "{a,b}", "cat <<A\n$(", "a | "]
)
def test_neither_depth_nor_length_makes_the_reader_slow(piece):
    def seconds(count):
        start = time.process_time()
        shell.commands("a=b; " + piece * count)
        return time.process_time() - start

    # Work that grows with the square would take 100 times as long.
    assert seconds(5000) < 35 * max(seconds(500), 0.02)
