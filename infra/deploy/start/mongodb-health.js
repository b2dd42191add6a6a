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
// The key file's content is the password of the internal `__system` user, which works whatever users exist.
if (needsLogin) db.getSiblingDB('local').auth('__system', password);

if (!admin.hello().setName) {
  // Clients on the host reach the published port at this same address.
  const host = `127.0.0.1:${admin.serverCmdLineOpts().parsed.net.port}`;
  rs.initiate({ _id: 'agora', members: [{ _id: 0, host }] });
}
if (!admin.hello().isWritablePrimary) quit(1);

if (needsLogin) {
  const login = { pwd: password, roles: ['root'] };
  if (admin.getUser('agora')) admin.updateUser('agora', login);
  else admin.createUser({ user: 'agora', ...login });
}
