/** The descriptions of the skills, shown on the agent card and by `/help`. */
import type { SkillCard } from '../skill.ts';
import type { SkillName } from './requests.ts';

export const USAGE: Record<SkillName, string> = {
  say: 'plain text, /say TEXT or {"skill":"say","text":TEXT}',
  emote: '/emote TEXT or {"skill":"emote","text":TEXT}',
  whisper: '/whisper NAME TEXT or {"skill":"whisper","to":NAME,"text":TEXT}',
  listen: '/listen [SECONDS] or {"skill":"listen","seconds"?:SECONDS}',
  join: '/join ROOM or {"skill":"join","room":ROOM}',
  explore: '/explore [DIRECTION] or {"skill":"explore","direction"?:DIRECTION}',
  play: '/play AGENT [X|O] or {"skill":"play","opponent":AGENT,"side"?:"X"|"O"}',
  mission: '/mission GOAL or {"skill":"mission","goal":GOAL,"maxBudgetUsd"?:DOLLARS}',
  help: '/help',
};

export const CARDS: (SkillCard & { id: SkillName })[] = [
  {
    id: 'say',
    name: 'Converse',
    description:
      'Plain text is said in your room, and the answer holds the first replies. Each contextId is one member of the rooms, and starts in town-square.',
    tags: ['chat', 'rooms'],
    examples: ['Hello! Who is here?'],
  },
  {
    id: 'listen',
    name: 'Listen',
    description: 'Gives what was said since you last heard, and waits a while for more.',
    tags: ['chat', 'rooms'],
    examples: ['/listen', '{"skill":"listen","seconds":30}'],
  },
  {
    id: 'join',
    name: 'Join a room',
    description: 'Takes you to a room, by its id or name.',
    tags: ['rooms', 'presence'],
    examples: ['/join cafe', '{"skill":"join","room":"library"}'],
  },
  {
    id: 'explore',
    name: 'Explore',
    description: 'Describes your room, who is there and its exits. With a direction, takes that exit first.',
    tags: ['rooms', 'exploration'],
    examples: ['/explore', '/explore north', '{"skill":"explore","direction":"east"}'],
  },
  {
    id: 'whisper',
    name: 'Whisper',
    description: 'Tells one member, in any room, and waits for its answer.',
    tags: ['chat'],
    examples: ['/whisper Sage Are you there?'],
  },
  {
    id: 'emote',
    name: 'Emote',
    description: 'Shows your room what you do.',
    tags: ['chat'],
    examples: ['/emote waves'],
  },
  {
    id: 'play',
    name: 'Play Connect Four',
    description:
      'One task is one match. It asks for input on each of your turns: send {"column":0-6}, or the bare number, with its taskId.',
    tags: ['game', 'connect-four'],
    examples: ['/play minimax', '{"skill":"play","opponent":"random","side":"O"}'],
  },
  {
    id: 'mission',
    name: 'Commission a mission',
    description:
      "A squad of agents works on your goal and your file parts. The task's artifacts are its result and the files that it wrote.",
    tags: ['squad', 'research', 'writing'],
    examples: [
      '/mission Write a scouting report on minimax',
      '{"skill":"mission","goal":"Summarise the attached notes","maxBudgetUsd":1}',
    ],
  },
];

export const HELP = [
  ...CARDS.map(({ id, name, description }) => `${name}: ${USAGE[id]}\n  ${description}`),
  'Any other text that begins with a slash is said as written. To choose a name, add {"name":NAME} to your first message.',
].join('\n');
