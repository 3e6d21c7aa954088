-- tags: tasks
-- run: 300000
import Std.Sync.Channel
import Common.Basic

/-! Channels: a producer, two workers and a consumer, each on a thread of its own. -/

open Std

structure Job where
  id : Nat
  payload : String

def main (args : List String) : IO Unit := do
  let count ← sizeFrom args
  let jobs : CloseableChannel.Sync Job ← CloseableChannel.Sync.new (some 256)
  let results : CloseableChannel.Sync Nat ← CloseableChannel.Sync.new
  let producer ← IO.asTask (prio := .dedicated) do
    for id in [:count] do
      jobs.send { id, payload := s!"job {id}" }
    jobs.close
  let workers ← (List.range 2).mapM fun _ => IO.asTask (prio := .dedicated) do
    for job in jobs do
      results.send (job.payload.foldl (mix · ·.toNat) job.id)
  let consumer ← IO.asTask (prio := .dedicated) do
    let mut total := 0
    for result in results do
      total := total + result
    return total
  for task in producer :: workers do
    IO.ofExcept (← IO.wait task)
  results.close
  IO.println (← IO.ofExcept (← IO.wait consumer))
