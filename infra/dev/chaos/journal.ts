/** What was done to the stack, and what its clients were told. Times are in ms since the epoch. */
import type { DeadLetterReason } from '#contracts';
import type { Fault } from './schedule.ts';

export type InjectedFault = Fault & {
  from: number;
  to: number;
  /** True for a restart in which the process stopped before its drain timeout. */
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

/** Something that the stack acknowledged storing. `intent` identifies the client's request, across its retries. */
export interface Fact {
  kind: (typeof FACT_KINDS)[number];
  intent: string;
  /** The stored value, usually an id. */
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
  /** How often the viewer reconnected and resumed from an event's id. */
  resumes: number;
  isOver: boolean;
}

export interface ModelCall {
  /** The call's number within the run. The reply to a squad's call includes it: see `markOf`. */
  number: number;
  at: number;
  runner: string;
  /** Identifies what was asked. Two calls share it only if the second repeats the first. */
  question: string;
  /** The name of the budget that pays for the call: a mission's goal, or the tournament. Null if there is none. */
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
  /** Null if NATS did not confirm the publish. The message may have been stored anyway. */
  seq: number | null;
  reason: DeadLetterReason;
  /** The consumers that must each record the message as a dead letter. */
  reporters: string[];
}

export class Journal {
  faults: InjectedFault[] = [];
  acknowledged: Fact[] = [];
  endings: Ending[] = [];
  viewings: Viewing[] = [];
  /** The lines that a bot heard over one connection. */
  hearings: { bot: string; lines: string[] }[] = [];
  calls: ModelCall[] = [];
  budgets: Budget[] = [];
  /** The matches that a client asked to end. */
  cancels: string[] = [];
  /** Mail that was sent under an expired lease, and whether the stack refused it, as it must. */
  staleWrites: { content: string; isRefused: boolean }[] = [];
  /** The lines that an agent was told it had added to its mission's shared file. */
  edits: { goal: string; line: string }[] = [];
  /** The invoice of each payment that reached the bank. The model names each invoice in one tool call only. */
  payments: string[] = [];
  poison: Poison[] = [];
  /** Answers that no client could expect, and services that crashed by themselves. */
  surprises: string[] = [];
  /** Oddities that break no promise, such as a 500. */
  remarks: string[] = [];
  /** Work that was still unfinished at the deadline after the last fault. */
  overdue: string[] = [];
  leftovers: string[] = [];
}

export function markOf({ number }: Pick<ModelCall, 'number'>): string {
  return `[call ${number}]`;
}

/** Describes a match's end, from the fields that both a client's stream and the log have. */
export function outcomeOf(end: { reason: string | null; winner_player: string | null }): string {
  return `${end.reason}, won by ${end.winner_player ?? 'nobody'}`;
}
