/** The NATS requests with which the a2a-gateway and the playground act for their callers. */
import {
  accept,
  IDENTIFY_CALLER,
  MAY_PLAY_ON,
  REGISTER_CALLER,
  type RequestSpec,
  type Result,
  type Scope,
  START_MATCH_FOR,
  START_MISSION_FOR,
  type StoredKey,
} from '#contracts';
import { respond } from '#kit';
import { identifyCaller, keyOf, register } from '../access/callers.ts';
import type { Gateway, Server } from '../gateway.ts';
import { problemAsResult } from '../http/problems.ts';
import { mayPlayOn } from '../keys/matches.ts';
import { startMatch } from './matches/game.ts';
import { startMission } from './squads/missions.ts';

export async function serveInternalRequests(server: Server, gateway: Gateway): Promise<void> {
  const serve = <Input, Output>(
    spec: RequestSpec<Input, Output>,
    handler: (input: Input) => Promise<Result<Output>>,
  ): Promise<void> =>
    respond(gateway.bus, spec, gateway.signal, (input) => handler(input).catch(problemAsResult));
  const serveWithKey = <Input extends { callerId: string }, Output>(
    spec: RequestSpec<Input, Output>,
    scope: Scope,
    handler: (key: StoredKey | null, input: Input) => Promise<Result<Output>>,
  ): Promise<void> =>
    serve(spec, async (input) => {
      const key = await keyOf(gateway, input.callerId, scope);
      return key.ok ? handler(key.value, input) : key;
    });

  await Promise.all([
    serve(IDENTIFY_CALLER, (input) => identifyCaller(server, gateway, input)),
    serve(REGISTER_CALLER, ({ name, address }) => register(gateway, name, address)),
    serveWithKey(START_MATCH_FOR, 'play', (key, { match_id, request }) =>
      startMatch(gateway, key, { match_id, request, over_a2a: true }),
    ),
    serveWithKey(MAY_PLAY_ON, 'play', async (key, { match_id }) =>
      key ? mayPlayOn(gateway, key, match_id) : accept(null),
    ),
    serveWithKey(START_MISSION_FOR, 'missions', (key, { callerId, ...mission }) =>
      startMission(gateway, key, { ...mission, owner: callerId }),
    ),
  ]);
}
