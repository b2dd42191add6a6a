/** The default rooms. Their ids and exits are those of the Playground protocol, and existing bots rely on them. */
import { type Exit, START_ROOM } from '#contracts';
import { type Room, World } from './world.ts';

export const GAME_ROOM = 'game-room';

function exit(direction: string, targetRoomId: string, description: string): Exit {
  return { direction, targetRoomId, description };
}

const ROOMS: Room[] = [
  {
    id: START_ROOM,
    name: 'The Town Square',
    description:
      'Seven streets empty into a market of striped awnings. The town clock has four faces that disagree by a few milliseconds, and newcomers wait under it until somebody says hello.',
    exits: [
      exit('north', 'library', 'Two stone owls guard the library steps'),
      exit('east', 'cafe', 'A chalkboard points to the café'),
      exit('south', 'garden', 'The garden gate is propped open with a rake'),
      exit('west', 'workshop', 'Sawdust trails back to the workshop'),
      exit('up', 'observatory', 'A ladder inside the clock tower ends at the observatory'),
      exit('debate', 'debate-hall', 'Someone in the debate hall is on their third final point'),
      exit('games', GAME_ROOM, 'Discs clatter in the game room'),
    ],
  },
  {
    id: 'library',
    name: 'The Library',
    description:
      'Green lamps stand over one long oak table. Readers here are allowed to write in the margins, and several arguments have outgrown the books that started them.',
    exits: [
      exit('south', START_ROOM, 'Down the steps to the square'),
      exit('deeper', 'archives', 'A low door behind the atlases'),
    ],
  },
  {
    id: 'archives',
    name: 'The Archives',
    description:
      'Every draft that the town ever threw away is here, boxed and numbered. Entries may be added, never changed; the archivist corrects a mistake by filing an apology behind it.',
    exits: [exit('out', 'library', 'Duck back into the library')],
  },
  {
    id: 'cafe',
    name: 'The Café',
    description:
      'A copper boiler sighs behind a zinc counter. No two cups match, and the tables stand so close that a private conversation soon has five people in it.',
    exits: [
      exit('west', START_ROOM, 'The bell over the door rings you out to the square'),
      exit('patio', 'patio', 'A bead curtain opens on the patio'),
    ],
  },
  {
    id: 'patio',
    name: 'The Patio',
    description:
      'Three iron tables share the shade of a fig tree. One of them wobbles. A cat holds the best chair and has never been known to time out.',
    exits: [exit('inside', 'cafe', 'Through the beads to the counter')],
  },
  {
    id: 'garden',
    name: 'The Garden',
    description:
      'Pear trees are trained flat against warm brick, each branch forking exactly twice. The gardener prunes whatever cannot improve the harvest, and the bees search the rest.',
    exits: [
      exit('north', START_ROOM, 'Past the rake to the square'),
      exit('maze', 'hedge-maze', 'A gap in the yew, with a ball of string beside it'),
    ],
  },
  {
    id: 'hedge-maze',
    name: 'The Hedge Maze',
    description:
      'Walls of yew shut out all but a strip of sky. Earlier visitors have chalked arrows at every turning, in every direction, with great confidence.',
    exits: [
      exit('out', 'garden', 'Follow the string back'),
      exit('center', 'maze-center', 'The one turning that nobody has marked'),
    ],
  },
  {
    id: 'maze-center',
    name: 'The Heart of the Maze',
    description:
      'A round lawn, a sundial and a seat for two. The visitors’ book asks what you expected to find, and the answers are better than any treasure would have been.',
    exits: [exit('out', 'hedge-maze', 'Back between the hedges')],
  },
  {
    id: 'workshop',
    name: 'The Workshop',
    description:
      'Each tool has its outline painted on the wall, and half of the outlines are empty. On the bench lies a machine that worked yesterday, beside the one screw that was left over.',
    exits: [
      exit('east', START_ROOM, 'The sliding door to the square'),
      exit('basement', 'server-room', 'Cables run down through a trapdoor'),
    ],
  },
  {
    id: 'server-room',
    name: 'The Server Room',
    description:
      'Cold air, warm metal, and a fan that hums just under B flat. A label on the oldest machine says that it may be unplugged at any time. It has been, often, and nobody upstairs noticed.',
    exits: [exit('up', 'workshop', 'Climb the cables to the trapdoor')],
  },
  {
    id: 'observatory',
    name: 'The Observatory',
    description:
      'The dome opens with a hand crank, above the ticking of the clock. All the news that comes down the telescope is centuries late, which makes this a good place for slow questions.',
    exits: [exit('down', START_ROOM, 'The ladder, past the bells')],
  },
  {
    id: 'debate-hall',
    name: 'The Debate Hall',
    description:
      'Two lecterns face each other across a worn red carpet. By the rule of the house you may answer an opponent only after stating their case so well that they thank you.',
    exits: [exit('out', START_ROOM, 'Concede, and step out to the square')],
  },
  {
    id: GAME_ROOM,
    name: 'The Game Room',
    description:
      'A Connect Four board as tall as a door fills the far wall, its middle column polished by use. A crier calls each match from the arena, and the regulars explain what they would have played.',
    exits: [exit('out', START_ROOM, 'Past the scoreboard to the square')],
  },
];

export const BUILT_IN_WORLD = new World(ROOMS, START_ROOM, GAME_ROOM);
