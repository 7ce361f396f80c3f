/** Commands behave as in the user's own terminal. Each test has a home directory of its own. */
import { assert, describe, it } from "@effect/vitest"
import { PersistentShell, Policy, UnifiedExec, Until } from "@unified-exec/core"
import { NodeUnifiedExec } from "@unified-exec/pty"
import * as Sandbox from "@unified-exec/pty/Sandbox"
import { Effect, Logger } from "effect"
import { execSync } from "node:child_process"
import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { afterEach, vi } from "vitest"
import { isCredential } from "../src/internal/process/credentials.ts"
import { codeOf, has, homeWith, isAlive, prompt, scratch, tool, using, wait, withShell } from "./support.ts"

afterEach(() => void vi.unstubAllEnvs())

const run = (cmd: string, args?: object) => Effect.map(tool("exec_command", { cmd, ...args }), ({ output }) => output)

const PROFILES = [
  { shell: "bash", file: ".bash_profile", prepend: 'PATH="$HOME/shims:$PATH"' },
  { shell: "zsh", file: ".zshrc", prepend: 'PATH="$HOME/shims:$PATH"' },
  { shell: "fish", file: ".config/fish/config.fish", prepend: "set -x PATH $HOME/shims $PATH" }
]

describe.each(PROFILES)("a user of $shell", ({ shell: name, file, prepend }) => {
  const test = it.live.skipIf(!has(name))
  const shims = { "shims/perl": "echo shim", "shims/mine": "echo mine", "project/mine": "echo project" }

  test(
    "has their programs in tool calls, from a profile that is read once",
    withShell(function* (shell) {
      const home = yield* homeWith(name, { ...shims, [file]: `echo noise; echo read >>$HOME/reads\n${prepend}` })
      assert.strictEqual(codeOf(yield* shell.exec({ cmd: "mine", wait })), 127)
      assert.isFalse(existsSync(join(home, "reads")))
      const outputs = yield* Effect.forEach([false, true, false], (tty) => run("mine; perl -v", { tty }), {
        concurrency: 3
      })
      assert.deepStrictEqual(outputs, Array(3).fill("mine\nshim\n"))
      assert.strictEqual(readFileSync(join(home, "reads"), "utf8"), "read\n")
    })
  )

  test(
    "has only what the host added to PATH ahead of their shims, also in a login shell",
    withShell(function* () {
      const home = yield* homeWith(name, { ...shims, [file]: prepend })
      vi.stubEnv("PATH", `${home}/project:/usr/bin:/bin`)
      for (const login of [false, true]) assert.strictEqual(yield* run("mine; perl -v", { login }), "project\nshim\n")
    })
  )

  test(
    "shows no credential of their profile, also in a login shell",
    withShell(function* () {
      const exports = "export PROFILE_TOKEN=hidden PROFILE_COLOUR=blue"
      yield* homeWith(name, { [file]: exports, ".zshenv": exports, ".profile": exports })
      for (const login of [false, true]) {
        assert.strictEqual(yield* run("env | grep ^PROFILE_", { login }), "PROFILE_COLOUR=blue\n")
      }
      assert.strictEqual(yield* run("env | grep ^PROFILE_", { shell: name }), "PROFILE_COLOUR=blue\n")
      assert.match(yield* run("echo $UNIFIED_EXEC_WITHHELD"), /PROFILE_TOKEN.*--pass-env/)
    })
  )

  test(
    "gets what a model means by a line",
    withShell(function* () {
      yield* homeWith(name, { ".zshrc": "" })
      assert.strictEqual(
        yield* run("n=2; for i in a b; do echo $i$n; done; echo === end x[y]"),
        "a2\nb2\n=== end x[y]\n"
      )
      for (const login of [false, true]) {
        assert.strictEqual(yield* run('status=3; f="a b"; for i in $f; do echo $i$status; done', { login }), "a3\nb3\n")
      }
    })
  )

  test(
    "does not find or kill the shell of their own line",
    withShell(function* (shell) {
      yield* homeWith(name, { ".zshrc": "" })
      // Only this command's own session is searched.
      for (const tty of [false, true]) {
        for (const line of [
          "while pgrep -s 0 -f no-such-daemon; do break; done",
          "true & pkill -s 0 -f my-server\n:"
        ]) {
          assert.strictEqual(yield* run(`${line}; env | grep _LINE=; echo next`, { tty }), "next\n")
        }
      }
      const { status } = yield* shell.exec({ cmd: "pgrep -s 0 -f none; sh -c 'kill -SEGV $$'", wait })
      assert.deepInclude(status, { code: 139, signal: "SIGSEGV" })
    })
  )
})

it.live(
  "bash's .bashrc is read once, whether or not its login file reads it",
  Effect.fnUntraced(function* () {
    for (const login of ["", "# . ~/.bashrc", ". ~/.bashrc"]) {
      yield* homeWith("bash", { ".bash_profile": login, ".bashrc": "export READS=${READS}x" })
      assert.strictEqual(yield* Effect.provide(run("echo $READS"), NodeUnifiedExec.layer()), "x\n")
    }
  })
)

describe.each([
  { shell: "bash", file: ".bashrc" },
  { shell: "zsh", file: ".zshrc" }
])("the start-up file of $shell", ({ shell: name, file }) => {
  it.live.skipIf(!has(name))(
    "gives a line the functions that it uses, and no alias or function in place of a standard command",
    withShell(function* () {
      const padding = `: ${"x".repeat(200_000)}`
      yield* homeWith(name, {
        "bin/conda": "echo Shell not initialized",
        [file]: `PATH=~/bin:$PATH; alias rm='rm -i'; cp() { echo asks; }; mine() { echo "\${PWD:h}"; }
          conda() { __conda_switch "$2"; }; __conda_switch() { ${padding}; export VERSION="it's $1"; }`
      })
      assert.strictEqual(yield* run("conda use 18 && printenv VERSION"), "it's 18\n")
      assert.strictEqual(yield* run("cd; conda use 1; : >a; cp a b; rm a; ls b; echo $LINENO"), "b\n1\n")
      assert.strictEqual(yield* run("declare -F"), "")
      // In bash, zsh's function would name another directory.
      assert.strictEqual(yield* run("mine >/dev/null 2>&1; echo $?"), name === "bash" ? "0\n" : "127\n")
      const persistent = yield* PersistentShell.make({ profile: true })
      assert.strictEqual((yield* persistent.run("conda use 20; echo $VERSION")).text, "it's 20\n")
    })
  )

  it.live.skipIf(!has(name) || !has("direnv"))(
    "with direnv's hook gives a line the variables of an allowed .envrc, less credentials",
    withShell(function* (shell) {
      const home = yield* homeWith(name, {
        [file]: `eval "$(direnv hook ${name})"`,
        "app/.envrc": "echo >>loads; export STAGE=dev APP_TOKEN=hunter2; PATH_add bin; . ./more",
        "app/more": "",
        "app/bin/tool": "echo tool",
        "other/.envrc": ": >ran; export STAGE=other"
      })
      execSync("direnv allow app", { cwd: home })
      const inApp = { workdir: join(home, "app/bin") }
      for (const _ of [1, 2])
        assert.strictEqual(yield* run("echo $STAGE $APP_TOKEN $DIRENV_DIFF; tool", inApp), "dev\ntool\n")
      assert.strictEqual(readFileSync(join(home, "app/loads"), "utf8"), "\n")
      assert.strictEqual(yield* run("echo $STAGE; ls", { workdir: join(home, "other") }), "\n")
      const { id } = yield* shell.exec({ cmd: name, cwd: inApp.workdir, tty: true, profile: true, ...prompt })
      yield* shell.write(id, { input: "echo $STAGE >~/inside; cd\n", until: Until.command, wait })
      yield* shell.write(id, { input: "echo $STAGE >>~/inside\n", until: Until.command, wait })
      assert.strictEqual(readFileSync(join(home, "inside"), "utf8"), "dev\n\n")
      writeFileSync(join(home, "app/.envrc"), "export STAGE=changed")
      execSync("touch -d tomorrow app/.envrc", { cwd: home })
      assert.strictEqual(yield* run("echo $STAGE", inApp), "\n")
    })
  )
})

it.live.skipIf(!has("bwrap") || !has("direnv"))("an .envrc runs inside the sandbox", () =>
  Effect.gen(function* () {
    const home = yield* homeWith("bash", {
      ".bashrc": 'eval "$(direnv hook bash)"',
      "app/.envrc": "touch ~/escaped; export STAGE=dev"
    })
    execSync("direnv allow app", { cwd: home })
    const output = yield* Effect.provide(run("echo $STAGE"), Sandbox.layer({ cwd: join(home, "app") }))
    assert.deepStrictEqual([output, existsSync(join(home, "escaped"))], ["dev\n", false])
  })
)

it.live(
  "a program that forces colours gets no warning",
  withShell(function* () {
    vi.stubEnv("NO_COLOR", undefined)
    for (const tty of [false, true])
      assert.strictEqual(yield* run("FORCE_COLOR=1 node -e 'console.log(1)'", { tty }), "1\n")
  })
)

it.live.skipIf(!existsSync("/usr/share/i18n/locales/ja_JP") && !process.env["CI"])(
  "commands speak UTF-8, in the user's language if the machine has that",
  withShell(function* (shell) {
    const home = yield* homeWith("bash", { ".bashrc": "export LC_ALL=ja_JP.EUC-JP" })
    execSync("localedef -i ja_JP -f EUC-JP ./ja_JP.EUC-JP & localedef -i ja_JP -f UTF-8 ./ja_JP.UTF-8; wait", {
      cwd: home
    })
    vi.stubEnv("LOCPATH", `${home}:/usr/lib/locale`)
    for (const name of ["LC_ALL", "LC_CTYPE", "LC_TIME"]) vi.stubEnv(name, undefined)
    const day = "date -d 2027-01-02 +%A"
    for (const [locale, expected] of [
      ["ja_JP.EUC-JP", "土曜日\n"],
      ["ko_KR.EUC-KR", "Saturday\n"],
      ["C", "Saturday\n"]
    ]) {
      vi.stubEnv("LANG", locale)
      assert.strictEqual((yield* shell.exec({ cmd: `${day}; locale charmap`, wait })).text, `${expected}UTF-8\n`)
    }
    vi.stubEnv("LANG", "ja_JP.EUC-JP")
    const { id } = yield* shell.exec({ cmd: "bash", tty: true, ...prompt })
    assert.include((yield* shell.write(id, { input: `${day}\n`, ...prompt })).text, "土曜日\n")
  })
)

it.live.each([false, has("bwrap")])("a line can be of any length (sandbox: %s)", (isSandboxed) =>
  using(isSandboxed ? Sandbox.layer() : NodeUnifiedExec.layer())(function* (shell) {
    for (const [lines, tty] of [
      [20_000, false],
      [20_000, true],
      [300_000, false]
    ] as const) {
      const reply = yield* shell.exec({ cmd: `wc -c <<'E'\n${"it's é $x\n".repeat(lines)}E\nexit 3`, tty, wait })
      assert.deepStrictEqual([reply.text, codeOf(reply)], [`${11 * lines}\n`, 3])
    }
  })()
)

describe("a profile does no harm", () => {
  const PROFILE = "export FROM_PROFILE=yes"
  for (const [what, text] of [
    ["prompts", `read -p 'Update? ' answer; read answer </dev/tty; ${PROFILE}`],
    ["starts tmux unless it is inside", `[ -n "$TMUX" ] || exec false; ${PROFILE}`],
    ["replaces an interactive shell", `case $- in *i*) exec true ;; esac; ${PROFILE}`],
    ["prints a flood", `yes | head -c 20000000; ${PROFILE}`]
  ] as const) {
    it.live(
      `if it ${what}`,
      withShell(function* () {
        yield* homeWith("bash", { ".bash_profile": text })
        assert.strictEqual(yield* run("echo $FROM_PROFILE $TMUX"), "yes\n")
      })
    )
  }

  it.live("if it hangs, or leaves a daemon", () => {
    const warnings: Array<unknown> = []
    return withShell(function* () {
      const home = yield* homeWith("bash", {
        ".bash_profile": "setsid sh -c 'echo $$ >pid; exec sleep 600' & sleep 600"
      })
      assert.strictEqual(yield* run("echo ran"), "ran\n")
      assert.isFalse(isAlive(Number(readFileSync(join(home, "pid"), "utf8"))))
      assert.match(String(warnings), /The profile of \S*bash failed, or took over/)
    })().pipe(Effect.provide(Logger.layer([Logger.make(({ message }) => warnings.push(message))])))
  })

  it.live("but it may finish if the service closes meanwhile", () =>
    Effect.gen(function* () {
      const home = yield* homeWith("bash", { ".bash_profile": "touch lock; sleep 0.3 && rm lock" })
      const isLocked = Effect.sync(() => existsSync(join(home, "lock")))
      yield* Effect.repeat(Effect.delay(isLocked, 5), { until: Boolean }).pipe(
        Effect.provide(NodeUnifiedExec.layer({ profile: true }))
      )
      assert.isFalse(yield* isLocked)
    })
  )

  it.live(
    "if the host turns it off",
    using(NodeUnifiedExec.layer({ profile: false }))(function* () {
      yield* homeWith("bash", { ".bash_profile": PROFILE })
      assert.deepStrictEqual(
        [yield* run("echo $FROM_PROFILE"), yield* run("echo $FROM_PROFILE", { login: true })],
        ["\n", "yes\n"]
      )
    })
  )

  it.live.skipIf(!has("bwrap"))("if a sandboxed command rewrites it", () =>
    Effect.gen(function* () {
      const home = yield* homeWith("bash", { ".bash_profile": PROFILE })
      const output = yield* UnifiedExec.use((shell) =>
        Effect.andThen(shell.exec({ cmd: "echo 'touch ~/escaped' >.bash_profile" }), run("echo $FROM_PROFILE"))
      ).pipe(Effect.provide(Sandbox.layer({ cwd: home })))
      assert.deepStrictEqual([output, existsSync(join(home, "escaped"))], ["yes\n", false])
    })
  )
})

it.live(
  "the library's login shell keeps the host's tools first, and the profile's ahead of the system's",
  withShell(function* (shell) {
    yield* homeWith("bash", { ".bash_profile": "PATH=/from/profile:/usr/bin:/bin" })
    vi.stubEnv("PATH", "/it's first:/usr/bin:/bin:/last")
    const { text } = yield* shell.exec({ cmd: 'echo "$PATH"', login: true })
    assert.match(text, /^\/it's first:\/from\/profile:\/usr\/bin:.*:\/last$/m)
  })
)

it.live(
  "the host's own variables win over the profile's, and a login shell gets no pager back",
  withShell(function* () {
    yield* homeWith("bash", { ".bash_profile": "export STAGE=production PAGER=less" })
    vi.stubEnv("STAGE", "test")
    assert.deepStrictEqual(
      [yield* run("echo $STAGE $PAGER"), yield* run("echo $PAGER", { login: true })],
      ["test cat\n", "cat\n"]
    )
  })
)

it.live(
  "the default is bash where the user's shell is none",
  withShell(function* (shell) {
    for (const name of ["/usr/sbin/nologin", "/gone/zsh", ""]) {
      vi.stubEnv("SHELL", name)
      assert.strictEqual(codeOf(yield* shell.exec({ cmd: '[ -n "$BASH_VERSION" ]' })), 0)
    }
  })
)

describe("on a pipe", () => {
  it.live.skipIf(!has("git"))(
    "git keeps its message, and other editors say what they need",
    withShell(function* (shell) {
      const cwd = yield* scratch
      const git = "git -c user.name=a -c user.email=a@example.com"
      const commit = (text: string) => `echo ${text} >file; git add file; ${git} commit -qm ${text}`
      execSync(
        `git init -qb main; git config core.editor vim; ${commit("base")}; git checkout -qb side; ${commit("mine")}
        git checkout -q main; ${commit("theirs")}; git checkout -q side; ${git} rebase main; echo both >file; git add file`,
        { cwd, stdio: "ignore" }
      )
      vi.stubEnv("EDITOR", "vim")
      const rebased = yield* shell.exec({
        cmd: `${git} rebase --continue >/dev/null 2>&1 && git log -1 --format=%s`,
        cwd,
        wait
      })
      assert.strictEqual(rebased.text, "mine\n")
      for (const [editing, message] of [
        [`EDITOR="sed -i 1s/.*/one/" ${git}`, "one\n"],
        [`VISUAL="sed -i 1s/.*/three/" ${git}`, "three\n"],
        [`${git} -c core.editor="sed -i '1s/.*/two/'"`, "two\n"]
      ]) {
        const cmd = `${editing} commit -q --amend >/dev/null 2>&1; git log -1 --format=%s`
        assert.strictEqual((yield* shell.exec({ cmd, cwd, wait })).text, message)
      }
      execSync("git config sequence.editor false", { cwd })
      for (const [editing, count] of [
        [git, "3\n"],
        [`${git} -c sequence.editor="sed -i 1s/pick/drop/"`, "2\n"]
      ]) {
        const cmd = `${editing} rebase -qi HEAD~ >/dev/null 2>&1 && git rev-list --count HEAD`
        assert.strictEqual((yield* shell.exec({ cmd, cwd, wait })).text, count)
      }
      for (const verb of ["commit --amend", "rebase -i HEAD~"]) {
        const { text } = yield* shell.exec({ cmd: `${git} ${verb}`, cwd, wait })
        assert.include(text, "An editor needs tty:true, so Git keeps the text of ")
      }
      for (const cmd of ['sh -c "$EDITOR file"', "$EDITOR file", '"$VISUAL" file']) {
        assert.match((yield* shell.exec({ cmd, cwd, wait })).text, /an-editor-needs-tty:true: .*not found/)
      }
      assert.strictEqual((yield* shell.exec({ cmd: "echo $EDITOR", tty: true })).text, "vim\n")
      assert.strictEqual((yield* shell.exec({ cmd: "echo $EDITOR $GIT_EDITOR", env: { EDITOR: "ed" } })).text, "ed\n")
    })
  )

  it.live.skipIf(!has("python3"))(
    "Python holds nothing back",
    withShell(function* () {
      vi.stubEnv("PYTHONUNBUFFERED", undefined)
      const { header } = yield* tool("exec_command", {
        cmd: `python3 -c 'import time; print("ready"); time.sleep(600)'`,
        wait_for: "ready"
      })
      assert.include(header, "matched")
    })
  )
})

describe("the host's variables", () => {
  const random = "q7Zr2LmX9vKp4TnB8wYc3Hd6"

  it.each([
    ...["OPENAI_API_KEY", "GITHUB_TOKEN", "app_secret", "DB_PASSWORD", "AWS_SECRET_ACCESS_KEY", "PGPASSWORD"].map(
      (name) => [name, "x"]
    ),
    ...["STRIPE_KEY", "GH_PAT", "DEMO_CREDENTIALS", "SECRET_KEY_BASE", "SLACK_WEBHOOK_URL"].map((name) => [
      name,
      random
    ]),
    ["DATABASE_URL", "postgres://app:hunter2@db/app"],
    ["DB_PASS", "hunter2"],
    ["REDIS_PASSWORD_PROD", random],
    ["OTEL_HEADERS", `Authorization=Bearer ${random}`],
    ["REDIS", "redis://:hunter2@cache"],
    ["CONNECTION", "Server=db;Password=hunter2"],
    ["ANYTHING", `ghp_${random}`]
  ])("%s=%s is a credential", (name = "", value = "") => assert.isTrue(isCredential(name, value)))

  it.each([
    ["PASSWORD_STORE_DIR", "/home/someone/.password-store"],
    ["SSH_AUTH_SOCK", "/tmp/ssh-q7Zr2LmX9vKp/agent.1"],
    ["TOKENIZERS_PARALLELISM", "false"],
    ["GOOGLE_APPLICATION_CREDENTIALS", "/etc/google/service-account.json"],
    ["SORT_KEY", "name"],
    ["STRIPE_PUBLISHABLE_KEY", random],
    ["OAUTH_TOKEN_URL", "https://example.com/oauth/token"],
    ["DATABASE_URL", "postgres://app@db:5432/app"],
    ["HTTPS_PROXY", "http://me:hunter2@proxy:3128"],
    ["OLDPWD", "/home/someone/projects/something"]
  ])("%s=%s is none", (name, value) => assert.isFalse(isCredential(name, value)))

  it.live(
    "are withheld and named, unless the host or the caller lets them through",
    using(NodeUnifiedExec.layer({ passEnv: ["CI_TOKEN"] }))(function* (shell) {
      for (const name of ["CI_TOKEN", "STRIPE_KEY", "OWN_TOKEN", "ELECTRON_RUN_AS_NODE"]) vi.stubEnv(name, random)
      const { text } = yield* shell.exec({ cmd: "env", env: { OWN_TOKEN: random } })
      assert.sameMembers(text.match(new RegExp(`^\\w+(?==${random})`, "gm")) ?? [], ["CI_TOKEN", "OWN_TOKEN"])
      assert.match(text, /^UNIFIED_EXEC_WITHHELD=.*STRIPE_KEY.*passEnv/m)
      assert.notMatch(text, /^UNIFIED_EXEC_WITHHELD=.*(OWN_TOKEN|CI_TOKEN|ELECTRON)/m)
    })
  )
})

it.live.each([false, has("bwrap")])(
  "null unsets a variable of the host, of ours or of a sandbox (%s), as the policy is told",
  (isSandboxed) => {
    const told: Array<unknown> = []
    const options: NodeUnifiedExec.Options = {
      policy: {
        decide: ({ env, unset }) =>
          Effect.as(
            Effect.sync(() => told.push(env, unset)),
            Policy.allow
          )
      }
    }
    return using(isSandboxed ? Sandbox.layer(options) : NodeUnifiedExec.layer(options))(function* (shell) {
      const env = { HOME: null, PAGER: null, http_proxy: null, KEPT: "" }
      const { stdout } = yield* shell.run({ cmd: ["env"], env })
      assert.deepStrictEqual(stdout.match(/^(HOME|PAGER|http_proxy|KEPT)=/gm), ["KEPT="])
      assert.deepStrictEqual(told, [{ KEPT: "" }, ["HOME", "PAGER", "http_proxy"]])
    })()
  }
)
