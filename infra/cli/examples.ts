import type { Command } from 'commander';

/** The examples at the end of each command's help, without the leading `agora`. A test parses them all. */
const EXAMPLES: Record<string, string[]> = {
  '': ['init', 'up --detach', 'play minimax random', 'leaderboard --url https://agora.example --json'],
  init: ['init', 'init --print', 'init --schema-only'],
  up: ['up', 'up --detach', 'up --runners 4 --without mongodb'],
  down: ['down', 'down --force'],
  status: ['status', 'status --json'],
  doctor: ['doctor', 'doctor --try mine'],
  backup: ['backup', 'backup /backups/nightly.tar.gz --overwrite --json'],
  restore: ['restore nightly.tar.gz --check', 'restore nightly.tar.gz --replace'],
  serve: ['serve agent-runner'],
  agents: ['agents', 'agents --json'],
  play: ['play minimax random', 'play mine greedy --opening 3,3 --timeout 5'],
  tournament: [
    'tournament random greedy minimax perfect --pairs 20',
    'tournament opus qwen minimax --max-cost 10 --estimate',
    'tournament resume latest --max-cost 20',
  ],
  'tournament start': [
    'tournament opus qwen minimax --max-cost 10 --estimate',
    'tournament mine random greedy minimax --gauntlet --seed 1',
    'tournament opus qwen minimax --budget 10',
    'tournament --manifest study.json',
  ],
  ...runExamples('tournament'),
  exam: ['exam random greedy minimax', 'exam opus qwen --budget 10', 'exam show latest --format latex'],
  'exam start': [
    'exam opus qwen minimax --positions 200 --seed 1 --estimate',
    'exam --manifest study.json newcomer',
  ],
  ...runExamples('exam'),
  compare: ['compare new-prompt old-prompt --max-cost 5', 'compare mine minimax --games --require not-worse'],
  'compare start': [
    'compare new-prompt old-prompt --margin 5',
    'compare mine greedy --require better --json',
  ],
  ...runExamples('compare'),
  leaderboard: ['leaderboard', 'leaderboard --tournament latest --format latex'],
  history: ['history --agent mine --limit 5', 'history latest', 'history latest --agent mine --json'],
  export: ['export --output matches.csv', 'export --tournament latest --rows turns --output turns.jsonl'],
  report: ['report --tournament latest --output report.html', 'report --exam latest --replies'],
  void: ['void latest'],
  unvoid: ['unvoid latest'],
  director: [
    'director "Write a scouting report on minimax"',
    'director "Review these notes" --files ./notes --max-budget-usd 20 --detach',
  ],
  specialist: ['specialist --type researcher --task "Find out who solved Connect Four"'],
  mission: ['mission status', 'mission answer latest "Use the 2024 figures"', 'mission follow latest --new'],
  'mission list': ['mission list --limit 5'],
  'mission status': ['mission status', 'mission status default --json'],
  'mission show': ['mission show latest'],
  'mission follow': ['mission follow latest', 'mission follow latest --new'],
  'mission amend': ['mission amend latest "Keep it to one page"'],
  'mission answer': ['mission answer latest "Use the 2024 figures"'],
  'mission task': ['mission task latest "Check the sources"'],
  'mission pause': ['mission pause latest'],
  'mission resume': ['mission resume latest --max-budget-usd 40'],
  'mission cancel': ['mission cancel latest'],
  'mission delete': ['mission delete latest --yes'],
  'mission upload': ['mission upload latest games.csv --to data'],
  'mission files': ['mission files latest --out ./result'],
  mcp: ['mcp --specialization writer --mission latest'],
  demo: ['demo squad', 'demo squad --fast --keep'],
  key: ['key create Ada', 'key list', 'key revoke Ada'],
  'key create': ['key create Ada --scopes chat,play,missions --budget-usd 10'],
  'key list': ['key list', 'key list --json'],
  'key revoke': ['key revoke Ada'],
};

/** The examples of the subcommands that tournaments, exams and comparisons share. */
function runExamples(command: string): Record<string, string[]> {
  const endings = {
    resume: ' latest --max-cost 20',
    follow: ' latest',
    show: ' latest',
    pause: ' latest',
    cancel: ' latest',
    manifest: ' latest --output study.json',
    list: '',
  };
  return Object.fromEntries(
    Object.entries(endings).map(([name, ending]) => [`${command} ${name}`, [`${command} ${name}${ending}`]]),
  );
}

export function addExamples(command: Command, path: string[] = []): void {
  const lines = EXAMPLES[path.join(' ')]?.map((example) => `  agora ${example}`);
  if (lines) command.addHelpText('after', ['\nExamples:', ...lines].join('\n'));
  for (const subcommand of command.commands) addExamples(subcommand, [...path, subcommand.name()]);
}
