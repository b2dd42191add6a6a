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
  /** The program's file descriptor 3: a channel that closes when we die, or one of our own descriptors. */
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
  /** After this long it is hurried, by closing its channel. */
  patienceMs?: number;
  /** After this long it is killed. */
  graceMs: number;
}

/** Whatever takes on work stops first, then what records that work, then the servers beneath them. */
export const STOP_STAGES = ['intake', 'core', 'server'] as const;
export type StopStage = (typeof STOP_STAGES)[number];
