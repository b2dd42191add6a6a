import { LRUCache } from 'lru-cache';
import {
  type Environment,
  type ProcessResult,
  runProcess,
  withScratchFolder,
} from '../../../process/index.ts';
import type { Cli } from './adapter.ts';

const QUERY_TIMEOUT_MS = 30_000;
const MAX_CACHED_QUERIES = 8;
const MAX_QUERY_BYTES = 16 * 1024 * 1024;
const SUCCESS_TTL_MS = 10 * 60_000;
/** How long a failed command's result is cached. Short, so that the roster soon shows that the user has logged in. */
const FAILURE_TTL_MS = 15_000;

export function succeeded({ ending }: ProcessResult): boolean {
  return ending.kind === 'exited' && ending.code === 0;
}

/** Runs a CLI's own commands, such as `--version`. Results are cached, because the catalog checks every second. */
export function cachedQuery(program: string, env: Environment): Cli['query'] {
  const cache = new LRUCache<string, ProcessResult, string[]>({
    max: MAX_CACHED_QUERIES,
    ttl: SUCCESS_TTL_MS,
    ttlResolution: 0,
    perf: { now: () => Date.now() },
    async fetchMethod(_key, _stale, { options, context: args }): Promise<ProcessResult> {
      const result = await withScratchFolder((cwd) => {
        const limits = { signal: AbortSignal.timeout(QUERY_TIMEOUT_MS), maxStdoutBytes: MAX_QUERY_BYTES };
        return runProcess({ command: [program, ...args], cwd, env, input: '', ...limits });
      });
      if (!succeeded(result)) options.ttl = FAILURE_TTL_MS;
      return result;
    },
  });
  return (args) => cache.forceFetch(args.join(' '), { context: args });
}
