import type * as Scheduler from "effect/Scheduler"

/** The same scheduler, and a way to tell that it has no task left to run. */
export const watchScheduler = (
  inner: Scheduler.Scheduler
): { readonly scheduler: Scheduler.Scheduler; readonly isIdle: () => boolean } => {
  let pending = 0
  const makeDispatcher = (): Scheduler.SchedulerDispatcher => {
    const dispatcher = inner.makeDispatcher()
    return {
      scheduleTask: (task, priority) => {
        pending++
        dispatcher.scheduleTask(() => {
          pending--
          task()
        }, priority)
      },
      flush: () => dispatcher.flush()
    }
  }
  return {
    scheduler: { executionMode: inner.executionMode, shouldYield: (fiber) => inner.shouldYield(fiber), makeDispatcher },
    isIdle: () => pending === 0
  }
}
