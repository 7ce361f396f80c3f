import type * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as FiberHandle from "effect/FiberHandle"
import * as Option from "effect/Option"
import * as Predicate from "effect/Predicate"
import * as Redacted from "effect/Redacted"
import * as Ref from "effect/Ref"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { type Action, Policy } from "@unified-exec/core/Policy"
import { runTool } from "@unified-exec/core/Tools"
import { type Shell, UnifiedExec } from "@unified-exec/core/UnifiedExec"
import type { ToolContext } from "./api.ts"
import { type Line, requestsFor } from "./permissions.ts"

/** One conversation's shell. */
export interface Conversation {
  /** As opencode expects, it throws the tool's error, or what opencode threw to refuse it. */
  readonly call: (
    tool: string,
    args: unknown,
    context: ToolContext
  ) => Effect.Effect<{ readonly title: string; readonly output: string }>
  /** Waits in the background for the next news, and gives it to `wake`. */
  readonly sleep: (wake: (text: string) => Effect.Effect<unknown>) => Effect.Effect<unknown>
  readonly stopSleeping: Effect.Effect<void>
}

export const makeConversation = Effect.fnUntraced(function* (
  shell: Shell,
  project: ReadonlyArray<string>
): Effect.fn.Return<Conversation, never, Scope.Scope> {
  const sleeping = yield* FiberHandle.make()
  // A line that is typed in pieces is asked about as a whole.
  const unsent = yield* Ref.make<ReadonlyMap<number, string>>(new Map())

  const lineOf = Effect.fnUntraced(function* (action: Action): Effect.fn.Return<Line> {
    const { cwd } = action
    const command = [action.command].flat().join(" ")
    if (action._tag === "Write") {
      const text = ((yield* Ref.get(unsent)).get(action.id) ?? "") + Redacted.value(action.input)
      return { text: text.replaceAll("\r", "\n").trim() || command, cwd, extras: [] }
    }
    const variables = Object.entries(action.env).map(([name, value]) => `${name}=${value}`)
    return { text: command, cwd, extras: [...variables, ...(action.shell === undefined ? [] : [action.shell])] }
  })

  const remember = (action: Action): Effect.Effect<void> =>
    Ref.update(unsent, (lines) => {
      if (action._tag !== "Write") return lines
      const typed = (lines.get(action.id) ?? "") + Redacted.value(action.input)
      const rest = action.keys.some((key) => /^(enter|return|ctrl.c)$/i.test(key))
        ? ""
        : (typed.split(/[\r\n]/).at(-1) ?? "")
      return new Map(
        [...lines, [action.id, rest] as const].filter(([id, text]) => (id === action.id ? rest : text) !== "")
      )
    })

  const call: Conversation["call"] = Effect.fnUntraced(function* (tool, args, context) {
    const refusal = yield* Ref.make<Cause.UnknownError | undefined>(undefined)
    const decide = Effect.fnUntraced(
      function* (action: Action) {
        for (const request of requestsFor(yield* lineOf(action), project)) {
          yield* Effect.tryPromise(() => context.ask(request))
        }
        return yield* Effect.as(remember(action), Policy.allow)
      },
      Effect.catch((error) => Effect.as(Ref.set(refusal, error), Policy.deny("opencode refused")))
    )
    const title = titleOf(tool, args)
    return yield* runTool(tool, args, context.callID).pipe(
      Effect.provideService(UnifiedExec, shell),
      Effect.provideService(Policy, { decide }),
      Effect.map((output) => ({ title, output })),
      // opencode ends the turn when it gets back the error of a user who said no.
      Effect.catch((text) => Effect.flatMap(Ref.get(refusal), (error) => Effect.die(error?.cause ?? new Error(text))))
    )
  })

  return {
    call,
    sleep: (wake) =>
      Stream.runHead(shell.wakeUps()).pipe(
        Effect.flatMap(
          Option.match({ onSome: (text) => Effect.uninterruptible(wake(text)), onNone: () => Effect.void })
        ),
        Effect.ignore,
        FiberHandle.run(sleeping, { onlyIfMissing: true })
      ),
    stopSleeping: FiberHandle.clear(sleeping)
  }
})

const titleOf = (tool: string, args: unknown): string =>
  Predicate.hasProperty(args, "cmd") && Predicate.isString(args.cmd) ? args.cmd : tool
