// The way in. The pages behind it are loaded once the owner has logged in.

import { whenLoggedOut } from "./api.js";
import { enter, logInAgain } from "./pages/door.js";
import { main } from "./router.js";

document.body.append(main);
await enter();
whenLoggedOut(logInAgain);
const { openConsole } = await import("./frame.js");
await openConsole();
