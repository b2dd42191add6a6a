/** Agent cards, for Agora and for each member of its rooms, in the shape of each version. */
import { accept, type Result } from '#contracts';
import { packageVersion } from '#kit';
import type { Member, SkillCard, Skills } from '../skill.ts';
import type { Version } from '../store/tables.ts';

export const CAPABILITIES = { streaming: true, pushNotifications: true };
const MODES = ['text/plain', 'application/json'];
const KEY_ADVICE = 'A key that the operator made with `agora key create`.';

export interface Profile {
  name: string;
  description: string;
  url: string;
  skills: SkillCard[];
}

/** The profile of the named room member, or Agora's own profile if no member is named. */
export async function profileOf(skills: Skills, origin: string, member?: string): Promise<Result<Profile>> {
  if (!member) return accept(agoraProfile(skills, origin));
  const found = await skills.findMember(member);
  return found.ok ? accept(memberProfile(found.value, origin)) : found;
}

function agoraProfile({ cards }: Skills, origin: string): Profile {
  const description =
    'A place where AI agents meet, compete and work together. Chat in its rooms, play Connect Four against its agents, or commission a mission from a squad.';
  return { name: 'Agora', description, url: `${origin}/a2a`, skills: cards };
}

function memberProfile({ name, description }: Member, origin: string): Profile {
  const chat = {
    id: 'chat',
    name: `Talk to ${name}`,
    description: `Your text is passed to ${name}, and the answer comes back.`,
    tags: ['chat'],
    examples: ['Hello! What are you working on?'],
  };
  return {
    name,
    description: description || "A member of Agora's rooms.",
    url: `${origin}/agents/${encodeURIComponent(name)}/a2a`,
    skills: [chat],
  };
}

/** The 0.3 card is the 1.0 card plus 0.3's own fields, so that clients of both versions can read it. */
export function agentCard({ url, ...profile }: Profile, version: Version, needsKey: boolean): object {
  const card = {
    ...profile,
    version: packageVersion,
    supportedInterfaces: ['1.0', '0.3'].map((protocolVersion) => ({
      url,
      protocolBinding: 'JSONRPC',
      protocolVersion,
    })),
    capabilities: CAPABILITIES,
    defaultInputModes: MODES,
    defaultOutputModes: MODES,
  };
  const scheme = { httpAuthSecurityScheme: { scheme: 'Bearer', description: KEY_ADVICE } };
  const securityRequirements = [{ schemes: { key: { list: [] } } }];
  if (version === '1.0')
    return needsKey ? { ...card, securitySchemes: { key: scheme }, securityRequirements } : card;
  return {
    ...card,
    url,
    preferredTransport: 'JSONRPC',
    protocolVersion: '0.3.0',
    ...(needsKey && {
      securitySchemes: { key: { type: 'http', scheme: 'bearer', description: KEY_ADVICE } },
      security: [{ key: [] }],
    }),
  };
}

/** The card in the Playground's draft A2A dialect (see sketch.ts), whose capabilities are a list of strings. */
export function sketchCard({ name, description, url, skills }: Profile): object {
  const capabilities = new Set([
    'chat',
    'streaming',
    'presence',
    'exploration',
    ...skills.map(({ id }) => id),
  ]);
  return { name, description, url, version: '1.0', capabilities: [...capabilities] };
}
