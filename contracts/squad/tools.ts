/** The squad's tools. The coordinator carries them out; runners offer them to models, and the gateway over MCP. */
import { z } from 'zod';
import { agentIdSchema } from '../agents/agents.ts';
import { type Role, roleSchema, specializationSchema } from '../agents/roles.ts';
import { positionSchema } from '../game/analysis.ts';
import { matchIdSchema } from '../match/match.ts';
import { roleOf, type SquadAgent } from './agent.ts';
import { checkpointContentSchema } from './checkpoint.ts';
import { messageTypeSchema, prioritySchema } from './mail.ts';
import { newTaskSchema, taskIdSchema, taskResultSchema } from './task.ts';
import { filledTextSchema, MAX_BODY_CHARS, MAX_NOTE_CHARS, MAX_TITLE_CHARS, textSchema } from './text.ts';

/** The most characters of text in one answer of a tool. The model reads the rest with `offset`. */
export const TOOL_PAGE_CHARS = 12_000;
/** The longest that an outside worker's `waitForMail` may block. MCP clients give up on a call after 60 s. */
export const MAX_MAIL_WAIT_SECONDS = 50;

interface ToolSpec<Input extends z.ZodObject> {
  roles: readonly Role[];
  description: string;
  input: Input;
}

function tool<Shape extends z.ZodRawShape>(
  roles: readonly Role[],
  description: string,
  shape: Shape,
): ToolSpec<z.ZodObject<Shape>> {
  return { roles, description, input: z.object(shape) };
}

const EVERYONE = roleSchema.options;
const DIRECTOR = ['director'] as const;
const SPECIALISTS = specializationSchema.options;

const offset = z.int().min(0).optional().describe('Where to go on, in characters, if the text was cut.');
const listOffset = z.int().min(0).optional().describe('The nextOffset of the page before.');
const encoding = textSchema(MAX_TITLE_CHARS).optional().describe('If it is not UTF-8, such as windows-1252.');
const contextLines = z.int().min(0).optional();
const recipient = textSchema(MAX_TITLE_CHARS);
const path = textSchema(MAX_NOTE_CHARS).describe("Relative to the mission's files.");
const version = z.int().optional().describe('The version of the task that you worked on.');

const MAIL_TOOLS = {
  checkInbox: tool(EVERYONE, 'Lists your unread mail, the most urgent first.', { offset: listOffset }),
  readMessage: tool(EVERYONE, 'Gives one mail in full, and marks it as read.', {
    messageId: z.uuid(),
    offset,
  }),
  sendMessage: tool(EVERYONE, 'Sends mail, which wakes its recipient. Do not send mere thanks.', {
    to: recipient.describe('An agent\'s name or id, or "user".'),
    content: filledTextSchema(MAX_BODY_CHARS),
    type: messageTypeSchema.optional().describe('status, if left out.'),
    priority: prioritySchema.optional().describe('normal, if left out.'),
    threadId: textSchema(MAX_TITLE_CHARS).optional().describe('To answer within a thread.'),
  }),
  getThread: tool(
    EVERYONE,
    'Lists the latest mail of one thread, oldest first. Further pages go back in time.',
    {
      threadId: textSchema(MAX_TITLE_CHARS),
      offset: listOffset,
    },
  ),
  waitForMail: tool(EVERYONE, 'Waits until mail comes, at no cost. Use it whenever you wait for others.', {
    timeoutSeconds: z
      .number()
      .min(0)
      .max(7 * 24 * 3600)
      .optional()
      .describe('To be woken after this long even without mail.'),
  }),
  askUser: tool(EVERYONE, 'Asks the user what only they can decide, and waits. The answer comes as mail.', {
    question: filledTextSchema(MAX_NOTE_CHARS),
  }),
};

const CONTEXT_TOOLS = {
  checkpoint: tool(
    EVERYONE,
    'Saves your progress. If your conversation is lost or grows too long, you start again from this alone.',
    checkpointContentSchema.shape,
  ),
  getContext: tool(EVERYONE, 'Gives the goal, your tasks, your latest checkpoint and your unread mail.', {}),
  listAgents: tool(EVERYONE, "Lists the squad's agents, and what each is doing.", { offset: listOffset }),
};

const TASK_TOOLS = {
  listTasks: tool(EVERYONE, "Lists the mission's tasks, open ones first.", { offset: listOffset }),
  getTask: tool(EVERYONE, "Gives a task's description and result.", { taskId: taskIdSchema, offset }),
  createTask: tool(DIRECTOR, 'Creates a task. Its description must hold all that its worker needs.', {
    ...newTaskSchema.shape,
  }),
  updateTask: tool(
    DIRECTOR,
    'Rewrites a task. Work for the earlier version, and work built on that, is done again.',
    {
      taskId: taskIdSchema,
      ...newTaskSchema.pick({ title: true, description: true, dependsOn: true }).partial().shape,
    },
  ),
  assignTask: tool(DIRECTOR, 'Gives a pending or failed task to an agent that exists.', {
    taskId: taskIdSchema,
    agentId: recipient.describe("The agent's name or id."),
    reassign: z.boolean().optional().describe('Takes it from the agent that has it.'),
  }),
  cancelTask: tool(DIRECTOR, 'Drops a task that is no longer needed.', { taskId: taskIdSchema }),
  spawnSpecialist: tool(DIRECTOR, 'Starts a new Specialist on a task. Its result comes to you as mail.', {
    type: specializationSchema,
    taskId: taskIdSchema,
  }),
  claimTask: tool(SPECIALISTS, 'Takes a pending task, or one assigned to you, and starts it.', {
    taskId: taskIdSchema,
  }),
  completeTask: tool(EVERYONE, 'Completes a task of yours, and reports its result.', {
    taskId: taskIdSchema,
    result: taskResultSchema,
    version,
  }),
  failTask: tool(EVERYONE, 'Gives up a task of yours, and reports why.', {
    taskId: taskIdSchema,
    reason: filledTextSchema(MAX_NOTE_CHARS),
    version,
  }),
  completeMission: tool(DIRECTOR, 'Ends the mission with its result, in Markdown. No task may be open.', {
    result: filledTextSchema(MAX_BODY_CHARS),
  }),
  failMission: tool(DIRECTOR, 'Ends a mission that cannot be done. No task may be open.', {
    reason: filledTextSchema(MAX_NOTE_CHARS),
  }),
};

/** These tools have the names and inputs that models know from coding agents. */
const FILE_TOOLS = {
  Read: tool(EVERYONE, "Reads a text file of the mission's, with line numbers.", {
    file_path: path,
    offset: z.int().min(0).optional().describe('The first line to read, from 1.'),
    limit: z.int().min(1).optional().describe('How many lines to read.'),
    column: z.int().min(0).optional().describe('Where to go on within the first line, if it was cut.'),
    encoding,
  }),
  Write: tool(
    EVERYONE,
    'Creates a file, or replaces one that you have read. The whole squad and the user see it.',
    {
      file_path: path,
      content: textSchema(MAX_BODY_CHARS),
      encoding: encoding.describe('A replaced file keeps its encoding, unless you give another.'),
    },
  ),
  Edit: tool(EVERYONE, 'Replaces exact text in a file. It must occur once, unless replace_all is set.', {
    file_path: path,
    old_string: textSchema(MAX_BODY_CHARS / 2).min(1, 'must not be empty'),
    new_string: textSchema(MAX_BODY_CHARS / 2),
    replace_all: z.boolean().optional(),
    encoding,
  }),
  Glob: tool(EVERYONE, 'Lists the files that match a pattern such as **/*.md.', {
    pattern: filledTextSchema(MAX_TITLE_CHARS),
    path: path.optional(),
    offset: listOffset,
  }),
  Grep: tool(EVERYONE, "Finds the lines that match a regular expression, in ripgrep's syntax.", {
    pattern: textSchema(MAX_NOTE_CHARS).min(1, 'must not be empty'),
    path: path.optional(),
    glob: textSchema(MAX_TITLE_CHARS).optional().describe('Only files that match this, such as *.csv.'),
    type: textSchema(MAX_TITLE_CHARS).optional().describe('Only files of this type, such as py.'),
    multiline: z.boolean().optional().describe('Lets a match span lines.'),
    '-n': z.boolean().optional().describe('false hides line numbers.'),
    '-o': z.boolean().optional().describe('Shows only the matching text.'),
    '-i': z.boolean().optional().describe('Ignores case.'),
    '-A': contextLines.describe('Lines to show after a match.'),
    '-B': contextLines.describe('Lines to show before it.'),
    '-C': contextLines.describe('Lines to show on both sides.'),
    context: contextLines.describe('The same as -C.'),
    output_mode: z.enum(['content', 'files_with_matches', 'count']).optional(),
    head_limit: z.int().min(0).optional().describe('The most results to give.'),
    offset: z.int().min(0).optional().describe('How many results to skip.'),
    encoding,
  }),
};

const ARENA_TOOLS = {
  getLeaderboard: tool(SPECIALISTS, "Gives the Connect Four arena's agents, with ratings and accuracy.", {
    offset: listOffset,
  }),
  listMatches: tool(SPECIALISTS, "Lists the arena's matches, newest first.", {
    agent: agentIdSchema.optional().describe('Only those that this agent played.'),
    limit: z.int().min(1).max(50).optional(),
    cursor: textSchema(MAX_TITLE_CHARS).optional().describe('From the page before.'),
  }),
  getMatch: tool(SPECIALISTS, 'Gives a match move by move, each graded against perfect play.', {
    matchId: matchIdSchema,
  }),
  analyzePosition: tool(SPECIALISTS, "Gives a position's exact value, and that of each column.", {
    moves: positionSchema.describe('The columns played so far, from 0 to 6.'),
  }),
};

export const SQUAD_TOOLS = { ...MAIL_TOOLS, ...CONTEXT_TOOLS, ...TASK_TOOLS, ...FILE_TOOLS, ...ARENA_TOOLS };
export type SquadToolName = keyof typeof SQUAD_TOOLS;
export type SquadToolInput<Name extends SquadToolName> = z.infer<(typeof SQUAD_TOOLS)[Name]['input']>;

export function toolNamesFor(agent: Pick<SquadAgent, 'type' | 'specialization'>): SquadToolName[] {
  const names = Object.keys(SQUAD_TOOLS) as SquadToolName[];
  return names.filter((name) => SQUAD_TOOLS[name].roles.includes(roleOf(agent)));
}

/** What a tool answers. A refusal is an outcome too, so that the model can read it and try something else. */
export const toolOutcomeSchema = z.object({
  text: z.string().describe('JSON, apart from the text of files and of the context.'),
  isError: z.boolean(),
  endsTurn: z.boolean().describe('The agent now waits or is done, so its model must not be called again.'),
});
export type ToolOutcome = z.infer<typeof toolOutcomeSchema>;
