import { setTimeout as sleep } from 'node:timers/promises';
import { compact } from 'es-toolkit';
import { z } from 'zod';
import {
  type ApiClient,
  type Estimate,
  estimateSchema,
  nullIfTransient,
  type ResumeRequest,
  type RunKind,
  type SteerAction,
} from '#contracts';
import { EXIT_INTERRUPTED, EXIT_UNFINISHED } from '../failure.ts';
import { jsonText, paint } from '../terminal/text.ts';
import type { StartOptions } from './options.ts';
import type { RunRequest } from './request.ts';
import { isDataOutput, type Output, type Run, type RunView, runCommandText } from './run.ts';
import { estimateText, overCapText, resumeText, sizingText } from './run-text.ts';

const POLL_MS = 500;
/** How often progress is printed when stdout is not a terminal. */
const PRINT_EVERY_MS = 10_000;

const pathOf = (kind: RunKind, id: string): string => `/api/${kind}s/${encodeURIComponent(id)}`;

/** Prints the estimate, and then starts and follows the run, unless the options ask for less. */
export async function start<View extends RunView, Options extends Output>(
  api: ApiClient,
  run: Run<View, Options>,
  { budget_usd, ...request }: RunRequest,
  options: Options & Pick<StartOptions, 'estimate' | 'manifest'>,
): Promise<void> {
  const { kind } = run;
  const readEstimate = (): Promise<Estimate> =>
    api.post(`/api/${kind}s/estimate`, { ...request, budget_usd }, estimateSchema);
  if (options.estimate) {
    const estimate = await readEstimate();
    return console.log(options.json ? jsonText(estimate) : estimateText(kind, estimate, request));
  }
  // With a budget or a manifest, the user did not type the size or the cap, so even a script is told about them.
  const needsEstimate = !isDataOutput(options) || budget_usd !== undefined || options.manifest !== undefined;
  const estimate = needsEstimate ? await readEstimate() : null;
  if (estimate && isDataOutput(options)) {
    const notes = [estimate.sized && sizingText(kind, estimate.sized), overCapText(kind, estimate, request)];
    for (const note of compact(notes)) console.error(note);
  } else if (estimate) console.log(estimateText(kind, estimate, request));

  // Send the size that was shown, since the estimate may have changed meanwhile.
  const sized = { ...request, ...estimate?.sized };
  const field = `${kind}_id` as const;
  const created = await api.create(`/api/${kind}s`, sized, z.record(z.literal(field), z.uuid()));
  const id = created[field];
  if (!options.detach) return follow(api, run, id, options);
  console.log(options.json ? jsonText({ ...created, sized: estimate?.sized }) : `\nStarted ${kind} ${id}`);
}

/** Pauses, cancels or resumes a run. A resumed one is then followed, unless `detach` is set. */
export async function steer<View extends RunView, Options extends Output>(
  api: ApiClient,
  run: Run<View, Options>,
  id: string,
  action: SteerAction,
  options: Options,
  limits: ResumeRequest = {},
): Promise<void> {
  const view = await api.post(`${pathOf(run.kind, id)}/${action}`, limits, run.viewSchema);
  return action === 'resume' && !options.detach ? follow(api, run, id, options) : print(run, view, options);
}

export async function show<View extends RunView, Options extends Output>(
  api: ApiClient,
  run: Run<View, Options>,
  id: string,
  options: Options,
): Promise<void> {
  print(run, await api.get(pathOf(run.kind, id), run.viewSchema), options);
}

/** Shows progress until the run stops. Ctrl+C ends only this command, not the run. */
export async function follow<View extends RunView, Options extends Output>(
  api: ApiClient,
  run: Run<View, Options>,
  id: string,
  options: Options,
): Promise<void> {
  const { kind } = run;
  const commandFor = (subcommand: string): string =>
    runCommandText(kind, [subcommand, id, ...(run.optionsToRepeat?.(options) ?? [])].join(' '));
  process.once('SIGINT', () => {
    console.error(`\nDetached; the ${kind} goes on. \`${commandFor('follow')}\` comes back to it.`);
    process.exit(EXIT_INTERRUPTED);
  });
  const read = (): Promise<View> => api.get(pathOf(kind, id), run.viewSchema);
  let view = await read();
  const isQuiet = isDataOutput(options);
  if (!isQuiet) console.log(`\n${paint('dim', `${api.url}/${kind}s/${id}`)}`);
  const { default: logUpdate } = await import('log-update');
  const draw = isQuiet ? null : progressDrawer(kind, logUpdate);
  while (view.status === 'running') {
    await sleep(POLL_MS);
    const latest = await read().catch(nullIfTransient);
    view = latest ?? view;
    if (view.status !== 'running') break;
    draw?.(latest ? run.progressText(view) : 'Agora does not answer. Waiting for it to come back…');
  }
  logUpdate.clear();
  print(run, view, options);
  if (view.status !== 'finished') process.exitCode = EXIT_UNFINISHED;
  await run.afterFollow(api, view, options);
  if (view.status === 'paused' && !isQuiet) console.log(`\n${resumeText(commandFor('resume'), view)}`);
}

function print<View extends RunView, Options extends Output>(
  run: Run<View, Options>,
  view: View,
  options: Options,
): void {
  if (!isDataOutput(options)) console.log(`${run.progressText(view)}\n\n${run.resultText(view)}`);
  else if (run.printData) run.printData(view, options);
  else console.log(jsonText(view));
}

function progressDrawer(kind: RunKind, redraw: (text: string) => void): (text: string) => void {
  if (process.stdout.isTTY)
    return (text) => redraw(`${text}\n${paint('dim', `Ctrl+C detaches; the ${kind} goes on`)}`);
  let printedAt = 0;
  return (text) => {
    if (Date.now() - printedAt < PRINT_EVERY_MS) return;
    printedAt = Date.now();
    console.log(text);
  };
}
