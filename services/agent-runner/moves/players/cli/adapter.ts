import type { Tokens } from '#contracts';
import type { AllowList, Environment, ProcessResult } from '../../../process/index.ts';
import type { CliError } from './fault.ts';

/** Replaces a CLI's own instructions, which are about writing code and cost thousands of tokens a move. */
export const SYSTEM_PROMPT = 'You are playing Connect Four. You have no tools. Answer as the message asks.';

/** All that differs between one agent CLI and the next. */
export interface Adapter {
  defaultModel: string;
  packageName: string;
  /** How to give it credentials, as a sentence. */
  loginRemedy: string;
  /** What it inherits from the runner, beyond the basics. */
  variables: AllowList;
  /** The arguments and settings of every call. They decide play, so they go into `config_id`. */
  recipe: object;
  /** Arguments with which a working installation exits with 0, calling no model. */
  selfTest: string[];
  hasCredentials(cli: Cli): Promise<boolean>;
  /** Why the credentials that it has will be refused, where that can be known without a call. */
  loginProblem?(cli: Cli): Promise<string | null>;
  /** Fills the CLI's home for one call, and says how to start it. */
  prepare(call: Call): Promise<Launch>;
  /** Copes with any output, since the CLI may have crashed or been stopped at any point. */
  read(result: ProcessResult, call: Pick<Call, 'home'>): Report | Promise<Report>;
  /** For a CLI whose retries cannot be turned off: whether this line of stdout reports an outage. */
  reportsOutage?(line: string): boolean;
}

/** A CLI as one agent uses it. */
export interface Cli {
  model: string;
  env: Environment & { HOME: string };
  /** Runs the CLI for something other than a move. The result is remembered for a while. */
  query(args: string[]): Promise<ProcessResult>;
}

export interface Call extends Cli {
  /** A new folder that stands in for the one with the user's settings. The CLI runs in an empty one inside it. */
  home: string;
}

export interface Launch {
  args: string[];
  /** Set on top of the allow-listed environment. */
  env: Environment;
}

export interface Usage {
  model?: string;
  tokens?: Tokens;
  costUsd?: number;
}

/** How a reply ended short of an answer: at the token limit, at the provider's filter, or after its reasoning. */
export type Finish = 'length' | 'content_filter' | 'only_reasoning';

/** What a CLI's output says. With neither a reply nor an error, the CLI never got to the end. */
export interface Report extends Usage {
  reply?: string;
  reasoning?: string;
  finish?: Finish;
  error?: CliError;
}
