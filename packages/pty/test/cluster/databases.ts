/** Databases of a test's own, which can be taken down. */
import { Effect, Schedule, type Scope } from "effect"
import { type ChildProcess, execFileSync, spawn, spawnSync } from "node:child_process"
import { once } from "node:events"
import { chmodSync, globSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { DatabaseSync } from "node:sqlite"
import { freePort } from "../remoteSupport.ts"
import { scratch } from "../support.ts"

export interface Database {
  readonly url: string
  readonly env: Record<string, string>
  /** It is down until the scope closes. */
  readonly outage: Effect.Effect<unknown, never, Scope.Scope>
  /** Keeps a host from being stopped in the middle of a write, which would be an outage. */
  readonly betweenWrites: (action: () => void) => void
  readonly placements: () => number
  readonly dump: () => string
}

export const sqlite = Effect.map(scratch, (directory): Database => {
  const path = join(directory, "cluster.db")
  const locked = () => {
    const database = new DatabaseSync(path, { timeout: 30_000 })
    database.exec("BEGIN IMMEDIATE")
    return database
  }
  return {
    url: `sqlite:${path}`,
    env: {},
    outage: Effect.acquireRelease(Effect.sync(locked), (database) => Effect.sync(() => database.close())),
    betweenWrites: (action) => {
      using _ = locked()
      action()
    },
    placements: () => {
      using database = locked()
      return database.prepare("SELECT * FROM unified_exec_placements").all().length
    },
    dump: () => readFileSync(path, "latin1") + readFileSync(`${path}-wal`, "latin1")
  }
})

const [programs] = globSync("/usr/lib/postgresql/*/bin/initdb").map((path) => join(path, ".."))

export const hasPostgres = Boolean(process.env["CI"]) || programs !== undefined

export const postgres = Effect.gen(function* () {
  const [cwd, port] = [yield* scratch, String(yield* freePort)]
  const program = (name: string) => join(programs ?? "", name)
  // It refuses to run as root.
  const user = process.getuid?.() === 0 ? { cwd, uid: 65_534, gid: 65_534 } : { cwd }
  const env = { PGPASSWORD: "a secret/of the test" }
  chmodSync(cwd, 0o777)
  writeFileSync(join(cwd, "password"), env.PGPASSWORD)
  execFileSync(program("initdb"), "-N -U shell -A scram-sha-256 --pwfile password data".split(" "), {
    ...user,
    env: {}
  })

  const url = `postgres://shell@127.0.0.1:${port}/postgres`
  let server: ChildProcess | undefined
  const start = Effect.suspend(() => {
    const settings = ["-D", "data", "-F", "-h", "127.0.0.1", "-p", port, "-k", ""]
    server = spawn(program("postgres"), settings, { ...user, stdio: "ignore" })
    const isReady = Effect.sync(() => spawnSync(program("pg_isready"), ["-d", url]).status === 0)
    return Effect.repeat(isReady, { until: (is) => is, schedule: Schedule.spaced(50) })
  })
  const stop = Effect.promise(async () => server?.kill("SIGINT") && (await once(server, "exit")))
  yield* Effect.acquireRelease(start, () => stop)

  const ask = (name: string, ...args: Array<string>) => execFileSync(program(name), [...args, url], { env }).toString()
  return {
    url,
    env,
    outage: Effect.acquireRelease(stop, () => start),
    betweenWrites: (action) => action(),
    placements: () => Number(ask("psql", "-Atc", "SELECT count(*) FROM unified_exec_placements")),
    dump: () => ask("pg_dump")
  } satisfies Database
})
