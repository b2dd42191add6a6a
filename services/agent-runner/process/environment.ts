export type Environment = Record<string, string>;

/** Names of environment variables. A name that ends in `*` matches every variable with that prefix. */
export type AllowList = readonly string[];

/** The variables that any program needs to find its files, its locale and the network. */
export const BASIC_VARIABLES: AllowList = [
  ...['PATH', 'HOME', 'USER', 'LOGNAME', 'TMPDIR', 'TMP', 'TEMP', 'TZ', 'LANG', 'LANGUAGE', 'LC_*'],
  ...['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()]),
  ...['SSL_CERT_FILE', 'SSL_CERT_DIR', 'NODE_EXTRA_CA_CERTS', 'REQUESTS_CA_BUNDLE', 'CURL_CA_BUNDLE'],
  ...['XDG_CACHE_HOME', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_STATE_HOME', 'XDG_RUNTIME_DIR'],
  ...['LD_LIBRARY_PATH', 'DYLD_LIBRARY_PATH'],
];

/** Picks the allowed variables. An empty one counts as unset, because Compose passes unset variables as empty. */
export function pickVariables(env: NodeJS.ProcessEnv, allowed: AllowList): Environment {
  const picked: Environment = {};
  for (const [name, value] of Object.entries(env)) {
    if (value && allowed.some((pattern) => matches(name, pattern))) picked[name] = value;
  }
  return picked;
}

function matches(name: string, pattern: string): boolean {
  return pattern.endsWith('*') ? name.startsWith(pattern.slice(0, -1)) : name === pattern;
}
