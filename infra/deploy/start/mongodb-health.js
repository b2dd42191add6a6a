/** MongoDB's health check, run by mongosh. It also sets up what is missing: the replica set and the services' login. */
const admin = db.getSiblingDB('admin');
const passwordPath = process.env.MONGODB_PASSWORD_PATH;
const password = passwordPath && fs.readFileSync(passwordPath, 'utf8').trim();

function canLogIn() {
  try {
    return admin.auth('agora', password).ok;
  } catch {
    return false;
  }
}

const needsLogin = password && !canLogIn();
// Whoever holds the key file may log in as a member of the replica set, whichever users the volume has.
if (needsLogin) db.getSiblingDB('local').auth('__system', password);

if (!admin.hello().setName) {
  // This address is right on the host too.
  const host = `127.0.0.1:${admin.serverCmdLineOpts().parsed.net.port}`;
  rs.initiate({ _id: 'agora', members: [{ _id: 0, host }] });
}
if (!admin.hello().isWritablePrimary) quit(1);

if (needsLogin) {
  const login = { pwd: password, roles: ['root'] };
  if (admin.getUser('agora')) admin.updateUser('agora', login);
  else admin.createUser({ user: 'agora', ...login });
}
