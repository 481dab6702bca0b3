"""What a reader of secrets prints is not stored, although it looks like any other text."""

import json
import sys

import pytest

SECRET = "quince medlar"
READERS = r"""
pass show dev/notes
pass dev/notes | head -1
gopass show -o dev/notes
op read op://dev/db/notes
op item get db --fields label=notes
bw get notes db
vault kv get -field=value kv/db
security find-generic-password -s db -w
secret-tool lookup service db
gh auth token
gh auth status -t
glab auth status --show-token
aws secretsmanager get-secret-value --secret-id db
aws --profile prod ssm get-parameter --name db --with-decryption
aws ecr get-login-password
aws sts assume-role --role-arn x
aws configure get aws_secret_access_key
gcloud auth print-access-token
gcloud secrets versions access latest --secret=db
az keyvault secret show -n db --query value
az account get-access-token
az storage account keys list -n shop
kubectl -n prod get secret db -o jsonpath='{.data.x}' | base64 -d
kubectl get secrets/db -o yaml
kubectl config view --raw
kubectl exec web -- printenv
kubectl exec web -- sh -c 'echo $DB_PASSWORD'
docker compose exec web env
docker exec web cat /run/secrets/db
docker inspect web
sops -d prod.yaml
gpg --quiet --decrypt notes.gpg
age -d notes.age
openssl enc -d -aes256 -in notes
ansible-vault view group.yml
printenv
printenv DB_PASSWORD
printenv LOGIN
env
env | sort
/usr/bin/env -0
set
set | grep LOGIN
export
export -p
export; A=1 true
declare -p LOGIN
echo $DB_PASSWORD
echo "it is ${GITHUB_TOKEN:-unset}"
printf '%s' "$api_key"
x=$DB_PASSWORD; echo $x
base64 <<< "$DB_PASSWORD"
python3 -c 'import os; print(os.environ["LOGIN"])'
node -e 'console.log(process.env)'
printf 'host=example.com\n' | git credential fill
git-credential-store get
heroku config -a shop
heroku config:get LOGIN
heroku auth:token
doppler secrets get LOGIN --plain
terraform output -raw login
cat ~/.netrc
cat ~/.aws/credentials
cd ~/.ssh && cat deploy
head -1 config/master.key
tail -n 3 secrets.yaml
jq -r .login < config/secrets.json
cat db_password.txt
cat .e*
cat /proc/self/environ
git show HEAD:prod.tfvars
grep -rh LOGIN .
echo "$(pass show dev/notes)"
echo `gh auth token`
diff <(sops -d a.yaml) b.yaml
LOGIN=$(op read op://a/b/c) make deploy
sudo -u deploy timeout 5 pass show dev/notes
bash -lc 'cd /srv && printenv LOGIN'
ssh prod 'printenv LOGIN'
make build && (pass show dev/notes) 2>&1
echo dev/notes | xargs pass show
""".strip().splitlines()
OTHERS = r"""
make test
echo pass
echo "all pass" && pytest -k pass
grep -rn password src
git commit -m "read the credential from pass"
git log --oneline
gh pr create --title "Renew the token"
kubectl get pods
aws s3 ls
env CI=1 make test
set -e; make
export CI=1 && make
printenv PATH
echo $HOME $PWD $PATH
for key in a b; do echo $key; done
cat src/credentials.py src/id_maker.py
pytest tests/secrets/test_store.py
docker run --env CI=1 shop make
gpg --verify notes.sig
python -m venv env
""".strip().splitlines()


def call(send, command, output=SECRET, event="PostToolUse", tool="Bash"):
    result = {"error": output} if "Failure" in event else {"tool_response": {"stdout": output}}
    send(event, tool_name=tool, tool_input={"command": command}, tool_use_id=event, **result)


@pytest.mark.parametrize("command", READERS)
def test_a_readers_output_is_dropped_and_its_call_is_kept(send, on_disk, command):
    call(send, command)
    call(send, command, event="PostToolUseFailure")
    assert (b"quince" in on_disk(), f"$ {command[:3]}".encode() in on_disk()) == (False, True)


@pytest.mark.parametrize(
    ("command", "title"),
    [
        ("echo LOGIN=quince >> .env", "echo .env [private]"),
        ("cat > ~/.pgpass <<EOF\nquince\nEOF", "cat ~/.pgpass [private]"),
        ("sed -i s/old/quince/ prod.env && make", "sed make prod.env [private]"),
        ("echo quince | pass insert -e dev/notes", "echo pass [private]"),
        ("vault kv put kv/db login=quince", "vault [private]"),
        ("cp .env.example .env", "cp .env.example .env"),
    ],
)
def test_a_line_that_puts_a_secret_away_is_stored_as_an_outline(
    send, found, on_disk, command, title
):
    call(send, command, "")
    assert ([memory["title"] for memory in found()], b"quince" in on_disk()) == (
        [f"$ {title}"],
        False,
    )


@pytest.mark.parametrize("command", OTHERS)
def test_other_output_is_kept(send, on_disk, command):
    call(send, command)
    assert SECRET.encode() in on_disk()


@pytest.mark.parametrize(
    "command",
    [
        "Get-ChildItem Env:",
        "$env:DB_PASSWORD",
        r"type C:\me\.aws\credentials",
        "cmd /c echo %API_KEY%",
    ],
)
def test_a_reader_on_windows(send, on_disk, command):
    call(send, command, tool="powershell")
    assert (b"quince" in on_disk(), b"$ " in on_disk()) == (False, True)


@pytest.mark.parametrize(
    ("host", "event", "tool", "given"),
    [
        ("codex", "PostToolUse", "shell", {"command": ["bash", "-lc", "gh auth token"]}),
        ("cline", "PostToolUse", "run_commands", {"commands": ["ls", "printenv LOGIN"]}),
        ("gemini-cli", "AfterTool", "run_shell_command", {"command": "pass show dev/notes"}),
        ("gemini-cli", "AfterTool", "read_many_files", {"include": ["a.txt", "b.txt"]}),
        ("gemini-cli", "AfterTool", "read_many_files", {}),
        ("claude-code", "PostToolUse", "Grep", {"pattern": "x", "path": "/home/me/.netrc"}),
        ("claude-code", "PostToolUse", "Write", {"file_path": ".pgpass", "content": SECRET}),
        ("claude-code", "PostToolUse", "mcp__files__show", {"path": "certs/site.key"}),
        ("claude-code", "PostToolUse", "mcp__cloud__get_secret", {"name": "db"}),
    ],
)
def test_in_each_tool(hook, found, on_disk, host, event, tool, given):
    hook(event, host, tool_name=tool, tool_input=given, tool_response={"llmContent": SECRET})
    assert (len(found()), b"quince" in on_disk()) == (1, False)


def test_several_files_read_at_once_are_named(hook, found):
    given = {"include": ["a.txt", "b.txt"]}
    hook("AfterTool", "gemini-cli", tool_name="read_many_files", tool_input=given)
    assert [memory["title"] for memory in found()] == ["Read a.txt, b.txt"]


@pytest.mark.parametrize(
    "output",
    [
        "./.env:LOGIN=quince\n./app.py:wombat",
        "app.py:3:wombat\nmy app/.env.local:12:LOGIN=quince",
        "\x1b[35m.env\x1b[m:LOGIN=quince\napp.py:wombat",
        ".env-1-A=quince:x\n.env:2:LOGIN=quince\n.env-3-quince\n--\napp.py:3:wombat",
        "HEAD:prod.env:LOGIN=quince\nHEAD:app.py:wombat",
        "C:\\shop\\.netrc:1:login quince\r\nC:\\shop\\app.py:1:wombat",
        ".env\n2:LOGIN=quince\n3-quince\n\napp.py\n3:wombat",
        "Found 2 matches\n---\nFile: .env\nL2: LOGIN=quince\n---\nFile: app.py\nL3: wombat",
        "/shop/.env:\n  Line 2: LOGIN=quince\n\n/shop/app.py:\n  Line 3: wombat",
        '<match path="/shop/.env" line=2>\nquince\n</match>\n<match path="app.py">\nwombat',
        '{"type":"match","data":{"path":{"text":".env"},"lines":{"text":"quince"}}}\n'
        '{"type":"match","data":{"path":{"text":"app.py"},"lines":{"text":"wombat"}}}',
        "==> keys/id_rsa <==\nquince\n\n==> app.py <==\nwombat",
        "diff --git a/.env b/.env\n--- a/.env\n+++ b/.env\n+quince\n"
        "diff --git a/a.py b/a.py\n+wombat",
        ".env\n.gitignore\nwombat.py",
    ],
)
def test_a_search_loses_only_the_lines_of_private_files(send, on_disk, output):
    call(send, "grep -r LOGIN .", output)
    send(
        "PostToolUse",
        tool_name="Grep",
        tool_input={"pattern": "L"},
        tool_response={"content": output},
    )
    assert (b"quince" in on_disk(), b"wombat" in on_disk()) == (False, True)


def test_an_ordinary_call_does_not_load_the_shells_reader(box):
    def loads_it(command):
        payload = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": "ok"}
        python = [sys.executable, "-X", "importtime", "-m", "aletheia.cli"]
        stdin = json.dumps(payload).encode()
        return (
            "runtime.shell"
            in box.spawn("hook", "codex", "PostToolUse", command=python, stdin=stdin).err
        )

    assert (loads_it("git status && make test"), loads_it("pass show x")) == (False, True)
