import type { AllowList, Environment, ProcessResult } from '../../../process/index.ts';
import type { Response } from '../player.ts';
import type { CliError } from './fault.ts';

/** The system prompt that replaces a CLI's own, which is about writing code and costs thousands of tokens a move. */
export const SYSTEM_PROMPT = 'You are playing Connect Four. You have no tools. Answer as the message asks.';

/** Everything that is specific to one vendor's CLI. */
export interface Adapter {
  defaultModel: string;
  packageName: string;
  /** A sentence that tells the user how to log the CLI in. */
  loginRemedy: string;
  /** The environment variables, such as an API key, that can each stand in for the CLI's stored login. */
  keys: string[];
  /** The environment variables that the CLI inherits from the runner, besides `keys` and BASIC_VARIABLES. */
  variables: AllowList;
  /** The arguments and settings of every call. They affect play, so they are hashed into the `config_id`. */
  recipe: object;
  /** Arguments with which a working installation exits with 0, calling no model. `--version` unless set. */
  selfTest?: string[];
  hasLogin(cli: Cli): Promise<boolean>;
  /** Why the provider will reject the stored login, if that is known without a call. */
  loginProblem?(cli: Cli): Promise<string | null>;
  /** Writes the CLI's settings into the call's temporary home folder, and returns its arguments and variables. */
  prepare(call: Call): Promise<Launch>;
  /** Parses the CLI's output. The output may be partial, because the CLI can crash or be stopped at any point. */
  read(result: ProcessResult, call: Pick<Call, 'home'>): Report | Promise<Report>;
  /** Whether this line of stdout reports an outage. If so, the CLI is stopped, or it would keep retrying. */
  reportsOutage?(line: string): boolean;
}

/** A CLI with one agent's model and environment. */
export interface Cli {
  model: string;
  env: Environment & { HOME: string };
  /** Whether `env` has one of the adapter's `keys`. */
  hasKey: boolean;
  /** Runs the CLI with arguments that call no model, such as `--version`. The result is cached. */
  query(args: string[]): Promise<ProcessResult>;
}

export interface Call extends Cli {
  /** A temporary folder that replaces the user's settings folder. The CLI runs in an empty subfolder of it. */
  home: string;
}

export interface Launch {
  args: string[];
  /** Variables to add to the allow-listed environment. */
  env: Environment;
}

export type Usage = Pick<Response, 'model' | 'tokens' | 'costUsd'>;

/** Why a reply ended without an answer: the token limit, the provider's filter, or the model wrote only reasoning. */
export type Finish = 'length' | 'content_filter' | 'only_reasoning';

/** The parsed output of a CLI. If it has neither a reply nor an error, the CLI did not finish. */
export interface Report extends Usage {
  reply?: string;
  reasoning?: string;
  finish?: Finish;
  error?: CliError;
}
