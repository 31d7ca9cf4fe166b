// Creates a simulation, in a way that the user can cancel at any moment.
import { sleep } from "./ui/dom.js";

/** @import { Connection } from "./connection.js" */

// Cancelling a call just as it succeeds would leave a simulation with an unknown id. Most creations
// take less than this many ms, so they are allowed to finish and are then deleted.
const CANCEL_DELAY = 1000;

/**
 * Creates a simulation that runs in real time. If `signal` aborts first, this throws and leaves no
 * simulation behind.
 * @param {Connection} connection
 * @param {{text: string, name: string}} request The scenario's YAML, and the simulation's name.
 * @param {AbortSignal} signal
 */
export async function createSimulation(connection, { text, name }, signal) {
  const call = new AbortController();
  const cancellable = sleep(CANCEL_DELAY);
  signal.addEventListener("abort", () => void cancellable.then(() => call.abort()));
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
