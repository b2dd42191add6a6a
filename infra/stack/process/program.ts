import type { LogLine, OutputStream } from '../logs/log-line.ts';

/** All that is needed to run one service or server, and to run it again. */
export interface Program {
  /** The service's or server's name, which replicas share. */
  name: string;
  /** The name in logs, which tells replicas apart, such as `agent-runner-2`. */
  label: string;
  command: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  user?: { uid: number; gid: number };
  /**
   * The program's file descriptor 3. For a service, an IPC channel that closes if the supervisor dies. For Postgres
   * under root, its open data folder, which the user `nobody` may be unable to reach by path.
   */
  fd3?: 'ipc' | number;
  stop: StopRule;
  /** Resolves if the program is ready now, and rejects with the reason if not. */
  probe(): Promise<void>;
  readyWithinMs: number;
  parseLine(line: string, stream: OutputStream): LogLine;
}

interface StopRule {
  stage: StopStage;
  signal: 'SIGTERM' | 'SIGINT';
  /** The program gets SIGKILL after this long. The timer restarts whenever it reports unfinished work. */
  graceMs: number;
}

/**
 * The order in which programs stop. Runners go first, while all that their calls need is still up. Then come the
 * gateways (`intake`), the other services (`core`), and last NATS and the databases.
 */
export const STOP_STAGES = ['runner', 'intake', 'core', 'server'] as const;
export type StopStage = (typeof STOP_STAGES)[number];
