import { describeSquadBehaviour } from '../testing/index.ts';
import { startApiSetup } from './testing/setup.ts';

describeSquadBehaviour(await startApiSetup(), (part) => part !== 'work');
