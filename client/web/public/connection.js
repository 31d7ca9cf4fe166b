// One WebSocket to the gateway, and the calls on it. The protocol is in gateway.proto.
import {
  FileDescriptorSetSchema,
  create,
  createFileRegistry,
  fromBinary,
  toBinary,
} from "./vendor/protobuf.js";

/** @import { DescMethod, FileRegistry, MessageInitShape } from "@bufbuild/protobuf" */
/** @import * as v1 from "./wire.js" */

/** The gRPC status codes that the page handles. */
export const Code = { OK: 0, CANCELLED: 1, NOT_FOUND: 5, UNIMPLEMENTED: 12 };

const UNAUTHENTICATED = 4401; // The gateway's WebSocket close code for a bad token.

export class CallError extends Error {
  /**
   * @param {number} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/**
 * @param {unknown} error
 * @param {...number} codes
 */
export function hasCode(error, ...codes) {
  return error instanceof CallError && codes.includes(error.code);
}

/** @param {string} text */
function base64url(text) {
  const base64 = btoa(String.fromCharCode(...new TextEncoder().encode(text)));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export class Connection {
  #socket;
  #schema;
  #frameSchema;
  #lastCallId = 0n;
  /** @type {Map<string, DescMethod>} */
  #methods = new Map();
  /** @type {Map<bigint, {receive: (bytes: Uint8Array) => void, end: (error?: unknown) => void}>} */
  #calls = new Map();
  closed = false;
  /** Whether the server closed the socket because the token was missing or wrong. */
  refused = false;

  /**
   * Connects to the server that the page came from.
   * @param {string} token Empty if there is none.
   */
  static async open(token) {
    const response = await fetch("schema.binpb");
    if (!response.ok) throw new Error(await response.text());
    const bytes = new Uint8Array(await response.arrayBuffer());
    const schema = createFileRegistry(fromBinary(FileDescriptorSetSchema, bytes));
    const url = new URL("ws", location.href).href.replace(/^http/, "ws");
    // Browsers cannot set headers on a WebSocket, so the token is sent as a subprotocol.
    const socket = new WebSocket(url, token ? ["rodasolo", `bearer.${base64url(token)}`] : []);
    await new Promise((resolve, reject) => {
      socket.onopen = resolve;
      socket.onclose = () => reject(new Error("the WebSocket was refused"));
    });
    return new Connection(socket, schema);
  }

  /**
   * @param {WebSocket} socket
   * @param {FileRegistry} schema
   */
  constructor(socket, schema) {
    this.#socket = socket;
    this.#schema = schema;
    this.#frameSchema = /** @type {typeof v1.GatewayFrameSchema} */ (
      schema.getMessage("rodasolo.v1.GatewayFrame")
    );
    for (const type of schema) {
      if (type.kind !== "service") continue;
      for (const method of type.methods) this.#methods.set(method.localName, method);
    }
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) =>
      this.#receive(fromBinary(this.#frameSchema, new Uint8Array(data)));
    socket.onclose = ({ code }) => {
      this.refused = code === UNAUTHENTICATED;
      this.closed = true;
      const lost = new CallError(Code.CANCELLED, "the connection to the server was lost");
      for (const call of this.#calls.values()) call.end(lost);
    };
  }

  /**
   * Returns a readable label for an enum value, such as "left terrain".
   * @param {string} type
   * @param {number} value
   */
  enumLabel(type, value) {
    const name = this.#schema.getEnum(`rodasolo.v1.${type}`)?.value[value]?.localName;
    return name?.toLowerCase().replaceAll("_", " ") ?? String(value);
  }

  /**
   * Makes a unary call. If `signal` aborts, the server is asked to cancel it, but it may still
   * succeed.
   * @template {v1.Method} M
   * @param {M} name
   * @param {v1.Request<M>} request
   * @param {AbortSignal} [signal]
   * @returns {Promise<v1.Response<M>>}
   */
  async call(name, request, signal) {
    /** @type {v1.Response<M>[]} */
    const responses = [];
    await this.stream(name, request, (response) => responses.push(response), signal);
    return responses[0];
  }

  /**
   * Makes any call, and settles when it ends. A response stream ends as soon as `signal` aborts.
   * @template {v1.Method} M
   * @param {M} name
   * @param {v1.Request<M>} request
   * @param {(response: v1.Response<M>) => void} receive
   * @param {AbortSignal} [signal]
   * @returns {Promise<void>}
   */
  stream(name, request, receive, signal) {
    return new Promise((resolve, reject) => {
      const method = this.#methods.get(name);
      const cancelled = () => new CallError(Code.CANCELLED, `${name} was cancelled`);
      if (!method) throw new CallError(Code.UNIMPLEMENTED, `the server has no ${name}`);
      if (this.closed || signal?.aborted) throw cancelled();
      const message = toBinary(method.input, create(method.input, request));
      const call = ++this.#lastCallId;
      /** @param {unknown} [error] */
      const end = (error) => {
        this.#calls.delete(call);
        signal?.removeEventListener("abort", onAbort);
        if (error) reject(error);
        else resolve();
      };
      /** @param {unknown} error */
      const abort = (error) => {
        this.#send({ call, cancel: true });
        end(error);
      };
      const onAbort = () =>
        method.methodKind === "unary" ? this.#send({ call, cancel: true }) : abort(cancelled());
      signal?.addEventListener("abort", onAbort);
      this.#calls.set(call, {
        end,
        receive(bytes) {
          try {
            receive(/** @type {v1.Response<M>} */ (fromBinary(method.output, bytes)));
          } catch (error) {
            abort(error);
          }
        },
      });
      this.#send({ call, method: `/${method.parent.typeName}/${method.name}`, message });
    });
  }

  /** @param {MessageInitShape<typeof v1.GatewayFrameSchema>} frame */
  #send(frame) {
    if (this.#socket.readyState !== WebSocket.OPEN) return;
    this.#socket.send(toBinary(this.#frameSchema, create(this.#frameSchema, frame)));
  }

  /** @param {v1.GatewayFrame} frame */
  #receive({ call, message, status }) {
    if (message) this.#calls.get(call)?.receive(message);
    if (!status) return;
    const error = status.code === Code.OK ? undefined : new CallError(status.code, status.message);
    this.#calls.get(call)?.end(error);
  }
}
