"""Which programs take or print a secret. Flags that name one, such as `--token`, need no row.

A key lists programs with commas between them. `docker login` is `docker` with `login` later on.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_MYSQL = (
    "mysql,mysqldump,mysqladmin,mysqlimport,mysqlcheck,mysqlshow,mysqlpump,mysqlbinlog,mysqlsh,"
    "mariadb,mariadb-dump,mariadb-admin"
)

#: The secret is the next word, or is joined to the flag: `-p SECRET`, `-pSECRET`.
FLAGS = {
    "sshpass,mycli,cqlsh,cypher-shell,beeline,hydra,rabbitmqadmin,useradd,usermod": "-p",
    "mongo,mongosh,mongodump,mongorestore,mongoexport,mongoimport,mongostat,mongotop": "-p",
    "docker login,podman login,buildah login,nerdctl login,skopeo login,oras login": "-p",
    "helm login,crane login,oc login,cf login,fly login,az login,az sql,az mysql,az postgres": "-p",
    "redis-cli,valkey-cli,keydb-cli,redis-benchmark": "-a auth AUTH",
    "ldapsearch,ldapadd,ldapmodify,ldapdelete,ldapwhoami,ldapcompare,ldapmodrdn": "-w",
    "ldappasswd": "-w -s -a",
    "sqlcmd,bcp,osql,isql,tsql,mssql-cli,mosquitto_pub,mosquitto_sub,ipmitool": "-P",
    "zip,unzip,zipcloak": "-P",
    "openssl": "-k -K -passin -passout -hmac",
    "ssh-keygen": "-N -P",
    "plink,pscp,psftp,putty": "-pw",
    "security add-generic-password,security add-internet-password": "-w",
    "security unlock-keychain,security create-keychain,security import": "-p -P",
    "snmpwalk,snmpget,snmpset,snmpbulkwalk": "-c -A -X",
    "nuget,choco": "-k",
    "twine,poetry publish,uv publish,rdesktop,wmic,psexec,rcon,mcrcon": "-p",
    "signtool": "/p",
    "mvn,gradle,sonar-scanner": "-Dsonar.login",
    "op": "--session",
    "aws put-parameter": "--value",
    "influx,doctl,vercel,flyctl,codecov": "-t",
    "netlify": "--auth",
    "composer": "github-oauth.github.com",
    "rclone": "secret_access_key client_secret pass obscure",
    "gh secret": "-b --body",
    "az secret,az keyvault": "--value",
    "aws secretsmanager": "--secret-string",
    "vault": "login unseal",
    "cargo,wandb": "login",
    "snyk": "auth",
    "mysqladmin,nmcli": "password",
    "neo4j-admin": "set-initial-password",
    "cloudflared service": "install",
    "ngrok": "authtoken add-authtoken",
}
#: The secret is only ever joined to the flag.
JOINED = {
    _MYSQL: "-p",
    "7z,7za,7zz,7zr,rar,unrar": "-p -hp",
    "xfreerdp,wlfreerdp": "/p:",
    "cmdkey": "/pass:",
}
#: The flag's value is a user, one of `:`, `%` and `,`, and then the secret.
USERS = {
    "curl": "-u --user -U --proxy-user -E --cert",
    "http,https,xh": "-a --auth",
    "smbclient,rpcclient,smbget,smbcacls,net": "-U --user",
    "lftp,etcdctl": "-u --user",
    "ab": "-A -P",
    "skopeo,podman,buildah": "--creds --src-creds --dest-creds",
}
#: The flag's value is a name, `=` and then the secret.
PAIRS = {"kubectl secret,oc secret": "--from-literal", "curl": "-b --cookie"}
#: The secret is so many words after this one, flags apart: `cf auth USER SECRET`.
POSITIONS = {
    "cf": ("auth", 2),
    "net": ("user", 2),
    "dotnet user-secrets,pulumi config": ("set", 2),
    "mc alias": ("set", 4),
}
#: With this word, the secret is the command's last.
LAST = {
    "htpasswd": "-b -bc -cb -nb -bn -bB -Bb -nbB -Bbn -bnB -nBb -Bbc -bBc -cbB -bcB -bm -bs",
    "mosquitto_passwd": "-b",
    "rabbitmqctl": "add_user change_password authenticate_user",
    "wpa_passphrase": "wpa_passphrase",
}

#: Elsewhere `-p` and `-k` often take a password or a key. For these programs they never do.
INNOCENT = """mkdir cp install ssh scp sftp rsync psql pg_dump pg_restore pg_isready redis-cli
    claude codex gemini qwen copilot cursor-agent git cargo tsc pytest mypy go make patch ps kill
    lsof nc nmap netstat ss tar sort du df grep rg sed diff read time xargs curl wget jq tmux gradle
    mvn dotnet kubectl mktemp journalctl unittest coverage nix nix-shell conda xcode-select"""
#: Nor for these, up to the name of the program that they start.
LAUNCHERS = "sudo env npx bunx pnpx npm pnpm yarn bun node uv uvx pipx docker podman docker-compose"
SUBCOMMANDS = "run exec dlx x tool compose container"

#: All that these print may be a secret.
_VAULTS = """pass gopass passage op bw bws rbw lpass dcli keeper keepassxc-cli vault bao secret-tool
    keyring kwallet-query sops doppler infisical chamber berglas teller envchain dotenvx credstash
    ejson agenix aws-vault saml2aws oathtool pwgen ansible-vault get-secret get-credential
    get-storedcredential get-azkeyvaultsecret get-azaccesstoken get-secsecretvalue
    convertfrom-securestring"""
#: These print one when one of these words is among their arguments.
_PRINTING_WORDS = {
    "security": "find-generic-password find-internet-password dump-keychain export",
    "gpg,gpg2": "-d --decrypt -dq -qd --export-secret-keys --export-secret-subkeys",
    "age,rage": "-d --decrypt",
    "openssl": "-d -decrypt rand genrsa genpkey rsa ec pkey pkcs8 pkcs12 passwd",
    "git": "credential credential-store credential-cache credential-manager credential-osxkeychain"
    " credential-libsecret secret",
    "gh,glab": "-t",
    "heroku": "config config:get config:set releases:info authorizations:create",
    "kubectl,oc,k": "--raw --flatten whoami",
    "aws": "configure assume-role assume-role-with-web-identity get-function-configuration",
    "terraform,tofu,terragrunt": "output pull console",
    "pulumi,helm": "get",
    "docker,podman,docker-compose": "inspect config",
    "npm,pnpm,yarn": "token",
    "rails,rake": "credentials:show credentials:fetch secrets:show secret",
    "dotnet": "user-secrets",
    "direnv": "export dump",
    "launchctl": "getenv",
    "systemctl,tmux": "show-environment showenv",
    "systemd-creds": "decrypt cat",
    "mise": "env",
    "dotenv": "list get -p",
    "rclone": "dump show reveal",
    "nmcli": "-s --show-secrets show-password",
    "wg": "genkey genpsk showconf",
}
#: And these when a part of a subcommand is one of `_SUBJECTS`, as in `print-access-token`.
_CLOUDS = """aws gcloud az oci ibmcloud doctl kubectl oc k kubeadm gh glab heroku fly flyctl vercel
    netlify railway wrangler firebase supabase pulumi databricks argocd cf consul nomad turso sst"""
_SUBJECTS = """secret secrets secretsmanager token tokens password credential credentials key keys
    decrypt decryption parameter parameters env variable variables appsettings connection sas"""
#: Whether these list variables depends on their arguments.
LISTERS = frozenset(("printenv", "env", "set", "export", "declare", "typeset", "readonly"))
#: A helper or a generator of keys has one of these in its name.
_HELPERS = ("git-credential-", "docker-credential-", "age-keygen")

_ALWAYS, _BY_SUBJECT = frozenset(_VAULTS.split()), frozenset(_CLOUDS.split())
_BY_WORD = {name: words for key, words in _PRINTING_WORDS.items() for name in key.split(",")}


def prints_secrets(program: str, args: "Sequence[str]") -> bool:
    """`program` is in lower case, without its folder."""
    if program in _ALWAYS or program.startswith(_HELPERS):
        return True
    if program in _BY_WORD and not set(_BY_WORD[program].split()).isdisjoint(args):
        return True
    if program not in _BY_SUBJECT:
        return False
    signs = str.maketrans("-:/,.", "     ")
    words = (word.lower().translate(signs) for word in args if " " not in word)
    return not set(" ".join(words).split()).isdisjoint(_SUBJECTS.split())
