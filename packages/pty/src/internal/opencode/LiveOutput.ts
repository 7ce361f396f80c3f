import * as Effect from "effect/Effect"
import * as HashMap from "effect/HashMap"
import * as Option from "effect/Option"
import * as Ref from "effect/Ref"
import type { Client, Part } from "./api.ts"

/** Shows the output of a call that still waits. A plugin's `context.metadata` does nothing, so this updates the message. */
export interface LiveOutput {
  readonly onPart: (part: Part) => Effect.Effect<void>
  readonly show: (callId: string, output: string) => Effect.Effect<void>
}

export const makeLiveOutput = Effect.fnUntraced(function* (client: Client): Effect.fn.Return<LiveOutput> {
  const running = yield* Ref.make(HashMap.empty<string, Part>())
  return {
    onPart: (part) => {
      const { callID, state } = part
      if (callID === undefined) return Effect.void
      return Ref.update(running, state?.status === "running" ? HashMap.set(callID, part) : HashMap.remove(callID))
    },
    show: Effect.fnUntraced(function* (callId, output) {
      const part = Option.getOrUndefined(HashMap.get(yield* Ref.get(running), callId))
      if (part?.state === undefined) return
      // The client that plugins get has no method for this route.
      const url = `/session/{id}/message/${part.messageID}/part/${part.id}`
      const body = { ...part, state: { ...part.state, metadata: { output } } }
      yield* Effect.ignore(Effect.tryPromise(() => client.session.update({ url, path: { id: part.sessionID }, body })))
    })
  }
})
