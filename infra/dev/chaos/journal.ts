/** What was done to the stack, and what its clients were told. Times are in ms since the epoch. */
import type { DeadLetterReason } from '#contracts';
import type { Fault } from './schedule.ts';

export type Inflicted = Fault & {
  from: number;
  to: number;
  /** It was a restart, and the part ended before its time to drain was up. */
  isDrained: boolean;
};

export const FACT_KINDS = [
  'match',
  'move',
  'tournament',
  'mission',
  'task',
  'mail',
  'checkpoint',
  'line',
  'a2a-message',
] as const;

/** Something that was stored. A client asks for each `intent` once, however often it has to send it. */
export interface Fact {
  kind: (typeof FACT_KINDS)[number];
  intent: string;
  /** What it became: as a rule its id. */
  value: string;
}

export const ENDING_KINDS = ['match', 'tournament', 'mission', 'a2a-task'] as const;

export interface Ending {
  kind: (typeof ENDING_KINDS)[number];
  id: string;
  state: string;
}

export interface Viewing {
  kind: 'match' | 'mission';
  id: string;
  frames: { event: string; data: unknown }[];
  /** How often it came back with an event's id. */
  resumes: number;
  isOver: boolean;
}

export interface ModelCall {
  /** Counts the run's calls. A squad's reply bears it as a mark. */
  number: number;
  at: number;
  runner: string;
  /** The same for two calls only if the second repeats the first. */
  question: string;
  /** The budget that pays for it. */
  account: string | null;
}

/** From `at` on, an account may pay for this many calls, and for `underWay` more that had begun by then. */
interface Budget {
  account: string;
  at: number;
  calls: number;
  underWay: number;
}

export interface Poison {
  stream: string;
  subject: string;
  /** Null when NATS did not confirm it. It may be there all the same. */
  seq: number | null;
  reason: DeadLetterReason;
  /** The consumers that must each set it aside. */
  reporters: string[];
}

export interface Journal {
  faults: Inflicted[];
  acknowledged: Fact[];
  endings: Ending[];
  viewings: Viewing[];
  /** The lines that a bot heard over one connection. */
  hearings: { bot: string; lines: string[] }[];
  calls: ModelCall[];
  budgets: Budget[];
  /** The matches that a client asked to end. */
  cancels: string[];
  /** Mail sent under a lease that had passed to a later turn. */
  staleWrites: { content: string; isRefused: boolean }[];
  /** The lines that an agent was told it had added to its mission's shared file. */
  edits: { goal: string; line: string }[];
  /** The invoice of each payment that reached the bank. The model names each invoice in one tool call only. */
  payments: string[];
  poison: Poison[];
  /** Answers that no client could expect, and services that crashed by themselves. */
  surprises: string[];
  /** Worth reading, though no promise is broken: a 500, say. */
  remarks: string[];
  /** What had not ended when the time after the last fault was up. */
  overdue: string[];
  leftovers: string[];
}

export function newJournal(): Journal {
  return {
    faults: [],
    acknowledged: [],
    endings: [],
    viewings: [],
    hearings: [],
    calls: [],
    budgets: [],
    cancels: [],
    staleWrites: [],
    edits: [],
    payments: [],
    poison: [],
    surprises: [],
    remarks: [],
    overdue: [],
    leftovers: [],
  };
}

export function markOf({ number }: Pick<ModelCall, 'number'>): string {
  return `[call ${number}]`;
}

/** How a match ended, in the words that a client and the log have in common. */
export function outcomeOf(end: { reason: string | null; winner_player: string | null }): string {
  return `${end.reason}, won by ${end.winner_player ?? 'nobody'}`;
}
