import {
  type Environment,
  type ProcessResult,
  runProcess,
  withScratchFolder,
} from '../../../process/index.ts';
import type { Cli } from './adapter.ts';

const QUERY_TIMEOUT_MS = 30_000;
const MAX_QUERY_BYTES = 16 * 1024 * 1024;
const SUCCESS_TTL_MS = 10 * 60_000;
/** Short, so that the roster soon shows that the user has logged in. */
const FAILURE_TTL_MS = 15_000;

export function succeeded({ ending }: ProcessResult): boolean {
  return ending.kind === 'exited' && ending.code === 0;
}

/** Asks a CLI about itself. Diagnosis comes round every few seconds, so results are remembered. */
export function cachedQuery(program: string, env: Environment): Cli['query'] {
  const cache = new Map<string, { result: Promise<ProcessResult>; expiresAt: number }>();

  return async (args) => {
    const key = args.join(' ');
    const known = cache.get(key);
    if (known && Date.now() < known.expiresAt) return known.result;

    const result = withScratchFolder((cwd) =>
      runProcess({
        command: [program, ...args],
        cwd,
        env,
        input: '',
        signal: AbortSignal.timeout(QUERY_TIMEOUT_MS),
        maxStdoutBytes: MAX_QUERY_BYTES,
      }),
    );
    const entry = { result, expiresAt: Number.POSITIVE_INFINITY };
    cache.set(key, entry);
    const ttlMs = await result.then(
      (settled) => (succeeded(settled) ? SUCCESS_TTL_MS : FAILURE_TTL_MS),
      () => 0,
    );
    entry.expiresAt = Date.now() + ttlMs;
    return result;
  };
}
