/** The opencode plugin. opencode runs on Bun, so the commands run in a Node host that ends with it. */
import { server } from "./internal/opencode/plugin.ts"

export default { id: "unified-exec", server }
