import {
  type Announcement,
  accept,
  configProblemsOf,
  type MatchSetup,
  type Result,
  type RosterEntry,
  refuse,
  rosterOf,
  type StartRequest,
  type StartResponse,
  start,
} from '#contracts';
import type { Engine } from './engine.ts';

export async function startMatch(
  { matches, roster, log }: Engine,
  match_id: string,
  request: StartRequest,
): Promise<Result<StartResponse>> {
  const setup = setupOf(match_id, request, await roster.values());
  if (!setup.ok) {
    // A repeated request gets its first answer, even when the agent has left since.
    return (await matches.last(match_id)) ? accept({ game_id: match_id }) : setup;
  }
  if (await matches.append(match_id, start(setup.value, new Date().toISOString()), 0)) {
    log.info({ match_id, agent_a: request.agent_a, agent_b: request.agent_b }, 'Match started');
  }
  return accept({ game_id: match_id });
}

function setupOf(match_id: string, request: StartRequest, announcements: Announcement[]): Result<MatchSetup> {
  if (announcements.length === 0)
    return refuse(503, 'The agent-runner service is not running, so no agent can play.');
  const a = findPlayable(request.agent_a, announcements);
  if (!a.ok) return a;
  const b = findPlayable(request.agent_b, announcements);
  if (!b.ok) return b;
  return accept({
    match_id,
    agent_a: a.value.id,
    agent_b: b.value.id,
    config_a: a.value.config_id,
    config_b: b.value.config_id,
    kind_a: a.value.kind,
    kind_b: b.value.kind,
    timeout_a_ms: request.move_timeout_ms ?? a.value.timeout_ms,
    timeout_b_ms: request.move_timeout_ms ?? b.value.timeout_ms,
    opening: request.opening ?? [],
  });
}

function findPlayable(id: string, announcements: Announcement[]): Result<RosterEntry> {
  const roster = rosterOf(announcements);
  const entry = roster.find((agent) => agent.id === id);
  if (entry?.available) return accept(entry);
  const playable = roster.filter((agent) => agent.available).map((agent) => agent.id);
  const choices = `These can play: ${playable.join(', ')}.`;
  if (entry) return refuse(400, `The agent "${id}" cannot play. ${entry.problem} ${choices}`);
  const unread = configProblemsOf(announcements).map(
    (problem) => ` The agents file was not loaded: ${problem}`,
  );
  return refuse(400, `There is no agent "${id}". ${choices}${unread.join('')}`);
}
