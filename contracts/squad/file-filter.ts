/**
 * Decides which of a user's files are copied into a mission, and so may reach a model's provider. The CLI and the
 * dashboard both use it. Paths are relative to one top folder, use forward slashes, and end in a slash for a folder.
 */
import ignore, { type Ignore } from 'ignore';

/** How many bytes from the start of a file to give to `whyLeftOut`, which searches them for a private key. */
export const KEY_SEARCH_BYTES = 16 * 1024;

export const LEFT_OUT_LABELS = {
  secret: 'may hold secrets',
  ignored: 'ignored by git',
  tooling: 'version control or packages',
};
export type LeftOutReason = keyof typeof LEFT_OUT_LABELS;

/** Patterns in .gitignore syntax, matched case-insensitively. */
const SECRET_PATTERNS = `
  .env* *.env .dev.vars .secret .secrets secrets/ secret.* secrets.* .secrets.* *[._-]secrets.*
  mcp.json *[._-]mcp.json mcp[_-]config.json *mcp_settings.json claude_desktop_config.json .claude.json
  **/.claude/settings.local.json **/.codex/config.toml **/.gemini/settings.json **/.continue/config.* .aider.conf.yml
  oauth_creds.json api[_-]key.txt api[_-]keys.txt api[_-]keys.json token.txt token.pickle kaggle.json **/huggingface/token
  local.settings.json local_settings.py wp-config.php .databrickscfg rclone.conf .oci/ .m2/ .gem/ .sentryclirc .vault[_-]pass*
  *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.keytab *.ovpn id_rsa* id_dsa* id_ecdsa* id_ed25519*
  .ssh/ .gnupg/ .aws/ .azure/ .kube/ **/.docker/config.json **/.config/gcloud/ **/.config/gh/ kubeconfig *.kubeconfig
  .npmrc .yarnrc.yml .pypirc .netrc _netrc .pgpass .my.cnf .htpasswd .git-credentials .dockercfg .s3cfg .boto .vault-token
  credentials .credentials *credentials.json credentials.y*ml credentials.toml credentials.csv credentials.xml
  credentials.ini credentials.txt client_secret*.json *service*account*.json *-key.json *adminsdk*.json auth.json token.json
  *.tfstate *.tfstate.* *.tfvars *.tfvars.json .terraformrc .*_history
  !*.example !*.sample !*.template !*.dist !*.example.* !*.sample.* !*.template.* !*.pub`;

const SECRETS = ignore({ allowRelativePaths: true }).add(SECRET_PATTERNS.trim().split(/\s+/));
const TOOLING = ignore({ allowRelativePaths: true }).add(['.git', '.hg', '.svn', 'node_modules']);
/** Matches a PEM header followed by key data, also in a JSON string. Code that only mentions the header is fine. */
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----[\s\S]{1,200}?[A-Za-z0-9+/]{40}/;
/** A well-known provider's prefix, then a long text with a digit and both cases, which placeholders lack. */
const PROVIDER_KEY =
  /\b(sk-|sk_live_|gh[opsu]_|github_pat_|xox[abp]-|xai-|gsk_|hf_|npm_|AIza)(?=[\w-]{32})(?=[\w-]*\d)(?=[\w-]*[a-z])[\w-]*[A-Z]/;
const CONFIG_FILE = /(?<!\.(example|sample|template))\.(jsonc?|ya?ml|toml|ini|cfg|conf|properties)$/i;
/** A setting with a secret's name, whose value is long, has a digit, and is neither a variable nor a version. */
const SECRET_SETTING =
  /(api.?key|access.?key|token|secret|password|authorization)["']? *[:=] *["']?(Bearer |Basic )?(?!\d+\.)(?=[\w+/.-]{12})[\w+/.-]*\d/i;
const AGENTS_FILE = /agora[^/]*\.ya?ml$/i;
const MCP_SERVERS = /mcp_?servers/i;
const HEADERS_OR_ENV = /\b(headers|env)["']? *[:=\]]/;

/** Whether the start of a file shows a key, or settings in which keys are usually written. */
function showsSecret(path: string, start: string): boolean {
  if (PRIVATE_KEY.test(start) || PROVIDER_KEY.test(start)) return true;
  if (!CONFIG_FILE.test(path)) return false;
  const definesAgents = AGENTS_FILE.test(path) || MCP_SERVERS.test(start);
  return SECRET_SETTING.test(start) || (definesAgents && HEADERS_OR_ENV.test(start));
}

export class FileFilter {
  readonly #ignored: Ignore = ignore({ ignorecase: false, allowRelativePaths: true });
  readonly #asked: readonly string[];

  /** `asked` lists the paths that the user named. Such a file is always copied, and such a folder skips .gitignore. */
  constructor(asked: readonly string[] = []) {
    this.#asked = asked.toSorted((a, b) => b.length - a.length);
  }

  /** Adds a .gitignore that lies in `folder`. Later rules win, so add a folder's before those of its subfolders. */
  addIgnoreFile(folder: string, text: string): void {
    const lines = text.replace(/^\uFEFF/, '').split(/\r?\n/);
    const patterns = lines.filter((line) => line.trim() !== '' && !line.startsWith('#'));
    this.#ignored.add(patterns.map((pattern) => fromTop(folder, pattern)));
  }

  /** The reason to leave a file out, or null to copy it. `start` is the beginning of the file's text. */
  whyLeftOut(path: string, start = ''): LeftOutReason | null {
    const asked = this.#asked.find((each) => each === path || (each.endsWith('/') && path.startsWith(each)));
    const rest = path.slice(asked?.length ?? 0);
    if (rest === '') return null;
    if (TOOLING.ignores(rest)) return 'tooling';
    if (SECRETS.ignores(rest) || showsSecret(rest, start)) return 'secret';
    return asked === undefined && this.#ignored.ignores(path) ? 'ignored' : null;
  }

  /** Whether something in a folder was asked for, so that the folder must be entered even if it is left out. */
  leadsToAsked(folder: string): boolean {
    return this.#asked.some((path) => path.startsWith(folder));
  }
}

/** Rewrites a pattern of a nested .gitignore as one of the top folder, so that one list holds all the rules. */
function fromTop(folder: string, line: string): string {
  const negation = line.startsWith('!') ? '!' : '';
  // The library lets `a/**/` match `a` itself, and git does not.
  const pattern = line.slice(negation.length).replace(/(^|\/)\*\*\/$/, '$1**/*/');
  const isAnchored = pattern.trimEnd().slice(0, -1).includes('/');
  const base = folder.replace(/[\\*[\]]/g, '\\$&');
  return `${negation}/${base}${isAnchored ? pattern.replace(/^\//, '') : `**/${pattern}`}`;
}
