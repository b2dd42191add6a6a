import { type Db, MongoClient } from 'mongodb';
import { codeOf } from '../errors.ts';
import { PROBE_TIMEOUT_MS } from './server.ts';

const AUTHENTICATION_FAILED = 18;
const NOT_A_MEMBER = 93;
const NOT_YET_INITIATED = 94;
/** How long to try to reach the server at MONGODB_URL, which may be far away. */
const GIVEN_SERVER_TIMEOUT_MS = 5_000;

interface Login {
  username: string;
  password: string;
  /** The database in which the user is defined. */
  source: string;
}

/**
 * Makes a single mongod a replica set with a login. Change streams and transactions need a replica set. Rejects until
 * mongod is the primary, so call it repeatedly. Each call continues where the last one stopped.
 */
export async function formReplicaSet(name: string, host: string, login: Login, key: string): Promise<void> {
  try {
    await withAdmin(host, login, (admin) => becomePrimary(admin, name, host));
  } catch (error) {
    if (codeOf(error) !== AUTHENTICATION_FAILED) throw error;
    // MongoDB has no user yet. The key file's content is the password of the internal `__system` user.
    await withAdmin(host, { username: '__system', password: key, source: 'local' }, async (admin) => {
      await becomePrimary(admin, name, host);
      await admin.command({ createUser: login.username, pwd: login.password, roles: ['root'] });
    });
  }
}

export async function checkReplicaSet(url: string): Promise<void> {
  const client = new MongoClient(url, { serverSelectionTimeoutMS: GIVEN_SERVER_TIMEOUT_MS });
  const { setName, msg } = await client
    .db('admin')
    .command({ hello: 1 })
    .finally(() => client.close());
  if (!setName && msg !== 'isdbgrid') throw new Error('The server at MONGODB_URL is not a replica set.');
}

async function becomePrimary(admin: Db, name: string, host: string): Promise<void> {
  const config = { _id: name, version: 1, members: [{ _id: 0, host }] };
  try {
    await admin.command({ replSetGetStatus: 1 });
  } catch (error) {
    if (codeOf(error) === NOT_YET_INITIATED) await admin.command({ replSetInitiate: config });
    // The replica set's stored configuration names the member by its old port, so replace the configuration.
    else if (codeOf(error) === NOT_A_MEMBER) await admin.command({ replSetReconfig: config, force: true });
    else throw error;
  }
  const { isWritablePrimary } = await admin.command({ hello: 1 });
  if (!isWritablePrimary) throw new Error('It has not become the primary of its replica set.');
}

async function withAdmin(
  host: string,
  { source, ...auth }: Login,
  use: (admin: Db) => Promise<void>,
): Promise<void> {
  const client = new MongoClient(`mongodb://${host}`, {
    auth,
    authSource: source,
    directConnection: true,
    serverSelectionTimeoutMS: PROBE_TIMEOUT_MS,
  });
  try {
    await client.connect();
    await use(client.db('admin'));
  } finally {
    await client.close();
  }
}
