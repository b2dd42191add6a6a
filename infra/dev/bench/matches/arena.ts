import { Pool } from 'undici';
import { MATCH_LOG, type MatchEvent, type MatchSummary, RESULT_LOG, startResponseSchema } from '#contracts';
import { Bus, childController, createLogger, EventLog } from '#kit';
import type { PrivateRunner, PrivateStack } from '../../../cli/demo/private-stack.ts';
import { CpuProfile } from '../measure/cpu-profile.ts';
import { withStack } from '../measure/with-stack.ts';

const CONNECTIONS = 16;
const MAX_WAIT_FOR_RESULT_MS = 120_000;

/** A stack for matches, with default settings and no analyst. The caller starts the runners. */
export class Arena {
  readonly stack: PrivateStack;
  /** A connection pool, since `fetch` would use a large part of the CPU that is being measured. */
  readonly #gateway: Pool;
  readonly #bus: Bus;
  readonly #closing = childController();
  /** By match id: a result that arrived before `play` asked for it, or the callback with which `play` awaits one. */
  readonly #results = new Map<string, MatchSummary | ((match: MatchSummary) => void)>();

  private constructor(stack: PrivateStack) {
    this.stack = stack;
    this.#gateway = new Pool(stack.url, { connections: CONNECTIONS });
    this.#bus = new Bus([stack.natsUrl], 'bench', createLogger('bench', 'error'));
  }

  static use<Value>(use: (arena: Arena) => Promise<Value>): Promise<Value> {
    return withStack('matches', async (stack) => {
      const arena = new Arena(stack);
      try {
        await arena.#listenForResults();
        return await use(arena);
      } finally {
        arena.#closing.abort();
        await Promise.all([arena.#bus.close(), arena.#gateway.destroy()]);
      }
    });
  }

  /** Starts a match of an agent against itself, through the gateway. */
  async start(agent: string): Promise<string> {
    const { statusCode, body } = await this.#gateway.request({
      method: 'POST',
      path: '/api/game/start',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ agent_a: agent, agent_b: agent }),
    });
    if (statusCode !== 200) throw new Error(`A match was not started: ${await body.text()}`);
    return startResponseSchema.parse(await body.json()).game_id;
  }

  /** Plays a match, and resolves once history has stored it. Throws if it ended by a forfeit or was cancelled. */
  async play(agent: string): Promise<MatchSummary> {
    const id = await this.start(agent);
    const match = await new Promise<MatchSummary>((resolve, reject) => {
      const early = this.#results.get(id);
      if (typeof early === 'object') return resolve(early);
      this.#results.set(id, resolve);
      setTimeout(() => reject(new Error(`Match ${id} was never stored.`)), MAX_WAIT_FOR_RESULT_MS).unref();
    });
    this.#results.delete(id);
    if (match.reason !== 'connect_four' && match.reason !== 'draw')
      throw new Error(`Match ${id} ended by ${match.reason}: ${match.detail}`);
    return match;
  }

  /** Calls `onEvent` for every match event while `work` runs. */
  async whileListening<Value>(
    onEvent: (event: MatchEvent) => void,
    work: () => Promise<Value>,
  ): Promise<Value> {
    const heard = childController(this.#closing.signal);
    await listen(new EventLog(this.#bus, MATCH_LOG), heard.signal, onEvent);
    return work().finally(() => heard.abort());
  }

  profile(runners: readonly PrivateRunner[]): CpuProfile {
    const { processes, supervisor_pid } = this.stack.status();
    return new CpuProfile([
      ...processes,
      ...runners.map(({ pid }) => ({ name: 'agent-runner', pid })),
      { name: 'agora up', pid: supervisor_pid ?? Number.NaN, isAlone: true },
      { name: 'bench', pid: process.pid, isAlone: true },
    ]);
  }

  #listenForResults(): Promise<void> {
    return listen(new EventLog(this.#bus, RESULT_LOG), this.#closing.signal, (event) => {
      if (event.type !== 'agora.result.recorded') return;
      const waiting = this.#results.get(event.subject);
      if (typeof waiting === 'function') waiting(event.data);
      else this.#results.set(event.subject, event.data);
    });
  }
}

/** Resolves once the subscription is active on the server, which a request sent after it proves. */
function listen<Event>(
  log: EventLog<Event>,
  signal: AbortSignal,
  hear: (event: Event) => void,
): Promise<void> {
  return new Promise((resolve) => {
    void log.listen('*', signal, {
      onEvent: ({ event }) => hear(event),
      onListening: () => log.range().then(() => resolve()),
    });
  });
}
