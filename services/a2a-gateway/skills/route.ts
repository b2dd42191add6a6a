/** Chooses a message's skill: by a data part's `skill` field, or else by a slash command. Other text is chat. */
import { accept, excerpt, type Result, refuse, type Scope } from '#contracts';
import { type Destination, type Part, PRIVATE_SKILLS, type PrivateSkill, type Routed } from '../skill.ts';
import { USAGE } from './cards.ts';
import { type Fields, fieldsOf, textOf, uploadsOf } from './parts.ts';
import { isSkillName, profileSchema, REQUEST_SCHEMAS, type SkillName } from './requests.ts';

const MAX_QUOTED_CHARS = 300;
const SKILLS = Object.keys(REQUEST_SCHEMAS).join(', ');

/** Parses the text after each slash command into request fields. */
const COMMANDS: Record<SkillName, (rest: string) => Fields> = {
  say: (text) => ({ text }),
  emote: (text) => ({ text }),
  whisper: (rest) => {
    const [, quoted, bare, text] = /^(?:"([^"]+)"|(\S+))\s*(.*)$/s.exec(rest) ?? [];
    return { to: quoted ?? bare, text };
  },
  listen: (seconds) => (seconds ? { seconds: Number(seconds) } : {}),
  join: (room) => ({ room }),
  explore: (direction) => (direction ? { direction } : {}),
  play: (rest) => {
    const [, opponent, side] = /^(\S+)(?:\s+(?:as\s+)?(.+))?$/s.exec(rest) ?? [];
    return { opponent, side };
  },
  mission: (goal) => ({ goal }),
  help: () => ({}),
};

interface Intent {
  skill: SkillName;
  fields: Fields;
  /** True if the message named no skill and is treated as chat. */
  isImplied?: boolean;
}

const SPEECH: readonly SkillName[] = ['say', 'emote', 'whisper'];

const NOT_SAID: Record<PrivateSkill, string> = {
  mission: `This was not passed on: text that belongs to a mission never goes to the rooms. To steer a running mission, send its taskId. To start another, send ${USAGE.mission}. To chat, use a new context.`,
  play: `This was not said, since it follows a match. A move needs the taskId of a running match. To start another, send ${USAGE.play}. To chat, send ${USAGE.say}.`,
};

export function privateSkillOf(parts: Part[]): PrivateSkill | undefined {
  const intent = intentOf(parts, undefined);
  if (intent.ok && !intent.value.isImplied)
    return PRIVATE_SKILLS.find((skill) => skill === intent.value.skill);
  // Also treat near misses as private, such as "/mission: …" or a `goal` field with no skill.
  const isMeant = /^\/mission/i.test(textOf(parts, ' ').trim()) || 'goal' in fieldsOf(parts);
  return isMeant ? 'mission' : undefined;
}

export function route(parts: Part[], to: Destination): Result<Routed> {
  const files = uploadsOf(parts);
  if (!files.ok) return files;
  const intent = intentOf(parts, to.member);
  if (files.value.length > 0 && !(intent.ok && intent.value.skill === 'mission')) {
    return refuse(415, `Only a mission takes files: ${USAGE.mission}.`);
  }
  if (!intent.ok) return intent;
  const { skill, fields, isImplied } = intent.value;
  const isForMission = to.follows === 'mission' || privateSkillOf(parts) === 'mission';
  if (isForMission && SPEECH.includes(skill)) return refuse(400, NOT_SAID.mission);
  if (to.follows === 'play' && isImplied && to.member === undefined) return refuse(400, NOT_SAID.play);
  // Clients use metadata for other purposes too, so an invalid `name` there is ignored.
  const name = profileSchema.shape.name.safeParse(to.metadata?.name).data;
  const request = REQUEST_SCHEMAS[skill].safeParse({ name, ...fields, files: files.value });
  if (request.success) return accept({ skill, scope: scopeOf(skill), request: request.data });
  const [issue] = request.error.issues;
  const cause = excerpt([...(issue?.path ?? []), issue?.message].join(': '), MAX_QUOTED_CHARS);
  return refuse(
    400,
    `Cannot ${skill === 'mission' ? 'start that mission' : skill}. ${cause}. Send ${USAGE[skill]}.`,
  );
}

function intentOf(parts: Part[], member: string | undefined): Result<Intent> {
  const { skill: named, ...data } = fieldsOf(parts);
  const text = textOf(parts, named === 'mission' ? '\n' : ' ');
  const addressed = member === undefined ? {} : { to: member };
  const isOffered = (name: unknown): name is SkillName =>
    member === undefined ? isSkillName(name) : name === 'say' || name === 'whisper';
  if (named !== undefined) {
    if (!isOffered(named)) {
      const offered = member === undefined ? SKILLS : 'whisper, say';
      const quoted = excerpt(JSON.stringify(named), MAX_QUOTED_CHARS);
      return refuse(400, `There is no skill ${quoted} here. The skills: ${offered}.`);
    }
    const words = named === 'mission' ? { goal: text } : { text };
    return accept({ skill: named, fields: { ...words, ...data, ...addressed } });
  }
  const [, word = '', rest = ''] = /^\/([a-z]+)(?:\s+(.*))?$/is.exec(text.trim()) ?? [];
  const command = word.toLowerCase();
  if (isOffered(command)) {
    const words = COMMANDS[member === undefined ? command : 'say'](rest);
    return accept({ skill: command, fields: { ...data, ...words, ...addressed } });
  }
  if (text.trim() !== '') {
    const { name, description, seconds } = data;
    const fields = { ...(name !== undefined && { name }), description, seconds, text, ...addressed };
    return accept({ skill: member === undefined ? 'say' : 'whisper', fields, isImplied: true });
  }
  return 'column' in data
    ? refuse(400, `A move needs the taskId of its match. To start one, send ${USAGE.play}.`)
    : refuse(400, `Send text to be said, or a data part whose "skill" is one of ${SKILLS}.`);
}

function scopeOf(skill: SkillName): Scope {
  if (skill === 'mission') return 'missions';
  return skill === 'play' ? 'play' : 'chat';
}
