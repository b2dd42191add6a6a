/** Fetches a remote agent's card, and builds a client for the A2A version that the card names. */
import { A2A_PROTOCOL_VERSION, A2A_VERSION_HEADER, AgentCard } from '@a2a-js/sdk';
import {
  type Client,
  ClientFactory,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from '@a2a-js/sdk/client';
import { z } from 'zod';
import { HttpError } from '../../../models/transport.ts';
import { NO_BINDING, NO_CARD, RemoteError } from './fault.ts';

/** The paths of an agent's card, relative to its address: the current path, and the one used before A2A 0.3. */
const CARD_PATHS = ['.well-known/agent-card.json', '.well-known/agent.json'];
const BINDINGS = ['JSONRPC', 'HTTP+JSON'];
const OLD_VERSION = '0.3';
/** The HTTP statuses with which servers say that a path does not exist. */
const ABSENT = [404, 405, 410];

const words = z.string().optional().catch(undefined);

/** The card's fields that a call needs. The SDK's own parser rejects old cards that lack a field such as `skills`. */
const cardSchema = z.object({
  name: words,
  version: words,
  supportedInterfaces: z
    .array(z.object({ url: z.string(), protocolBinding: z.string(), protocolVersion: words, tenant: words }))
    .nullish(),
  url: words,
  preferredTransport: words,
  protocolVersion: words,
  additionalInterfaces: z.array(z.object({ url: z.string(), transport: z.string() })).nullish(),
});
type Card = z.infer<typeof cardSchema>;
type Interface = NonNullable<Card['supportedInterfaces']>[number];

export async function clientFor(
  baseUrl: string,
  fetchImpl: typeof fetch,
  signal: AbortSignal,
): Promise<Client> {
  const card = await fetchCard(baseUrl, fetchImpl, signal);
  const supportedInterfaces = interfacesOf(card).flatMap((offered) => {
    const url = URL.parse(offered.url, baseUrl)?.href;
    // Treat every 0.x agent as 0.3, which has the same methods as 0.2. The SDK would otherwise use 1.0 for a 0.2 agent.
    const protocolVersion = /^[1-9]/.test(offered.protocolVersion ?? '') ? A2A_PROTOCOL_VERSION : OLD_VERSION;
    const isUsable = url && BINDINGS.includes(offered.protocolBinding.toUpperCase());
    return isUsable ? [{ ...offered, url, protocolVersion }] : [];
  });
  if (supportedInterfaces.length === 0)
    throw new RemoteError(NO_BINDING, `The card offers ${JSON.stringify(interfacesOf(card))}`);
  const options = { fetchImpl, legacyCompat: { enabled: true } };
  return new ClientFactory({
    transports: [new JsonRpcTransportFactory(options), new RestTransportFactory(options)],
    preferredTransports: BINDINGS,
  }).createFromAgentCard(AgentCard.fromJSON({ name: card.name, version: card.version, supportedInterfaces }));
}

async function fetchCard(baseUrl: string, fetchImpl: typeof fetch, signal: AbortSignal): Promise<Card> {
  const urls = CARD_PATHS.map((path) => baseUrl + path);
  const headers = { accept: 'application/json', [A2A_VERSION_HEADER]: A2A_PROTOCOL_VERSION };
  for (const url of urls) {
    const response = await fetchImpl(url, { headers, signal }).catch((error: unknown) =>
      error instanceof HttpError && ABSENT.includes(error.status) ? null : Promise.reject(error),
    );
    const { data: card } = cardSchema.safeParse(await response?.json().catch(() => null));
    if (card && interfacesOf(card).length > 0) return card;
  }
  throw new RemoteError(NO_CARD, `No card at ${urls.join(' or ')}`);
}

function interfacesOf(card: Card): Interface[] {
  const { supportedInterfaces, url, preferredTransport = 'JSONRPC', protocolVersion } = card;
  if (supportedInterfaces?.length) return supportedInterfaces;
  return [...(url ? [{ url, transport: preferredTransport }] : []), ...(card.additionalInterfaces ?? [])].map(
    ({ url, transport }) => ({ url, protocolBinding: transport, protocolVersion }),
  );
}
