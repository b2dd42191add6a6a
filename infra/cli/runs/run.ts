/** What `agora tournament`, `agora exam` and `agora compare` have in common. Each of them starts and steers a run. */
import type { z } from 'zod';
import type { ApiClient, PaperFormat, RunKind, TournamentView } from '#contracts';
import { commandText } from '../terminal/command-text.ts';

export type RunView = Pick<
  TournamentView,
  'id' | 'status' | 'reason' | 'voided' | 'spend' | 'max_cost_usd' | 'max_calls' | 'waiting'
>;

export interface Output {
  json?: boolean;
  format?: PaperFormat;
  detach?: boolean;
}

/** The parts that differ between the kinds of run. */
export interface Run<View extends RunView, Options extends Output = Output> {
  kind: RunKind;
  viewSchema: z.ZodType<View>;
  progressText(view: View): string;
  /** The results as they stand. */
  resultText(view: View): string;
  /** Prints the results for `--json` or `--format`. By default, the view is printed as JSON. */
  printData?(view: View, options: Options): void;
  /** The options that a suggested `resume` or `follow` must repeat, because the run does not store them. */
  optionsToRepeat?(options: Options): string[];
  /** Runs after the results of a run that was followed have been printed. */
  afterFollow(api: ApiClient, view: View, options: Options): Promise<void>;
}

export const COMMAND_NAMES: Record<RunKind, string> = {
  tournament: 'tournament',
  exam: 'exam',
  comparison: 'compare',
};

/** A command to suggest, such as "agora compare resume <id>". */
export function runCommandText(kind: RunKind, words: string): string {
  return commandText(`${COMMAND_NAMES[kind]} ${words}`);
}

/** Whether stdout must hold nothing but the results. */
export function isDataOutput({ json, format }: Output): boolean {
  return Boolean(json || format);
}
