// Serves target/web on loopback, at the port that is given.

import { fileURLToPath } from "node:url";
import { context } from "esbuild";

const servedir = fileURLToPath(new URL("../target/web", import.meta.url));
const { port } = await (await context({})).serve({ host: "127.0.0.1", port: Number(process.argv[2]), servedir });
console.log(`Open http://127.0.0.1:${port}/ in a browser. Ctrl-C stops the server.`);
