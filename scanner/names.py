"""What the name of a variable, a key, a header, a flag or a file says about its value."""

import re

from aletheia.scanner import values


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


#: A secret's name holds one of these, in lower case.
CLUES = _words(
    "pass pw secret token key cred auth cookie pat pin dsn sig sess salt sk bearer jwt otp"
)

#: These may end a longer word, as in `PGPASSWORD`.
_ENDINGS = tuple(
    _words("""password passwords passwd passphrase passcode secret token apikey apikeys accesskey
        secretkey privatekey masterkey authkey appkey credential credentials dbpass sshpass dbpwd
        storepass keypass requirepass masterauth bindpw rootpw""")
)
_SURE = _words("pass pwd pw pat pin psk otp secrets creds cookie authorization bearer")
_DOUBTFUL = _words("key keys tokens auth session sessionid sig signature salt sk dsn jwt cookies")
#: After a secret's name, these make it something about the secret: `token_file`, `apiKeyHelper`.
_ABOUT = _words("""file files path paths dir url uri endpoint host port name names id ids type kind
    length len size count limit budget usage max min ttl timeout expiry expires expiration at ms
    env var vars helper command cmd stdin fd prompt policy mode method methods provider store
    storage enabled required header prefix field format scope scopes source server user username
    rate through manager scanning scan check reset error arn ref version region pattern regex
    json toml yml yaml md txt py js ts tsx go rs sh lock""")
#: Before it, these do: `max_token`, `--no-password`, `sort_key`.
_OTHER = _words("max min num no use has is require ask skip show enable disable")
_OTHER_TOKENS = _words("next page eos bos pad cancellation")
_OTHER_KEYS = _words("""primary foreign sort cache partition public pub hot short shortcut map row
    object unique lookup group index idempotency project translation meta ctrl alt shift host""")

_PRIVATE_FILES = _words(""".netrc _netrc .npmrc .yarnrc .yarnrc.yml .pypirc .pgpass .my.cnf
    .s3cfg .boto .dockercfg .dev.vars .flaskenv .authinfo .terraformrc .databrickscfg .claude.json
    .bashrc .zshrc .zshenv .bash_profile .zprofile .profile .bash_history .zsh_history kubeconfig
    .htpasswd auth.json rclone.conf wp-config.php local.settings.json aletheia.local.toml""")
_PRIVATE_ENDINGS = _words(
    "env pem key p8 p12 pfx ppk jks keystore kdbx tfvars tfstate token secret"
)
_PRIVATE_FOLDERS = _words(".ssh .gnupg .aws .azure .kube .password-store .secrets secrets")
_PRIVATE_PATHS = ("/.docker/config.json", "/gh/hosts.yml", "/etc/shadow", "/environ")
#: A file with one of these endings holds data, and is what its name says: `api_token.txt`.
_DATA = _words("txt json yaml yml toml ini cfg conf properties xml csv")


def _split(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name[-80:])]


def certainty(name: str) -> int:
    """2 if a value of this name is a secret, 1 if it may be one, and 0 if the name says nothing."""
    lower = name.lower()
    if not any(clue in lower for clue in CLUES):
        return 0
    if name.endswith(("_AUTH", ":_auth")) or name == "_auth":  # Redis, Neo4j and npm
        return 2 if _OTHER.isdisjoint(_split(name)) else 0
    words = _split(name)
    if words[-2:] == ["secret", "id"] and not name.startswith("-"):  # Vault's AppRole
        return 2
    if not words or words[-1] in _ABOUT or name.startswith(("env_", "envKey")):
        return 0
    pairs = zip(["", *words], words, strict=False)
    return max(_of_word(before, word, last=word == words[-1]) for before, word in pairs)


def _of_word(before: str, word: str, *, last: bool) -> int:
    if before in _OTHER or (word in ("key", "keys") and before in _OTHER_KEYS):
        return 0
    if word == "token" and before in _OTHER_TOKENS:
        return 0
    if word.endswith(_ENDINGS) or (before + word).endswith(("apikey", "apikeys", "secretkey")):
        return 2
    if word in _SURE or (word == "key" and before) or (word, before) == ("auth", "basic"):
        return 2 if last else 1
    return int(word in _DOUBTFUL)


def is_secret(name: str, value: str) -> bool:
    level = certainty(name)
    if not level or not values.is_literal(value) or values.is_path(value):
        return False
    return level == 2 or values.is_opaque(value)


def is_store(name: str) -> bool:
    """Is it a table of secrets, such as `credentials`? A server called `secret-sauce` is none."""
    stores = ("credentials", "secrets", "passwords", "tokens", "keys", "apikeys", "creds", "auth")
    return "".join(_split(name)[-1:]) in stores and certainty(name) > 0


def is_about(name: str) -> bool:
    """Does it tell of a secret without being one, as `type` and `token_file` do?"""
    return "".join(_split(name)[-1:]) in _ABOUT


def is_private_file(path: str) -> bool:
    """Does a file at this path hold little but secrets?"""
    whole = f"/{path}".replace("\\", "/").lower()
    *folders, name = whole.split("/")
    name = name.rstrip("~").removesuffix(".bak").removesuffix(".backup").removesuffix(".old")
    stem, dot, ending = name.rpartition(".")
    if name in _PRIVATE_FILES or name.startswith(".env") or whole.endswith(_PRIVATE_PATHS):
        return True
    if dot and (ending in _PRIVATE_ENDINGS or stem.endswith((".env", ".tfvars"))):
        return True
    if stem and ending not in _DATA:
        return False
    if not _PRIVATE_FOLDERS.isdisjoint([*folders, name]) or name.startswith("id_"):
        return True
    # A word alone, such as the `PASSED` of a test, is no file's name.
    is_path = bool(dot or folders[1:]) and " " not in name
    is_account = "service" in name and "account" in name and ending == "json"
    return "credentials" in name or is_account or (is_path and certainty(stem or name) == 2)


def is_vault_tool(name: str) -> bool:
    """Does the name of a server's tool say that it hands out secrets, as `get_secret` does?"""
    lower = name.lower()
    stores = ("secret", "password", "credential", "bitwarden", "keychain", "keyring", "doppler")
    return any(word in lower for word in stores) or lower.endswith(("token", "api_key", "_env"))
