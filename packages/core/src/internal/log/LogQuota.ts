import * as Effect from "effect/Effect"

export interface Tenant {
  bytes: number
  /** Gives up the file. Only finished sessions are asked. */
  readonly evict: Effect.Effect<void>
}

/** Shares the total quota among the logs. Those of finished sessions make room, oldest first. */
export class LogQuota {
  #free: number
  readonly #finished = new Set<Tenant>()

  constructor(total: number) {
    this.#free = total
  }

  claim(tenant: Tenant, bytes: number): Effect.Effect<boolean> {
    return Effect.suspend(() => {
      if (this.#free >= bytes) {
        this.#free -= bytes
        tenant.bytes += bytes
        return Effect.succeed(true)
      }
      const oldest = [...this.#finished].find((other) => other !== tenant && other.bytes > 0)
      if (oldest === undefined) return Effect.succeed(false)
      this.#finished.delete(oldest)
      return Effect.andThen(Effect.uninterruptible(oldest.evict), this.claim(tenant, bytes))
    })
  }

  finish(tenant: Tenant): void {
    this.#finished.add(tenant)
  }

  release(tenant: Tenant): void {
    this.#free += tenant.bytes
    tenant.bytes = 0
    this.#finished.delete(tenant)
  }
}
