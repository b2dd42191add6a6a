/** Filters the user's environment for each process. Runners get nearly all, since a model key may have any name. */

const BASICS = /^(PATH|HOME|USER|TMPDIR|TZ|LANG|LC_\w+|(DY)?LD_LIBRARY_PATH|SSL_CERT_(FILE|DIR))$/;
const NODE = /^NODE_(ENV|OPTIONS|EXTRA_CA_CERTS)$/;
const TRACING = /^OTEL_/;
const HARMLESS_SETTINGS = /^AGORA_(?!.*(TOKEN|PASSWORD|SECRET|KEY|DATABASE_URL))/;
const INSTALLERS = /^(\w+_PROXY|\w+_CA_BUNDLE|(CONDA|MAMBA|PIXI|RATTLER|XDG|APT)_?\w*)$/i;

/** Agora's own credentials. A runner does not need them, and must not pass them to the agents that it starts. */
const AGORA_SECRETS =
  /^(AGORA_(PLAYGROUND_)?TOKEN|AGORA_NATS_\w+_PASSWORD|(AGORA_A2A_)?DATABASE_URL|MONGODB_URL)$/;

export function serverEnv(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return filter(env, (name) => BASICS.test(name));
}

export function installerEnv(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return filter(env, (name) => BASICS.test(name) || INSTALLERS.test(name));
}

/** The basics, OpenTelemetry's variables, Agora's settings that hold no secret, and the named extras. */
export function serviceEnv(env: NodeJS.ProcessEnv, extras: readonly string[] = []): NodeJS.ProcessEnv {
  const allowed = [BASICS, NODE, TRACING, HARMLESS_SETTINGS];
  return filter(env, (name) => extras.includes(name) || allowed.some((pattern) => pattern.test(name)));
}

export function runnerEnv(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return filter(env, (name) => !AGORA_SECRETS.test(name));
}

function filter(env: NodeJS.ProcessEnv, keep: (name: string) => boolean): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => keep(name)));
}
