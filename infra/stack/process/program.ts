import type { LogLine, OutputStream } from '../logs/log-line.ts';

/** All that is needed to run one service or server, and to run it again. */
export interface Program {
  /** The service's or server's name, which replicas share. */
  name: string;
  /** Tells replicas apart in logs. */
  label: string;
  command: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  user?: { uid: number; gid: number };
  /** The program's file descriptor 3: an IPC channel that closes if the supervisor dies, or an open file. */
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
 * Runners stop first, while everything that their calls need is still up. The gateways follow, then the
 * services that record the work, and then the servers beneath them.
 */
export const STOP_STAGES = ['runner', 'intake', 'core', 'server'] as const;
export type StopStage = (typeof STOP_STAGES)[number];
