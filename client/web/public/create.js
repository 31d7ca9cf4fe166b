// The creation of a simulation, which the user may cancel at any moment.
import { sleep } from "./ui/dom.js";

/** @import { Connection } from "./connection.js" */

// A call that is cancelled in the instant in which it succeeds leaves a simulation whose id nobody
// knows. Most creations take less than this many ms, so those are left to finish, and then deleted.
const MIN_AGE_TO_CANCEL = 1000;

/**
 * Creates a simulation that runs in real time. If `signal` aborts first, it leaves none, and throws.
 * @param {Connection} connection
 * @param {{text: string, name: string}} request The scenario's YAML, and the simulation's name.
 * @param {AbortSignal} signal
 */
export async function createSimulation(connection, { text, name }, signal) {
  const call = new AbortController();
  const oldEnough = sleep(MIN_AGE_TO_CANCEL);
  signal.addEventListener("abort", () => void oldEnough.then(() => call.abort()));
  const { info, warnings } = await connection.call(
    "createSimulation",
    { scenario: { source: { case: "text", value: text } }, name, pacing: {} },
    call.signal,
  );
  if (!info) throw new Error("the server did not say which simulation it created");
  if (signal.aborted) await connection.call("deleteSimulation", { simulation: info.simulation });
  signal.throwIfAborted();
  return { info, warnings };
}
