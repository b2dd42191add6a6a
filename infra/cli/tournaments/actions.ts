import { setTimeout as sleep } from 'node:timers/promises';
import {
  type ApiClient,
  estimateSchema,
  nullIfTransient,
  type Rating,
  type ResumeRequest,
  type TournamentRequest,
  type TournamentView,
  tournamentCreatedSchema,
  tournamentSummarySchema,
  tournamentViewSchema,
} from '#contracts';
import { EXIT_INTERRUPTED, EXIT_UNFINISHED } from '../failure.ts';
import { renderLeaderboard } from '../leaderboard/table.ts';
import { commandText } from '../terminal/command-text.ts';
import { jsonText, paint } from '../terminal/text.ts';
import { awaitRatings, missingGamesNote } from './final-ratings.ts';
import { estimateText, listText, progressText, standingsText } from './tournament-text.ts';

const POLL_MS = 500;
/** How often progress is printed when stdout is not a terminal. */
const PRINT_EVERY_MS = 10_000;

interface Output {
  json?: boolean;
  detach?: boolean;
}

const pathOf = (id: string): string => `/api/tournaments/${encodeURIComponent(id)}`;

export async function estimate(api: ApiClient, request: TournamentRequest, { json }: Output): Promise<void> {
  const estimated = await api.post('/api/tournaments/estimate', request, estimateSchema);
  console.log(json ? jsonText(estimated) : estimateText(estimated, request));
}

export async function start(api: ApiClient, request: TournamentRequest, output: Output): Promise<void> {
  if (!output.json) await estimate(api, request, output);
  const created = await api.create('/api/tournaments', request, tournamentCreatedSchema);
  if (output.detach)
    return console.log(output.json ? jsonText(created) : `\nStarted tournament ${created.tournament_id}`);
  return follow(api, created.tournament_id, output);
}

/** Pauses, cancels or resumes a tournament. A resumed one is then followed, unless `detach` is set. */
export async function steer(
  api: ApiClient,
  id: string,
  action: 'pause' | 'cancel' | 'resume',
  output: Output,
  limits: ResumeRequest = {},
): Promise<void> {
  const view = await api.post(`${pathOf(id)}/${action}`, limits, tournamentViewSchema);
  return action === 'resume' && !output.detach ? follow(api, id, output) : show(view, output);
}

export async function list(api: ApiClient, { json }: Output): Promise<void> {
  const tournaments = await api.get('/api/tournaments?limit=20', tournamentSummarySchema.array());
  console.log(json ? jsonText(tournaments) : listText(tournaments));
}

/** Shows progress until the tournament stops running. Ctrl+C ends only this command, not the tournament. */
export async function follow(api: ApiClient, id: string, output: Output): Promise<void> {
  process.once('SIGINT', () => {
    console.error(
      `\nDetached; the tournament goes on. \`${commandText(`tournament follow ${id}`)}\` comes back to it.`,
    );
    process.exit(EXIT_INTERRUPTED);
  });
  let view = await api.get(pathOf(id), tournamentViewSchema);
  if (!output.json) console.log(`\n${paint('dim', `${api.url}/tournaments/${id}`)}`);
  const { default: logUpdate } = await import('log-update');
  const draw = progressDrawer(output, logUpdate);
  while (view.status === 'running') {
    await sleep(POLL_MS);
    const latest = await api.get(pathOf(id), tournamentViewSchema).catch(nullIfTransient);
    view = latest ?? view;
    draw(latest ? progressText(view) : 'Agora does not answer. Waiting for it to come back…');
  }
  logUpdate.clear();
  show(view, output);
  if (view.status !== 'finished') process.exitCode = EXIT_UNFINISHED;
  if (output.json) return;
  const ratings = await awaitRatings(api, view);
  if (ratings.length > 0) {
    const parts = [
      renderLeaderboard(ratings, [view]),
      missingGamesNote(view, ratings),
      nextSteps(id, ratings),
    ];
    console.log(`\n${parts.filter(Boolean).join('\n\n')}`);
  }
  if (view.status === 'paused')
    console.log(`\n\`${commandText(`tournament resume ${id}`)}\` goes on with it.`);
}

function nextSteps(id: string, ratings: Rating[]): string {
  const forfeits = ratings
    .filter(({ forfeits }) => forfeits > 0)
    .map(
      ({ agent, forfeits, games }) =>
        `${agent} forfeited ${forfeits} of ${games} games: ${commandText(`history --tournament ${id} --agent ${agent}`)}`,
    );
  const table = `As a table for a paper: ${commandText(`leaderboard --tournament ${id} --format latex`)}`;
  return [...forfeits, table].join('\n');
}

function show(view: TournamentView, { json }: Output): void {
  console.log(json ? jsonText(view) : `${progressText(view)}\n\n${standingsText(view)}`);
}

function progressDrawer({ json }: Output, redraw: (text: string) => void): (text: string) => void {
  if (json) return () => {};
  if (process.stdout.isTTY)
    return (text) => redraw(`${text}\n${paint('dim', 'Ctrl+C detaches; the tournament goes on')}`);
  let printedAt = 0;
  return (text) => {
    if (Date.now() - printedAt < PRINT_EVERY_MS) return;
    printedAt = Date.now();
    console.log(text);
  };
}
