// Calling the server.

export class ApiError extends Error {
  constructor({ code, message, run_id }) {
    super(message);
    this.code = code;
    this.runId = run_id;
  }
}

export const UNREACHABLE = "consult is not answering. Start it again with `consult ui`.";

/** POSTs `body`, which is a Blob or else goes as JSON, and gives the JSON that comes back. */
export async function post(path, body, signal) {
  const isFile = body instanceof Blob;
  let result;
  try {
    const response = await fetch(path, {
      method: "POST",
      headers: {
        "Content-Type": isFile ? "application/octet-stream" : "application/json",
        "X-Consult-Page": "1",
      },
      body: isFile ? body : JSON.stringify(body),
      signal,
    });
    result = await response.json();
  } catch {
    signal?.throwIfAborted();
    throw new ApiError({ code: "unreachable", message: UNREACHABLE });
  }
  if (result.ok === false && result.error) throw new ApiError(result.error);
  return result;
}

/** A run's result comes as soon as it has begun. */
export function call(op, args = {}, signal = undefined) {
  return post(`api/${op}`, args, signal);
}
